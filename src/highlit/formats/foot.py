"""Tell what people leave below a table, totals and stray cells, from its last records."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from highlit.formats import names
from highlit.formats.names import normal
from highlit.formats.table import Cells
from highlit.formats.values import as_text

_MOST_ROWS, _LONGEST_WORD = 5, 30
_FIGURE = re.compile(r"[-+]?[$€£]?\d[\d.,'\s]*[%$€£]?")
_GROUPING = re.compile(r"[.,'\s](?=\d{3}(?!\d))|[^\d.,-]")

Texts = dict[int, str]
"""The filled cells of a row, by column."""


@dataclass
class Foot:
    """`top` is the table's first rows, which show what a record looks like."""

    heading: Cells
    top: Sequence[tuple[int, Cells]]
    unit: str
    skipped: list[str] = field(default_factory=list)

    def without(self, body: Iterable[tuple[int, Cells]]) -> Iterator[tuple[int, Cells]]:
        """The rows above the foot. Those of the foot are in `skipped` once these are used up."""
        last: deque[tuple[int, Cells]] = deque()
        count = 0
        for row in body:
            last.append(row)
            if len(last) > _MOST_ROWS:
                count += 1
                yield last.popleft()
        while last and not (kinds := self._kinds(last, count)):
            count += 1
            yield last.popleft()
        self.skipped += [f"{self.unit} {number}, {kinds[i]}" for i, (number, _) in enumerate(last)]

    def _kinds(self, last: Sequence[tuple[int, Cells]], count: int) -> list[str]:
        """What each of the last rows is, if the foot starts with them, after `count` records."""
        above = [_texts(cells) for number, cells in self.top if number < last[0][0]]
        rows = [_texts(cells) for _, cells in last]
        strays = [_is_stray(row, [_texts(self.heading), *above]) for row in rows]
        shaped = all(stray or _word(row) in names.SUMMARIES for row, stray in zip(rows, strays, strict=True))
        if above and shaped and (strays[0] or self._is_totals(rows[0], above, count)):
            return ["a stray cell" if stray else "a row of totals" for stray in strays]
        return []

    def _is_totals(self, row: Texts, above: list[Texts], count: int) -> bool:
        """A document can read "Total", too. So the word or a figure must be out of place in its column."""
        ids = [column for column, name in _texts(self.heading).items() if normal(name) in names.USUAL["id"]]
        (first, words), *others = [(one, [own[one] for own in above if one in own]) for one in row]
        if _word(row) not in names.TOTALS or _word(row) in map(normal, words):
            return False
        if first in ids or (words and all(map(_FIGURE.fullmatch, words))):
            return True
        return any(_stands_out(_number(row[one]), texts, count) for one, texts in others if one not in ids)


def _is_stray(row: Texts, above: list[Texts]) -> bool:
    return len(row) == 1 and all(row.keys().isdisjoint(other) for other in above)


def _word(row: Texts) -> str:
    """The first cell of a row that has only figures after it."""
    first, *rest = list(row.values()) or [""]
    return normal(first) if len(first) <= _LONGEST_WORD and all(map(_FIGURE.fullmatch, rest)) else ""


def _stands_out(figure: float, column: list[str], count: int) -> bool:
    """Whether the figure is a count or a sum rather than one more value, such as a year or a label."""
    values = [_number(text) for text in column if _FIGURE.fullmatch(text)]
    sums_up = figure == count or (len(values) > 1 and figure >= 0.99 * sum(values))  # they may be rounded
    return figure > 1 and figure not in values and (sums_up or not values)


def _number(figure: str) -> float:
    whole, _, fraction = _GROUPING.sub("", figure).replace(",", ".").partition(".")
    return float(f"{whole}.{fraction.replace('.', '')}")


def _texts(cells: Cells) -> Texts:
    return {column: text for column, cell in enumerate(cells) if (text := as_text(cell).strip())}

"""Tell what people leave below a table, totals and stray cells, from its last records."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from highlit.formats import names
from highlit.formats.names import normal
from highlit.formats.table import Cells
from highlit.formats.values import as_text

_MOST_ROWS, _ROWS_ABOVE, _LONGEST_WORD = 5, 50, 30
_FIGURE = re.compile(r"[-+]?[$€£]?\d[\d.,'\s]*[%$€£]?")
_GROUPING = re.compile(r"[.,'\s](?=\d{3}(?!\d))|[^\d.,-]")

Texts = dict[int, str]
"""The filled cells of a row, by column."""


@dataclass
class Foot:
    """`top` is the table's first rows. They and those just above the foot show what a record is like."""

    heading: Cells
    top: Sequence[tuple[int, Cells]]
    unit: str
    skipped: list[str] = field(default_factory=list)

    def without(self, body: Iterable[tuple[int, Cells]]) -> Iterator[tuple[int, Cells]]:
        """The rows above the foot. Those of the foot are in `skipped` once these are used up."""
        last: deque[tuple[int, Cells]] = deque()
        recent: deque[tuple[int, Cells]] = deque(maxlen=_ROWS_ABOVE)
        count = 0
        for row in body:
            last.append(row)
            if len(last) > _MOST_ROWS:
                count += 1
                recent.append(last.popleft())
                yield recent[-1]
        known = {number: _texts(cells) for number, cells in (*self.top, *recent, *last)}
        while last and not (kinds := self._kinds(known, last[0][0], count)):
            count += 1
            yield last.popleft()
        self.skipped += [f"{self.unit} {number}, {kinds[i]}" for i, (number, _) in enumerate(last)]

    def _kinds(self, known: dict[int, Texts], start: int, count: int) -> list[str]:
        """What each row from the number `start` on is, if the foot starts there, after `count` records."""
        above = [row for number, row in known.items() if number < start]
        rows = [row for number, row in known.items() if number >= start]
        strays = [_is_stray(row, [_texts(self.heading), *above]) for row in rows]
        shaped = all(stray or _word(row) in names.SUMMARIES for row, stray in zip(rows, strays, strict=True))
        if above and shaped and (all(strays) or self._is_totals(rows[strays.index(False)], above, count)):
            return ["a stray cell" if stray else "a row of totals" for stray in strays]
        return []

    def _is_totals(self, row: Texts, above: list[Texts], count: int) -> bool:
        """A document can read "Total", too. So the word or a figure must be out of place in its column."""
        ids = self._columns("id")
        (first, words), *others = [(one, [own[one] for own in above if one in own]) for one in row]
        if _word(row) not in names.TOTALS or _word(row) in map(normal, words):
            return False
        if first in ids or (words and all(map(_FIGURE.fullmatch, words))):
            return True
        figures, partial = {one: _number(row[one]) for one, _ in others}, count > len(above)
        odd = {one for one, texts in others if _stands_out(figures[one], texts, count, partial)} - ids
        new_id = any(figures[one] != count for one in ids & figures.keys())
        return bool(odd) and not new_id and self._columns("year", "label") & figures.keys() <= odd

    def _columns(self, *roles: str) -> set[int]:
        usual = {name for role in roles for name in names.USUAL[role]}
        return {column for column, name in _texts(self.heading).items() if normal(name) in usual}


def _is_stray(row: Texts, above: list[Texts]) -> bool:
    brief = len(row) == 1 and all(len(text) <= _LONGEST_WORD for text in row.values())
    return brief and all(row.keys().isdisjoint(other) for other in above)


def _word(row: Texts) -> str:
    """The first cell of a row that has only figures after it."""
    first, *rest = list(row.values()) or [""]
    return normal(first) if len(first) <= _LONGEST_WORD and all(map(_FIGURE.fullmatch, rest)) else ""


def _stands_out(figure: float, column: list[str], count: int, partial: bool) -> bool:
    """Whether the figure is a count or a sum rather than one more value, such as a year or a label.

    A `partial` column of 0 and 1 may show none of the few rows that it marks.
    """
    values = [_number(text) for text in column if _FIGURE.fullmatch(text)]
    amounts = sum(value > 0 for value in values) > 1 and min(values) >= 0
    sums_up = amounts and figure >= 0.99 * sum(values) and figure > max(values)  # they may be rounded
    among_words = bool(column) and not values
    of_marks = partial and set(values) <= {0, 1} and sum(values) <= figure <= count
    counts = figure > 1 and figure.is_integer() and (figure == count or among_words or of_marks)
    return figure not in values and (sums_up or counts)


def _number(figure: str) -> float:
    whole, _, fraction = _GROUPING.sub("", figure).replace(",", ".").partition(".")
    return float(f"{whole}.{fraction.replace('.', '')}")


def _texts(cells: Cells) -> Texts:
    return {column: text for column, cell in enumerate(cells) if (text := as_text(cell).strip())}

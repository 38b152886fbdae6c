"""Find the header in rows of cells, as people leave them in CSV files and spreadsheets."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, islice
from typing import Any

from highlit.formats import limits, names, web_of_science
from highlit.formats.columns import is_prose
from highlit.formats.files import File
from highlit.formats.foot import Foot
from highlit.formats.names import normal
from highlit.formats.table import Cells, Options, PlacedError, Rows, Table
from highlit.formats.values import as_text, shown
from highlit.records import FIELDS

TOP = 50
"""The header is looked for in this many rows."""

_LONGEST_NAME = 100
_NUMBER = re.compile(r"[-+]?[\d.,]+")


def table_of(grid: Iterable[tuple[int, Cells]], file: File, unit: str, columns: Sequence[int] = ()) -> Table:
    """`columns` are the numbers of the columns, where empty ones have been left out."""
    rows = _with_content(grid)
    top = list(islice(rows, TOP))
    cells = [row for _, row in top]
    place = named_header(cells, file.options)
    place = _unnamed_header(cells) if place is None else place
    heading = [""] * max(map(len, cells), default=0) if place is None else cells[place]
    foot = Foot(heading, top if place is None else top[place + 1 :], unit)
    body: Iterable[tuple[int, Cells]] = chain(foot.top, rows)
    if not (file.options.keep_foot or names.OWN_MARK in heading):
        body = foot.without(body)
    tags = web_of_science.NAMES if web_of_science.is_header(heading) else None
    skipped = [f"{unit} {number}, above the header" for number, _ in top[: place or 0]]
    records = file.metered(_rows(body, heading, unit, columns))
    return Table(records, unit, tags, cells=True, skipped=skipped, foot=foot.skipped)


def named_header(top: Sequence[Cells], options: Options) -> int | None:
    """The row that names a title or a text. A heading above the table may, too, but names fewer columns."""
    scores = [header_score(cells, options) for cells in top]
    if not any(scores):
        return None
    widths = [sum(map(_filled, cells)) for cells in top]
    # Stop at a full row that names both fields: data such as "Review, Y, Include" may outscore it.
    certain = (i for i, cells in enumerate(top) if widths[i] == max(widths) and _fields_named(cells) == 2)
    place = scores.index(max(scores[: next(certain, len(top)) + 1]))
    # Usual words in a row further down are data, if rows just as full come before it.
    full = sum(width >= widths[place] for width in widths[:place])
    sure = _fields_named(top[place]) > 0
    return place if not full or (sure and (scores[place] > 1 or full <= 2)) else None


def header_score(cells: Cells, options: Options) -> int:
    """How many columns the row names, if one of them is a title or a text."""
    found = _names_in(cells)
    named = {normal(name) for name in options.columns.values() if name}
    texts = {normal(name) for role in ("title", "text") if (name := options.columns.get(role))}
    return len(found & (names.KNOWN | named)) if found & (names.READABLE | texts) else 0


def unique(heading: Cells, columns: Sequence[int] = ()) -> list[str]:
    """A different name for each column."""
    header: dict[str, None] = {}
    for number, cell in zip(chain(columns, count(len(columns) + 1)), heading, strict=False):
        name = as_text(cell).strip() or f"column {number}"
        while name in header:
            name = f"{name} (column {number})"
        header[name] = None
    return list(header)


def _with_content(grid: Iterable[tuple[int, Cells]]) -> Iterator[tuple[int, Cells]]:
    for number, cells in grid:
        limits.check(len(cells), limits.MAX_COLUMNS, "columns")
        if any(map(_filled, cells)):
            yield number, cells


def _unnamed_header(top: Sequence[Cells]) -> int | None:
    """The first full row, unless it looks like the rows below it: then the file has no header."""
    widths = [sum(map(_filled, cells)) for cells in top]
    place = next((i for i, width in enumerate(widths) if 2 * width > max(widths)), None)
    if place is None:
        return None
    first, below = [as_text(cell).strip() for cell in top[place]], top[place + 1 :]
    if _names_in(first) & (names.KNOWN - {"y"}):
        return place
    asked = any(name.endswith("?") for name in first) and not any(
        as_text(cell).endswith("?") for cells in below[:5] for cell in cells
    )
    like_data = any(
        _NUMBER.fullmatch(name) or name.endswith((".", "!", "。")) or _long(name) for name in first
    )
    return place if asked or not like_data else None


def _long(name: str) -> bool:
    return is_prose([name]) and len(name.split()) != 3


def _rows(body: Iterable[tuple[int, Cells]], heading: Cells, unit: str, columns: Sequence[int]) -> Rows:
    header = unique(heading, columns)
    unnamed = [name for name, cell in zip(header, heading, strict=True) if not _filled(cell)]
    for number, cells in body:
        if len(header) > 1 and cells[-1] == heading[-1] and _repeats(cells, heading):
            continue
        if len(cells) != len(header):
            if extra := [cell for cell in cells[len(header) :] if _filled(cell)]:
                cause = f"{shown(extra[0])} lies beyond the header's {len(header)} columns."
                raise PlacedError.at(number, f"{cause} Quote a cell that holds the separator.", unit)
            cells = [*cells, *[""] * len(header)]
        row = dict(zip(header, cells, strict=False))
        for name in unnamed:
            if not _filled(row[name]):
                del row[name]
        yield number, row


def _repeats(cells: Cells, heading: Cells) -> bool:
    """Files joined end to end repeat the header, each with its byte-order mark."""
    return cells[1:] == heading[1:] and as_text(cells[0]).strip('\ufeff"') == heading[0]


def _fields_named(cells: Cells) -> int:
    """How many of the title and the text the row names, by their surest names."""
    return sum(not _names_in(cells).isdisjoint(names.USUAL[field]) for field in FIELDS)


def _names_in(cells: Cells) -> set[str]:
    return {normal(cell) for cell in cells if isinstance(cell, str) and len(cell) <= _LONGEST_NAME}


def _filled(cell: Any) -> bool:
    return bool(cell) and not cell.isspace() if isinstance(cell, str) else cell is not None

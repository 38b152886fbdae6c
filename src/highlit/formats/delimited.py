"""CSV and TSV, in and out."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import IO, Any

from highlit.formats import grid, limits, names
from highlit.formats.files import File
from highlit.formats.flat import as_cells, spooled
from highlit.formats.table import PlacedError, Table
from highlit.records import Result

_ONE_COLUMN = "\uffff"  # not a character, so it separates nothing
_EVEN_ENOUGH = 0.8  # the share of equally wide rows that makes a mark the separator
# What a spreadsheet would run, and whatever already looks escaped, so that escaping can be undone.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@])")
_FENCE = "```"  # around a table copied from a chat
_NUMBER = re.compile(r"[-+]\d+(\.\d+)?")


def has_header(file: File) -> bool:
    """A table under another name must show itself by a header, with as many cells in the next row."""
    top = _top(file, _delimiter(file))
    place = grid.named_header(top, file.options)
    if place is None or file.suffix in (".csv", ".tsv", ".tab"):
        return place is not None
    if len(top) < place + 2 or file.suffix in (".ris", ".bib"):
        return False
    header, first = top[place : place + 2]
    even = len(header) > 1 and abs(len(header) - len(first)) <= len(header) // 10
    return even and (place == 0 or grid.header_score(header, file.options) > 1)


def read(file: File) -> Iterator[Table]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_RECORD_CHARS))
    delimiter = _delimiter(file)
    top = _top(file, delimiter)
    heading = top[grid.named_header(top, file.options) or 0] if top else []
    padded = len(heading) > 1 and all(name.startswith(" ") for name in heading[1:])
    dialect: dict[str, Any] = {"delimiter": delimiter, "skipinitialspace": padded}
    if delimiter in ("\t", _ONE_COLUMN) and _is_unquoted(file, dialect, heading):
        dialect["quoting"] = csv.QUOTE_NONE  # databases write tabbed files without quoting
    rows = _rows(file, dialect)
    if names.OWN_MARK in heading or {"prediction_score", "probabilities"} <= set(heading):
        rows = ((number, [_unescaped(cell) for cell in cells]) for number, cells in rows)
    if file.head.startswith(_FENCE):
        rows = (row for row in rows if row[1] != [_FENCE])
    yield grid.table_of(rows, file, "line")


def write(results: Iterable[Result], stream: IO[bytes], multilabel: bool, delimiter: str = ",") -> None:
    # Without the byte-order mark, Excel garbles every accent.
    stream.write("\ufeff".encode())
    text = io.TextIOWrapper(stream, "utf-8", newline="")
    with spooled(as_cells(result, multilabel) for result in results) as (header, rows):
        table = csv.writer(text, delimiter=delimiter)
        table.writerow(map(escaped, header))
        table.writerows(map(escaped, map(row.get, header)) for row in rows)
    text.detach()


def escaped(cell: Any) -> Any:
    runs = isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if runs else cell


def _unescaped(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _rows(file: File, dialect: dict[str, Any]) -> Iterator[tuple[int, list[str]]]:
    """Strictly, because one stray quote would otherwise swallow the rows after it."""
    reader = csv.reader(file.lines(), strict=True, **dialect)
    number = 1
    try:
        for cells in reader:
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        cause = f"a quoted cell is not closed properly ({error}). Write a quote inside a cell twice."
        raise PlacedError.at(number, cause) from None


def _is_unquoted(file: File, dialect: dict[str, Any], heading: list[str]) -> bool:
    """Whether quotes are plain text: they do not pair up, or a pair would swallow whole rows."""
    try:
        rows = sum(bool(cells) for _, cells in _rows(file, dialect))
    except PlacedError:
        return True
    if len(heading) < 2 or names.OWN_MARK in heading:
        return False
    widths = Counter(line.count("\t") + 1 for line in file.lines() if line.strip("\r\n"))
    return widths.keys() == {len(heading)} and widths.total() > rows


def _delimiter(file: File) -> str:
    """The separator under which the header makes most sense or, failing that, the rows are most even."""

    def merit(delimiter: str) -> tuple[int, float, int]:
        top = _top(file, delimiter)
        place = grid.named_header(top, file.options)
        if place is not None:
            return grid.header_score(top[place], file.options), 1, len(top[place])
        width, count = next(iter(Counter(map(len, top)).most_common(1)), (0, 0))
        # Every sentence may have a comma, but then a space follows it.
        spaced = all(cell.startswith(" ") for cells in top for cell in cells[1:])
        evenness = count / len(top) if width > 1 and not spaced else 0
        return 0, _EVEN_ENOUGH if delimiter == _ONE_COLUMN else evenness, width

    return max((_ONE_COLUMN, "\t", ",", ";", "|"), key=merit)


def _top(file: File, delimiter: str) -> list[list[str]]:
    top: list[list[str]] = []
    rows = csv.reader(io.StringIO(file.head), delimiter=delimiter)
    with suppress(csv.Error):  # reading proper will name the line
        top.extend(islice((cells for cells in rows if "".join(cells).strip()), grid.TOP))
    return top

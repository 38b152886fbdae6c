"""Workbooks: XLSX and XLS in, XLSX out."""

import re
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import IO, Any

from highlit.errors import InputError
from highlit.formats import archives, grid
from highlit.formats.files import File
from highlit.formats.flat import as_cells, spooled
from highlit.formats.table import Row, Rows, Table
from highlit.formats.workbooks import Sheet, sheets_of
from highlit.records import Result

_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_MOST_ROWS, _MOST_COLUMNS, _LONGEST_CELL = 1_048_575, 16_384, 32_767
_CONTINUED = re.compile(r"(.*) \(continued \d+\)", re.DOTALL)


def recognises(file: File) -> bool:
    return file.magic.startswith(_OLD_EXCEL) or "xl/workbook.xml" in archives.zip_names(file)


def read(file: File) -> Iterator[Table]:
    """Every visible sheet that names a title or a text, or else the fullest sheet."""
    sheets = sheets_of(file)
    named = [name for name, sheet in sheets.items() if _has_header(sheet, file)]
    chosen = named or sorted(sheets, key=lambda name: -len(sheets[name].rows))[:1]
    skipped = [f"sheet {name}" for name, sheet in sheets.items() if sheet.rows and name not in chosen]
    for name in chosen:
        table = grid.table_of(sheets[name].rows, file, f"sheet {name!r}, row", sheets[name].columns)
        extra = {"sheet": name} if len(chosen) > 1 else {}
        yield replace(table, rows=_joined(table.rows, extra), skipped=[*skipped, *table.skipped])
        skipped = []


def write(results: Iterable[Result], stream: IO[bytes], multilabel: bool) -> None:
    """Text is written as text, so a cell that starts with = is never a formula."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import XlsxFileError

    cells = (_cut(as_cells(result, multilabel), number) for number, result in enumerate(results, 1))
    with spooled(cells) as (header, rows), tempfile.TemporaryDirectory() as scratch:
        if len(header) > _MOST_COLUMNS:
            raise InputError(f"An Excel sheet holds {_MOST_COLUMNS:,} columns. Export as JSON Lines instead.")
        book = Workbook(stream, {"constant_memory": True, "tmpdir": scratch})
        sheet = book.add_worksheet("Records")
        sheet.freeze_panes(1, 0)
        sheet.set_column(1, 2, 60)
        sheet.set_row(0, None, book.add_format({"bold": True}))
        _write_row(sheet, 0, header)
        for number, row in enumerate(rows, 1):
            _write_row(sheet, number, map(row.get, header))
        try:
            book.close()
        except XlsxFileError as error:
            raise InputError(f"Cannot write the workbook ({error}). Export as CSV instead.") from error


def _write_row(sheet: Any, number: int, cells: Iterable[Any]) -> None:
    for column, cell in enumerate(cells):
        if isinstance(cell, bool):
            sheet.write_boolean(number, column, cell)
        elif isinstance(cell, int | float) and abs(cell) < 10**15:  # Excel keeps 15 digits
            sheet.write_number(number, column, cell)
        elif cell is not None and cell != "":
            _write_text(sheet, number, column, str(cell))


def _write_text(sheet: Any, number: int, column: int, text: str) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter takes such a string for its own markup, and would copy it into the file unescaped.
        sheet.write_rich_string(number, column, text[:1], text[1:2], text[2:])
    else:
        sheet.write_string(number, column, text)


def _cut(row: Row, number: int) -> Row:
    """A text too long for a cell continues in further columns. Excel counts an emoji as two."""
    if number > _MOST_ROWS:
        raise InputError(f"An Excel sheet holds {_MOST_ROWS:,} records. Export as CSV or Parquet instead.")
    for name, text in list(row.items()):
        if isinstance(text, str) and len(text) > _LONGEST_CELL // 2:
            size = _LONGEST_CELL // 2 if max(text) > "\uffff" else _LONGEST_CELL
            for part, start in enumerate(range(0, len(text), size)):
                row[f"{name} (continued {part})" if part else name] = text[start : start + size]
    return row


def _joined(rows: Rows, extra: Row) -> Rows:
    for number, row in rows:
        for name in [name for name in row if name.endswith(")")]:
            if (found := _CONTINUED.fullmatch(name)) and found[1] in row and (rest := row.pop(name)) != "":
                row[found[1]] = f"{row[found[1]]}{rest}"
        yield number, extra | row


def _has_header(sheet: Sheet, file: File) -> bool:
    return grid.named_header([cells for _, cells in sheet.rows[: grid.TOP]], file.options) is not None

"""Workbooks: XLSX and XLS in, XLSX out."""

import io
import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from typing import IO, Any

from highlit.errors import InputError
from highlit.formats import archives, grid
from highlit.formats.files import File
from highlit.formats.flat import as_cells, spooled
from highlit.formats.table import Row, Table
from highlit.formats.values import whole
from highlit.formats.workbook_size import check_size
from highlit.records import Result

_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_MOST_ROWS, _MOST_COLUMNS, _LONGEST_CELL = 1_048_575, 16_384, 32_767
_CONTINUED = re.compile(r"(.*) \(continued \d+\)", re.DOTALL)


def recognises(file: File) -> bool:
    return file.magic.startswith(_OLD_EXCEL) or "xl/workbook.xml" in archives.zip_names(file)


def read(file: File) -> Iterator[Table]:
    """Every visible sheet that names a title or a text, or else the fullest sheet."""
    sheets = _sheets(file)
    named = [name for name, rows in sheets.items() if _has_header(rows, file)]
    chosen = named or sorted(sheets, key=lambda name: -len(sheets[name]))[:1]
    skipped = [f"sheet {name}" for name, rows in sheets.items() if rows and name not in chosen]
    for name in chosen:
        cells = ((number, [whole(cell) for cell in row]) for number, row in enumerate(sheets[name], 1))
        table = grid.table_of(cells, file.options, f"sheet {name!r}, row")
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


def _joined(rows: Iterable[tuple[int, Row]], extra: Row) -> Iterator[tuple[int, Row]]:
    for number, row in rows:
        for name in [name for name in row if name.endswith(")")]:
            if (found := _CONTINUED.fullmatch(name)) and found[1] in row and (rest := row.pop(name)) != "":
                row[found[1]] = f"{row[found[1]]}{rest}"
        yield number, extra | row


def _has_header(rows: list[list[Any]], file: File) -> bool:
    top = list(islice((row for row in rows if any(row)), grid.TOP))
    return grid.named_header(top, file.options) is not None


def _sheets(file: File) -> dict[str, list[list[Any]]]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    if archives.is_zip(file):
        check_size(file)
    content = io.BytesIO(file.content())
    with _refusing_damage(), CalamineWorkbook.from_filelike(content) as book:
        shown = (one for one in book.sheets_metadata if one.visible == SheetVisibleEnum.Visible)
        names = [one.name for one in shown if one.typ == SheetTypeEnum.WorkSheet]
        sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
        return {sheet.name: sheet.to_python(skip_empty_area=False) for sheet in sheets}


@contextmanager
def _refusing_damage() -> Iterator[None]:
    from python_calamine import CalamineError

    try:
        yield
    except BaseException as error:
        # A panic in its Rust code arrives as a BaseException of a class that cannot be imported.
        if not isinstance(error, CalamineError | ValueError) and type(error).__name__ != "PanicException":
            raise
        raise InputError(f"this workbook is damaged or has a password ({str(error)[:120]}).") from None

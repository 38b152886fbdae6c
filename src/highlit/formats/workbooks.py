"""The rows of a workbook's visible sheets, loaded only once it is known that they fit in memory.

A library loads a sheet as a full rectangle, with a copy of a shared string in each cell that uses it. So a
small file could fill the memory with one cell in the far corner, or with one long text used a million times.
"""

import io
import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache, reduce
from pathlib import Path
from typing import Any

from highlit.errors import InputError
from highlit.formats import archives, limits
from highlit.formats.files import File
from highlit.formats.values import whole

Sheet = list[tuple[int, list[Any]]]

_ROW_OR_CELL = re.compile(rb"<(?:\w+:)?(row|c)([\s/][^<>]*)?>(?:\s*<(?:\w+:)?v>(\d{1,9})<)?")
_PLACE = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]{0,9})(\d{1,12})""")
_IS_SHARED = re.compile(rb"""\st\s*=\s*["']s["']""")
_STRING = re.compile(rb"<(?:\w+:)?si[\s/>]")


def sheets_of(file: File) -> dict[str, Sheet]:
    """Each sheet's rows that are not empty, with their numbers."""
    if archives.is_zip(file):
        _check_xlsx(file)
    with _refusing_damage():
        return dict((_xlsx if archives.is_zip(file) else _xls)(file))


def _xlsx(file: File) -> Iterator[tuple[str, Sheet]]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with tempfile.TemporaryDirectory() as folder:
        # Without this ending calamine would try its other formats too, whose size has not been checked.
        (path := Path(folder, "book.xlsx")).write_bytes(file.content())
        with CalamineWorkbook.from_path(path) as book:
            for about in book.sheets_metadata:
                if (about.visible, about.typ) == (SheetVisibleEnum.Visible, SheetTypeEnum.WorkSheet):
                    sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
                    margin = [""] * (sheet.start or (0, 0))[1]
                    yield about.name, _filled(margin + row for row in sheet.iter_rows())


def _xls(file: File) -> Iterator[tuple[str, Sheet]]:
    """calamine would allocate every sheet on opening the file. xlrd loads one at a time, and ragged."""
    import xlrd

    def value(cell: Any) -> Any:
        if cell.ctype == xlrd.XL_CELL_DATE and 0 <= cell.value < 2_900_000:  # the year 9999
            moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
            return moment.time() if cell.value < 1 else moment if cell.value % 1 else moment.date()
        return {xlrd.XL_CELL_BOOLEAN: bool(cell.value), xlrd.XL_CELL_ERROR: ""}.get(cell.ctype, cell.value)

    content = file.content()
    lenient = {"logfile": io.StringIO(), "ignore_workbook_corruption": True}  # as Excel is, with web exports
    _check_chains(xlrd.compdoc.CompDoc(content, **lenient))
    with xlrd.open_workbook(file_contents=content, on_demand=True, ragged_rows=True, **lenient) as book:
        cells = 0
        for sheet in book:
            _check_cells(cells := cells + sheet.nrows * sheet.ncols)
            if not sheet.visibility:
                rows = ([*map(value, row), *[""] * (sheet.ncols - len(row))] for row in sheet.get_rows())
                yield sheet.name, _filled(rows)
            book.unload_sheet(sheet.number)


def _check_chains(container: Any) -> None:
    """xlrd would follow a circle of short sectors for ever."""
    for entry in container.dirlist:
        if entry.name.lower() in ("workbook", "book") and entry.tot_size < container.min_size_std_stream:
            sector, unseen = entry.first_SID, dict(enumerate(container.SSAT))
            while sector in unseen:
                sector = unseen.pop(sector)
            if sector >= 0:
                raise ValueError("its sectors run in a circle")


def _filled(rows: Iterable[list[Any]]) -> Sheet:
    return [(number, list(map(whole, row))) for number, row in enumerate(rows, 1) if row.count("") < len(row)]


@contextmanager
def _refusing_damage() -> Iterator[None]:
    """xlrd fails with errors of any class, and a panic in calamine's Rust is not even an Exception."""
    try:
        yield
    except (InputError, OSError, ImportError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:
        raise InputError(f"this workbook is damaged or has a password ({str(error)[:120]}).") from None


def _check_cells(count: int) -> None:
    what = "cells in a workbook, counted to its last row and column. Delete stray cells, or save it as CSV"
    limits.check(count, limits.MAX_SHEET_CELLS, what)


def _check_xlsx(file: File) -> None:
    with archives.open_zip(file) as archive:
        entries = archive.infolist()
        file.check_loadable(sum(entry.file_size for entry in entries))
        shared = (archive.read(entry) for entry in entries if "sharedstrings" in entry.filename.lower())
        lengths = [len(string) for part in shared for string in _STRING.split(part)[1:]]
        areas, copies = zip(*(_size(archive.read(entry), lengths) for entry in entries), strict=True)
    _check_cells(sum(areas))
    file.check_unpacked(sum(copies))
    file.check_loadable(sum(copies))


def _size(sheet: bytes, lengths: list[int]) -> tuple[int, int]:
    """The area of the rectangle, and the bytes of shared strings that it would copy."""
    row = column = width = height = copied = 0
    for found in _ROW_OR_CELL.finditer(sheet):
        tag, attributes, value = found.groups(b"")
        place = _PLACE.search(attributes)
        if tag == b"row":
            row, column = int(place[2]) if place else row + 1, 0
            continue
        column = _column(place[1]) if place else column + 1
        if not attributes.endswith(b"/"):  # a cell that is only formatted takes no room
            width, height = max(width, column), max(height, int(place[2]) if place else row)
        if value and _IS_SHARED.search(attributes) and int(value) < len(lengths):
            copied += lengths[int(value)]
    return width * height, copied


@lru_cache(maxsize=1024)
def _column(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters.upper(), 0)

"""The rows of a workbook's visible sheets, loaded only once it is known that they fit in memory."""

import io
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import compress, count
from pathlib import Path
from typing import Any

from highlit.errors import InputError
from highlit.formats import archives, sparse
from highlit.formats.files import File
from highlit.formats.values import whole

_EMPTY_ROW_CELLS = 4  # xlrd keeps even an empty row in memory


@dataclass(frozen=True)
class Sheet:
    """The rows that are not empty, with their numbers, and the numbers of the columns that they hold."""

    rows: list[tuple[int, list[Any]]]
    columns: Sequence[int]


def sheets_of(file: File) -> dict[str, Sheet]:
    with _refusing_damage():
        return dict((_xlsx if archives.is_zip(file) else _xls)(file))


def _xlsx(file: File) -> Iterator[tuple[str, Sheet]]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with tempfile.TemporaryDirectory() as folder:
        # Without this ending calamine would try its other formats too, whose size has not been checked.
        lines = sparse.copy(file, path := Path(folder, "book.xlsx"))
        with CalamineWorkbook.from_path(path) as book:
            for about in book.sheets_metadata:
                if (about.visible, about.typ) == (SheetVisibleEnum.Visible, SheetTypeEnum.WorkSheet):
                    sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
                    rows = ((lines.rows[place], row) for place, row in enumerate(sheet.iter_rows()))
                    yield about.name, _filled(rows, lines.columns[(sheet.start or (0, 0))[1] :])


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
            used = {row: kinds for row in range(sheet.nrows) if any(kinds := sheet.row_types(row))}
            sparse.check_cells(file, cells := cells + _EMPTY_ROW_CELLS * (sheet.nrows - len(used)))
            if not sheet.visibility:
                columns = sorted({one for kinds in used.values() for one in compress(count(), kinds)})
                sparse.check_cells(file, cells := cells + len(used) * len(columns))
                rows = (
                    (row + 1, [value(sheet.cell(row, one)) if one < len(kinds) else "" for one in columns])
                    for row, kinds in used.items()
                )
                yield sheet.name, _filled(rows, [one + 1 for one in columns])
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


def _filled(rows: Iterable[tuple[int, list[Any]]], columns: Sequence[int]) -> Sheet:
    return Sheet([(number, [*map(whole, row)]) for number, row in rows if row.count("") < len(row)], columns)


@contextmanager
def _refusing_damage() -> Iterator[None]:
    """xlrd fails with errors of any class, and a panic in calamine's Rust is not even an Exception."""
    try:
        yield
    except (InputError, OSError, ImportError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:
        raise InputError(f"this workbook is damaged or has a password ({str(error)[:120]}).") from None

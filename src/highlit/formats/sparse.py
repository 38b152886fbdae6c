"""Measure an XLSX file's sheets, and close the gaps between their cells.

calamine loads a sheet as a full rectangle, with a copy of a shared string in each cell that uses it. So a
small file could fill the memory with one cell in the far corner, or with one long text used a million times.
"""

import re
import zipfile
from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from pathlib import Path

from highlit.formats import archives, limits
from highlit.formats.files import File

_ROW_OR_CELL = re.compile(rb"<(?:\w+:)?(row|c)([\s/][^<>]*|)>(?:\s*<(?:\w+:)?v>(\d{1,9})<)?")
_PLACE = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]{0,9})(\d{1,12})["']?""")
_IS_SHARED = re.compile(rb"""\st\s*=\s*["']s["']""")
_STRING = re.compile(rb"<(?:\w+:)?si[\s/>]")


@dataclass(frozen=True)
class Lines:
    """The numbers, from 1, that the rows and the columns of a copy have in the original."""

    rows: Sequence[int]
    columns: Sequence[int]

    def area(self, corners: list[tuple[int, int]]) -> int:
        return sum(bisect(self.rows, row) * bisect(self.columns, column) for row, column in corners)


def copy(file: File, path: Path) -> Lines:
    """Save the workbook for loading, if it fits: without its empty rows and columns, where that halves it."""
    with archives.open_zip(file) as archive:
        file.check_loadable(sum(entry.file_size for entry in archive.infolist()))
        used, corners = _measure(file, archive)
        check_cells(file, used.area(corners))
        whole = Lines(*(range(1, max(own, default=0) + 1) for own in (used.rows, used.columns)))
        if whole.area(corners) <= min(2 * used.area(corners), limits.MAX_SHEET_CELLS):
            path.write_bytes(file.content())
            return whole
        with zipfile.ZipFile(path, "w") as closed:
            for name in dict.fromkeys(archive.namelist()):
                closed.writestr(name, _closed_up(archive.read(name), used))
        return used


def check_cells(file: File, count: int) -> None:
    what = "cells in a workbook, counted as the rows in use times the columns in use. Save it as CSV"
    limits.check(count, limits.MAX_SHEET_CELLS, what)
    file.check_unpacked(limits.CELL_BYTES * count)


def _measure(file: File, archive: zipfile.ZipFile) -> tuple[Lines, list[tuple[int, int]]]:
    """The rows and columns in use on any sheet, and each sheet's last row and column."""
    entries = archive.infolist()
    shared = (archive.read(entry) for entry in entries if "sharedstrings" in entry.filename.lower())
    lengths = [len(string) for part in shared for string in _STRING.split(part)[1:]]
    rows: set[int] = set()
    columns: set[int] = set()
    corners, copied = [], 0
    for entry in entries:
        height = width = 0
        for cell, row, column in _cells(archive.read(entry)):
            if not cell[2].endswith(b"/"):  # a cell that is only formatted takes no room
                rows.add(row)
                columns.add(column)
                height, width = max(height, row), max(width, column)
            if cell[3] and _IS_SHARED.search(cell[2]) and int(cell[3]) < len(lengths):
                copied += lengths[int(cell[3])]
        corners.append((height, width))
    file.check_unpacked(copied)
    file.check_loadable(copied)
    return Lines(sorted(rows), sorted(columns)), corners


def _closed_up(part: bytes, used: Lines) -> bytearray:
    closed, done = bytearray(), 0
    for cell, row, column in _cells(part):
        if not cell[2].endswith(b"/"):
            place = b' r="%s%d"' % (_letters(bisect(used.columns, column)), bisect(used.rows, row))
            closed += part[done : cell.start(2)] + place + _PLACE.sub(b"", cell[2])
            done = cell.end(2)
    return closed + part[done:]


def _cells(part: bytes) -> Iterator[tuple[re.Match[bytes], int, int]]:
    """Each cell's tag, with its row and column. One that names no place follows the one before."""
    row = column = 0
    for found in _ROW_OR_CELL.finditer(part):
        place = _PLACE.search(found[2])
        if found[1] == b"row":
            row, column = int(place[2]) if place else row + 1, 0
        else:
            column = _column(place[1]) if place else column + 1
            yield found, int(place[2]) if place else row, column


@lru_cache(maxsize=1024)
def _column(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters.upper(), 0)


@lru_cache(maxsize=1024)
def _letters(column: int) -> bytes:
    before, last = divmod(column - 1, 26)
    return _letters(before) + bytes([ord("A") + last]) if column else b""

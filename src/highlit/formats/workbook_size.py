"""What an XLSX file would take in memory, found before loading it.

A sheet is loaded as a full rectangle, with a copy of a shared string in each cell that uses it. So a small
file can fill the memory with one cell in the far corner, or with one long text used a million times.
"""

import re

from highlit.formats import archives, limits
from highlit.formats.files import File

_ROW_OR_CELL = re.compile(rb"<(?:\w+:)?(row|c)([\s/][^<>]*)?>(?:\s*<(?:\w+:)?v>(\d{1,9})<)?")
_PLACE = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]{0,9})(\d{1,12})""")
_IS_SHARED = re.compile(rb"""\st\s*=\s*["']s["']""")
_STRING = re.compile(rb"<(?:\w+:)?si[\s/>]")


def check_size(file: File) -> None:
    with archives.open_zip(file) as archive:
        entries = archive.infolist()
        file.check_loadable(sum(entry.file_size for entry in entries))
        shared = (archive.read(entry) for entry in entries if "sharedstrings" in entry.filename.lower())
        lengths = [len(string) for part in shared for string in _STRING.split(part)[1:]]
        sizes = [_size(archive.read(entry), lengths) for entry in entries]
    cells = sum(area for area, _ in sizes)
    limits.check(cells, limits.MAX_SHEET_CELLS, "cells in a workbook, counted to its last row and column")
    file.check_loadable(sum(copied for _, copied in sizes))


def _size(sheet: bytes, lengths: list[int]) -> tuple[int, int]:
    """The area of the rectangle, and the bytes of shared strings that it would copy."""
    row = column = width = height = copied = 0
    for found in _ROW_OR_CELL.finditer(sheet):
        attributes = found[2] or b""
        place = _PLACE.search(attributes)
        if found[1] == b"row":
            row, column = int(place[2]) if place else row + 1, 0
            continue
        column = _column(place[1]) if place else column + 1
        if not attributes.endswith(b"/"):  # a cell that is only formatted takes no room
            width, height = max(width, column), max(height, int(place[2]) if place else row)
        if found[3] and _IS_SHARED.search(attributes) and int(found[3]) < len(lengths):
            copied += lengths[int(found[3])]
    return width * height, copied


def _column(letters: bytes) -> int:
    number = 0
    for letter in letters.upper():
        number = 26 * number + letter - ord("A") + 1
    return number

"""Web of Science's plain text, in. Its tabbed files are tables with the same tags as their header."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from highlit.formats.files import File
from highlit.formats.table import Names, PlacedError, Rows, Table
from highlit.formats.tagged import Entry, entries

NAMES: Names = {
    "id": ("UT",),
    "title": ("TI",),
    "text": ("AB",),
    "authors": ("AF", "AU", "CA", "GP"),
    "year": ("PY", "EA"),
    "journal": ("SO", "JI"),
    "volume": ("VL",),
    "issue": ("IS",),
    "pages": ("BP", "AR"),
    "last_page": ("EP",),
    "doi": ("DI",),
    "url": ("DL",),
    "kind": ("DT",),
}
_LISTS = ("AU", "AF", "BA", "BF", "BE", "CA", "GP", "CR", "C1")
_FRAME = ("FN", "VR", "ER", "EF")  # around the file and its records
_TAG = re.compile(r"([A-Z][A-Z0-9])(?: (.*))?", re.DOTALL)


def recognises(file: File) -> bool:
    return bool(re.match(r"\s*(FN .*\n\s*VR [\d.]+\s+PT |PT [A-Z] *\n\s*[A-Z][A-Z0-9] )", file.head))


def is_header(cells: Sequence[Any]) -> bool:
    tags = {str(cell).strip().upper() for cell in cells}
    return {"PT", "TI"} <= tags and bool({"UT", "SO"} & tags)


def read(file: File) -> Iterator[Table]:
    yield Table(_rows(file), names=NAMES)


def _rows(file: File) -> Rows:
    unended = 0
    for entry in entries(file, _TAG, _opens, _LISTS, ("TI", "AB")):
        row = {tag: value for tag, value in entry.row().items() if tag not in _FRAME}
        unended = entry.line if row else 0
        if row:
            yield entry.line, row
    if unended:
        raise PlacedError.at(unended, "this record has no ER, so the file was cut off. Export it again.")


def _opens(tag: str, entry: Entry, after_gap: bool) -> bool:
    return tag in ("PT", "ER", "EF") or (tag not in _FRAME and next(reversed(entry.tags)) in _FRAME)

"""Web of Science's plain text, in. Its tabbed files are tables with the same tags as their header."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from highlit.formats.files import File
from highlit.formats.table import Names, PlacedError, Row, Table
from highlit.formats.tagged import Entry, numbered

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
_TAG = re.compile(r"([A-Z][A-Z0-9])(?: (.*))?", re.DOTALL)


def recognises(file: File) -> bool:
    return bool(re.match(r"\s*(FN .*\n\s*VR [\d.]+\s+PT |PT [A-Z] *\n\s*[A-Z][A-Z0-9] )", file.head))


def is_header(cells: Sequence[Any]) -> bool:
    tags = {str(cell).strip().upper() for cell in cells}
    return {"PT", "TI"} <= tags and bool({"UT", "SO"} & tags)


def read(file: File) -> Iterator[Table]:
    yield Table(_rows(file), names=NAMES)


def _rows(file: File) -> Iterator[tuple[int, Row]]:
    entry = Entry()
    for number, line in numbered(file):
        found = _TAG.fullmatch(line)
        if not found:
            entry.extend(line)
            continue
        if found[1] in ("PT", "ER", "EF") and entry.tags:
            yield entry.row(lists=_LISTS, prose=("TI", "AB"))
            entry = Entry()
        if found[1] not in ("FN", "VR", "ER", "EF"):
            entry.add(number, found[1], found[2] or "")
    if entry.tags:
        raise PlacedError.at(entry.line, "this record has no ER, so the file was cut off. Export it again.")

"""PubMed's own format (NBIB, MEDLINE), in."""

import re
from collections.abc import Iterator

from highlit.formats.files import File
from highlit.formats.table import Names, Row, Table
from highlit.formats.tagged import Entry, numbered
from highlit.formats.values import as_list

NAMES: Names = {
    "id": ("PMID",),
    "title": ("TI", "BTI", "TT"),
    "text": ("AB", "OAB"),
    "authors": ("FAU", "AU", "CN"),
    "year": ("DP",),
    "journal": ("JT", "TA", "BTI"),
    "volume": ("VI",),
    "issue": ("IP",),
    "pages": ("PG",),
    "doi": ("doi",),
    "kind": ("PT",),
}
_TAG = re.compile(r"(?=.{4}[-–])([A-Z][A-Z0-9]{1,3}) *[-–](.*)", re.DOTALL)


def recognises(file: File) -> bool:
    """ERIC writes this format too, starting with OWN and with no PMID."""
    return bool(re.match(r"\s*(PMID- *\d|OWN - )", file.head))


def read(file: File) -> Iterator[Table]:
    yield Table(map(_row, _entries(file)), names=NAMES)


def _entries(file: File) -> Iterator[Entry]:
    entry, first = Entry(), ""
    for number, line in numbered(file):
        if found := _TAG.match(line):
            first = first or found[1]
            if found[1] == first and first in entry.tags:
                yield entry
                entry = Entry()
            entry.add(number, found[1], found[2])
        else:
            entry.extend(line)
    if entry.tags:
        yield entry


def _row(entry: Entry) -> tuple[int, Row]:
    number, row = entry.row(prose=("TI", "AB"))
    for identifier in as_list(row.get("LID")) + as_list(row.get("AID")):
        if identifier.endswith("[doi]"):
            row["doi"] = identifier.removesuffix("[doi]").strip()
    return number, row

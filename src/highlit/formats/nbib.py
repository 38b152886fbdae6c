"""PubMed's own format (NBIB, MEDLINE), in."""

import re
from collections.abc import Iterator

from highlit.formats.files import File
from highlit.formats.table import Names, Row, Table
from highlit.formats.tagged import Entry, entries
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
    yield Table(map(_row, entries(file, _TAG, _opens, (), ("TI", "AB"))), names=NAMES)


def _opens(tag: str, entry: Entry, after_gap: bool) -> bool:
    return tag == next(iter(entry.tags))


def _row(entry: Entry) -> tuple[int, Row]:
    row = entry.row()
    for identifier in as_list(row.get("LID")) + as_list(row.get("AID")):
        if identifier.endswith("[doi]"):
            row["doi"] = identifier.removesuffix("[doi]").strip()
    return entry.line, row

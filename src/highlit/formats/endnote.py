"""EndNote's tagged format (.enw, Refer), in."""

import re
from collections.abc import Iterator

from highlit.formats.files import File
from highlit.formats.table import Names, Table
from highlit.formats.tagged import Entry, entries

NAMES: Names = {
    "id": ("%M",),
    "title": ("%T", "%Q"),
    "text": ("%X",),
    "notes": ("%Z", "%<"),
    "authors": ("%A",),
    "year": ("%D", "%8"),
    "journal": ("%J", "%B"),
    "volume": ("%V",),
    "issue": ("%N",),
    "pages": ("%P",),
    "doi": ("%R",),
    "url": ("%U",),
    "kind": ("%0",),
}
_TAG = re.compile(r"(%\S)(?:[ \t](.*))?", re.DOTALL)


def recognises(file: File) -> bool:
    return bool(re.match(r"\s*%[^\s%] ", file.head) and re.search("^%[0T] ", file.head, re.MULTILINE))


def read(file: File) -> Iterator[Table]:
    found = entries(file, _TAG, _opens, ("%A", "%K", "%U", "%Z"), ("%T", "%X"))
    yield Table(((entry.line, entry.row()) for entry in found), names=NAMES)


def _opens(tag: str, entry: Entry, after_gap: bool) -> bool:
    """A blank line ends a record, but abstracts have them too: so a tag must follow that opens a record."""
    first = next(iter(entry.tags))
    openers = ("%0",) if first == "%0" else ("%0", "%A", first)
    return (tag in ("%0", "%T") and tag in entry.tags) or (
        after_gap and tag in openers and "%T" in entry.tags
    )

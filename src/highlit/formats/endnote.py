"""EndNote's tagged format (.enw, Refer), in."""

import re
from collections.abc import Iterator

from highlit.formats.files import File
from highlit.formats.table import Names, Row, Table
from highlit.formats.tagged import Entry, numbered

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
    yield Table(_rows(file), names=NAMES)


def _rows(file: File) -> Iterator[tuple[int, Row]]:
    for entry in _entries(file):
        yield entry.row(lists=("%A", "%K", "%U", "%Z"), prose=("%T", "%X"))


def _entries(file: File) -> Iterator[Entry]:
    """A blank line ends a record, but abstracts have them too: so a tag must follow, and open a record."""
    entry, first, after_gap = Entry(), "", False
    for number, line in numbered(file):
        if found := _TAG.fullmatch(line):
            tag = found[1]
            first = first or tag
            repeats = tag in ("%0", "%T") and tag in entry.tags
            opens = after_gap and tag in ("%0", first) and "%T" in entry.tags
            if repeats or opens or (after_gap and tag == "%A" and first != "%0" and "%T" in entry.tags):
                yield entry
                entry = Entry()
            entry.add(number, tag, found[2] or "")
        else:
            entry.extend(line)
        after_gap = not line
    if entry.tags:
        yield entry

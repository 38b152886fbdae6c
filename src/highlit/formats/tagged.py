"""What the formats made of tagged lines share: RIS, NBIB, EndNote and Web of Science."""

import re
from collections.abc import Callable, Collection, Iterator

from highlit.formats import limits
from highlit.formats.files import File
from highlit.formats.table import Row

_TAG_WIDTH = 6


class Entry:
    """The tags of one record so far. Under `lists` each line is an item; under `prose` all are one text."""

    def __init__(self, lists: Collection[str], prose: Collection[str]) -> None:
        self.tags: dict[str, list[str]] = {}
        self.line = self._size = 0
        self._lists, self._prose = lists, prose
        self._last = ""
        self._wrapped: list[str] = []

    def add(self, number: int, tag: str, value: str) -> None:
        if self._wrapped:
            self._unwrap()
        self.line, self._last = self.line or number, tag
        self.tags.setdefault(tag, []).append(value.strip())
        self._count(value)

    def extend(self, line: str) -> None:
        """Continue the last value."""
        if line and self._last:
            self._wrapped.append(line.strip())
            self._count(line)

    def row(self) -> Row:
        """A repeated tag gives a list."""
        if self._wrapped:
            self._unwrap()
        row: Row = {}
        for tag, values in self.tags.items():
            if len(values) > 1 and len(values := list(filter(None, values))) > 1:
                row[tag] = " ".join(dict.fromkeys(values)) if tag in self._prose else values
            elif values and values[0]:
                row[tag] = values[0]
        return row

    def _unwrap(self) -> None:
        values = self.tags[self._last]
        if self._last in self._lists:
            values += self._wrapped
        else:
            values[-1] = " ".join([values[-1], *self._wrapped]).lstrip()
        self._wrapped = []

    def _count(self, text: str) -> None:
        self._size += len(text) + _TAG_WIDTH
        if self._size > limits.MAX_RECORD_CHARS:
            limits.check_record(self._size, self.line)


def numbered(file: File) -> Iterator[tuple[int, str]]:
    """Lines without their ends, and without the marks left where files were joined end to end."""
    for number, line in enumerate(file.lines(), 1):
        line = line.rstrip().lstrip("\ufeff\x1a")
        if "\xa0" in line:  # records copied from a web page have no-break spaces around their tags
            line = line[:_TAG_WIDTH].replace("\xa0", " ") + line[_TAG_WIDTH:]
        yield number, line


def entries(
    file: File,
    pattern: re.Pattern[str],
    opens: Callable[[str, Entry, bool], bool],
    lists: Collection[str],
    prose: Collection[str],
) -> Iterator[Entry]:
    """`pattern` matches a tag and its value. `opens(tag, entry, after_gap)` says whether a record starts."""
    entry, after_gap = Entry(lists, prose), False
    for number, line in numbered(file):
        if found := pattern.fullmatch(line):
            if entry.tags and opens(found[1], entry, after_gap):
                yield entry
                entry = Entry(lists, prose)
            entry.add(number, found[1], found[2] or "")
        else:
            entry.extend(line)
        after_gap = not line
    if entry.tags:
        yield entry

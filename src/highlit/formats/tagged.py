"""What the formats made of tagged lines share: RIS, NBIB, EndNote and Web of Science."""

from collections.abc import Collection, Iterator

from highlit.formats import limits
from highlit.formats.files import File
from highlit.formats.table import PlacedError, Row


def numbered(file: File) -> Iterator[tuple[int, str]]:
    """Lines without their ends. Files joined end to end have byte-order marks in the middle."""
    for number, line in enumerate(file.lines(), 1):
        yield number, line.rstrip().lstrip("\ufeff\x1a")


class Entry:
    """The tags of one record so far. Each value is kept as its lines."""

    def __init__(self) -> None:
        self.tags: dict[str, list[list[str]]] = {}
        self.line = 0
        self._open: list[str] = []
        self._size = 0

    def add(self, number: int, tag: str, value: str) -> None:
        self.line = self.line or number
        self._open = []
        self.tags.setdefault(tag, []).append(self._open)
        self.extend(value)

    def extend(self, line: str) -> None:
        """Continue the last value."""
        self._size += len(line) + 4
        if self._size > limits.MAX_RECORD_CHARS:
            raise PlacedError.at(
                self.line, f"over the limit of {limits.MAX_RECORD_CHARS:,} characters in a record."
            )
        if line := line.strip():
            self._open.append(line)

    def row(self, *, lists: Collection[str] = (), prose: Collection[str] = ()) -> tuple[int, Row]:
        """A repeated tag gives a list. So does each line under `lists`, while `prose` is always one text."""
        row: Row = {}
        for tag, values in self.tags.items():
            if tag in lists:
                items = [line for lines in values for line in lines]
            else:
                items = [" ".join(lines) for lines in values if lines]
            if items:
                row[tag] = (
                    items[0] if len(items) == 1 else " ".join(dict.fromkeys(items)) if tag in prose else items
                )
        return self.line, row

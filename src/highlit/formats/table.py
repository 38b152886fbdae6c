"""What every reader is given, and what it gives back."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from highlit.errors import InputError
from highlit.records import Record, Task

Row = dict[str, Any]
Names = Mapping[str, Sequence[str]]
"""For each role, such as "title", the columns or tags that may fill it, best first."""


@dataclass(frozen=True)
class Options:
    """What the user said about a source."""

    columns: Mapping[str, str | None] = field(default_factory=dict)
    format: str | None = None
    encoding: str | None = None
    task: Task | None = None
    keep_rows: bool = False


@dataclass(frozen=True, slots=True)
class InputRow(Record):
    """A record that remembers its row, so that it can go out with the names and values that it came with."""

    row: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Table:
    """Numbered rows that share their columns.

    `names` are the tags that a format fixes; without them, columns are found by their usual names.
    `cells` says that values are spreadsheet cells, where a list can only be written out as text.
    """

    rows: Iterable[tuple[int, Row]]
    unit: str = "line"
    names: Names | None = None
    cells: bool = False
    skipped: Sequence[str] = ()


class NoRecords(InputError):
    """A sound file with nothing in it, such as an empty partition of a larger data set."""


class PlacedError(InputError):
    """A refusal that starts with its place in the file."""

    @classmethod
    def at(cls, number: int, cause: object, unit: str = "line") -> "PlacedError":
        return cls(f"{unit} {number}: {cause}")

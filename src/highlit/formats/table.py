"""What every reader is given, what it gives back, and how it refuses."""

import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from highlit.errors import InputError
from highlit.records import Record, Task

Cells = Sequence[Any]
Row = dict[str, Any]
Rows = Iterable[tuple[int, Row]]
"""Each with the number of its line, for messages."""

Names = Mapping[str, Sequence[str]]
"""For each role, such as "title", the columns or tags that may fill it, best first."""

# What the standard library raises on a damaged archive or on bytes that are not in their encoding.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeError, OverflowError)


@dataclass(frozen=True)
class Options:
    """What the user said about a source."""

    columns: Mapping[str, str | None] = field(default_factory=dict)
    format: str | None = None
    encoding: str | None = None
    task: Task | None = None
    classes: frozenset[str] = frozenset()
    keep_rows: bool = False
    keep_foot: bool = False


@dataclass(frozen=True, slots=True)
class InputRow(Record):
    """A record that remembers its row, so that it can go out with the names and values that it came with."""

    row: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Table:
    """Rows that share their columns.

    `names` are the tags that a format fixes; without them, columns are found by their usual names.
    `cells` says that values are spreadsheet cells, where a list can only be written out as text.
    `foot` names the rows passed over at the end, once `rows` is used up.
    """

    rows: Rows
    unit: str = "line"
    names: Names | None = None
    cells: bool = False
    skipped: Sequence[str] = ()
    foot: Sequence[str] = ()


class NoRecords(InputError):
    """A sound file with nothing in it, such as an empty partition of a larger data set."""


class PlacedError(InputError):
    """A refusal that starts with its place in the file."""

    @classmethod
    def at(cls, number: int, cause: object, unit: str = "line") -> "PlacedError":
        return cls(f"{unit} {number}: {cause}")


@contextmanager
def naming(place: str) -> Iterator[None]:
    """Make every failure a refusal of one line that starts with the file's name."""
    try:
        yield
    except InputError as error:
        message = f"{place}{',' if isinstance(error, PlacedError) else ':'} {error}"
        kind = NoRecords if isinstance(error, NoRecords) else InputError
        raise kind(" ".join(message.splitlines())) from None
    except (OSError, *_DAMAGE) as error:
        cause = getattr(error, "strerror", None) or f"it is damaged or cut off: {error}"
        raise InputError(" ".join(f"{place}: it cannot be read ({cause}).".splitlines())) from None

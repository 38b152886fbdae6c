"""The stored records: a lazy sequence for the learner, and whole records for people."""

import hashlib
import json
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import fields
from itertools import accumulate
from typing import Any, overload

from highlit.errors import InputError, whole
from highlit.project.answers import Import
from highlit.project.stored.database import AMONG, Database
from highlit.records import Citation, Record

BATCH = 2000
_UNDONE = "An import was undone meanwhile. Try again."
_UNCITED = Citation()
_CITED = [part.name for part in fields(Citation)]


class Shelf(Sequence[Record]):
    """Every record's id, title and text, in import order.

    A record's *row* is its number in the file, for ever. Its *position* is its index here, and so in the
    learner's corpus; the two differ once an import has been undone.
    """

    def __init__(self, db: Database) -> None:
        self._db = db
        live = db.all("SELECT id, digest, first, count, summary FROM imports WHERE NOT undone ORDER BY first")
        self.imports = [Import(id=id, **json.loads(summary)) for id, *_, summary in live]
        self.digests: list[str] = [digest for _, digest, *_ in live]
        self.spans = [range(first, first + count) for _, _, first, count, _ in live]
        self.key = hashlib.sha256(" ".join(self.digests).encode()).hexdigest()
        self.end: int = db.one("SELECT coalesce(max(first + count), 0) FROM imports")[0]
        self._firsts = [span.start for span in self.spans]
        self._starts = [0, *accumulate(map(len, self.spans))]

    def __len__(self) -> int:
        return self._starts[-1]

    @overload
    def __getitem__(self, index: int) -> Record: ...
    @overload
    def __getitem__(self, index: slice) -> list[Record]: ...
    def __getitem__(self, index: int | slice) -> Record | list[Record]:
        wanted = range(len(self))[index]
        if isinstance(wanted, int):
            return self[wanted : wanted + 1][0]
        if wanted.step != 1 or not wanted:
            return [self[position] for position in wanted]
        first, last = self.row(wanted[0]), self.row(wanted[-1])
        found = self._db.all("SELECT id, title, text FROM records WHERE row BETWEEN ? AND ?", first, last)
        if len(found) != len(wanted):
            raise InputError(_UNDONE)
        return [Record(*values) for values in found]

    def __iter__(self) -> Iterator[Record]:
        for start in range(0, len(self), BATCH):
            yield from self[start : start + BATCH]

    def row(self, position: int) -> int:
        number = bisect_right(self._starts, position) - 1
        return self._firsts[number] + position - self._starts[number]

    def position(self, row: int) -> int:
        number = self.source(row)
        return self._starts[number] + row - self._firsts[number]

    def source(self, row: int) -> int:
        """The index of the import that a row came with."""
        return bisect_right(self._firsts, row) - 1

    def holds(self, row: int) -> bool:
        number = self.source(row)
        return number >= 0 and row in self.spans[number]

    def imported(self, id: Any) -> tuple[Import, range]:
        """The import with this id, and its rows."""
        id = whole(id, "import's number")
        for summary, span in zip(self.imports, self.spans, strict=True):
            if summary.id == id:
                return summary, span
        raise InputError(f"There is no import {id}.")

    def find(self, id: Any) -> int:
        found = self._db.one("SELECT row FROM records WHERE id = ?", str(id))
        if found is None:
            raise InputError(f"No record has the id {str(id)!r:.80}.")
        return int(found[0])

    def heads(self, rows: list[int]) -> dict[int, tuple[str, str]]:
        found = self._db.all(f"SELECT row, id, title FROM records WHERE row {AMONG}", str(rows))
        return {row: (id, title) for row, id, title in found}

    def whole(self, row: int) -> Record:
        found = self._db.one("SELECT id, details, title, text FROM records WHERE row = ?", row)
        if found is None:
            raise InputError(_UNDONE)
        return _unpack(*found)

    def walk(self, start: int = 0, stop: int | None = None) -> Iterator[tuple[int, Record]]:
        """Whole records with their rows, a batch in memory at a time."""
        stop = self.end if stop is None else stop
        query = "SELECT row, id, details, title, text FROM records WHERE row >= ? AND row < ?"
        for first in range(start, stop, BATCH):
            for row, *values in self._db.all(query, first, min(first + BATCH, stop)):
                yield row, _unpack(*values)


class WholeShelf(Sequence[Record]):
    """The same records with their citations, read from the file whenever they are asked for."""

    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf

    def __len__(self) -> int:
        return len(self._shelf)

    def __getitem__(self, position: Any) -> Any:
        return self._shelf.whole(self._shelf.row(position))

    def __iter__(self) -> Iterator[Record]:
        return (record for _, record in self._shelf.walk())


def details(record: Record) -> str | None:
    """A record's citation and other fields, as they are stored."""
    if not record.fields and (record.citation is _UNCITED or record.citation == _UNCITED):
        return None
    citation = {part: value for part in _CITED if (value := getattr(record.citation, part))}
    return json.dumps({"citation": citation, "fields": dict(record.fields)}, default=str)


def _unpack(id: str, details: str | None, title: str, text: str) -> Record:
    if details is None:
        return Record(id, title, text)
    stored = json.loads(details)
    citation = stored["citation"] | {"authors": tuple(stored["citation"].get("authors", ()))}
    return Record(id, title, text, citation=Citation(**citation), fields=stored["fields"])

"""Write the records of one import into the file, a batch at a time, inside the caller's transaction."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import asdict, replace
from itertools import islice

from highlit.errors import InputError
from highlit.project.answers import Import, Labels
from highlit.project.stored.database import Database
from highlit.project.stored.shelf import BATCH, details
from highlit.records import Highlight, Progress, Record
from highlit.text.spans import locate


class Intake:
    """`digest` names the contents, whatever file they came in. `taught` holds labels and highlights.

    `renamed` gives, for each row whose id was taken, that id.
    """

    def __init__(self, db: Database, first: int) -> None:
        from highlit.formats.limits import MAX_DOCUMENT_CHARS

        self._db, self._longest = db, MAX_DOCUMENT_CHARS
        self._taken: set[str] = {id for (id,) in db.all("SELECT id FROM records")}
        self._hash = hashlib.sha256()
        self.first = first
        self.count = self.missing_text = 0
        self.renamed: dict[int, str] = {}
        self.taught: list[tuple[int, Labels | None, tuple[Highlight, ...]]] = []

    @property
    def digest(self) -> str:
        return self._hash.hexdigest()

    def take(self, records: Iterable[Record], progress: Progress | None) -> None:
        stream = iter(records)
        while batch := [self._row(record) for record in islice(stream, BATCH)]:
            self._db.run_many("INSERT INTO records VALUES (?, ?, ?, ?, ?)", batch)
            if progress:
                progress(self.count, 0)

    def digest_of(self, records: Iterable[Record]) -> str:
        """That of other records, which are not written."""
        other = Intake(self._db, self.first)
        for record in records:
            other._row(record)
        return other.digest

    def register(self, summary: Import, digest: str) -> Import:
        stored = {name: value for name, value in asdict(summary).items() if name not in ("id", "repeated")}
        id = self._db.insert(
            "INSERT INTO imports (digest, first, count, summary) VALUES (?, ?, ?, ?)",
            *(digest, self.first, self.count, json.dumps(stored, default=str)),
        )
        self._db.changed("pile")
        return replace(summary, id=id)

    def _row(self, record: Record) -> tuple[int, str, str | None, str, str]:
        row, id, title, text = self.first + self.count, record.id, record.title, record.text
        self.count += 1
        if not (isinstance(id, str) and isinstance(title, str) and isinstance(text, str)):
            raise InputError(f"Record {self.count}: its id, title and text must be text.")
        if len(title) + len(text) > self._longest:
            raise InputError(f"Record {self.count} is longer than the limit of {self._longest:,} characters.")
        self.missing_text += not text or text.isspace()
        extra = details(record)
        self._hash.update(f"{id}\0{title}\0{text}\0{extra}\0".encode())
        if record.labels is not None or record.highlights:
            self._teach(row, record)
        if not id or id in self._taken:
            id = self._free_id(id, row)
            if record.id:
                self.renamed[row] = record.id
                extra = details(replace(record, fields={"original_id": record.id, **record.fields}))
        self._taken.add(id)
        return row, id, extra, title, text

    def _teach(self, row: int, record: Record) -> None:
        try:
            highlights = locate(record, record.highlights) if record.highlights else ()
        except InputError as error:
            raise InputError(f"Record {self.count}: {error}") from None
        self.taught.append((row, record.labels, highlights))
        spans = [(one.start, one.end, one.field, one.label) for one in highlights]
        self._hash.update(json.dumps([record.labels, spans], default=str).encode())

    def _free_id(self, wanted: str, row: int) -> str:
        id = f"{wanted}-r{row + 1}" if wanted else f"r{row + 1}"
        while id in self._taken:
            id += "x"
        return id

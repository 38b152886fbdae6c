"""Add records to a project, and take an import out again."""

import gc
import hashlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from highlit.errors import InputError
from highlit.project import checks
from highlit.project.answers import Import, Labels
from highlit.project.encoding import Encoding
from highlit.project.rules.line import Line
from highlit.project.stored import grouping, log, removal
from highlit.project.stored.database import now
from highlit.project.stored.intake import Intake
from highlit.project.stored.setup import store_class, store_settings
from highlit.project.stored.shelf import Shelf
from highlit.records import Progress

IMPORTER = "imported"


class _Repeated(Exception):
    """Carries the earlier import out of the transaction, which is rolled back."""


@contextmanager
def _no_collection() -> Iterator[None]:
    """Python's search for cycles would walk a large import's records again and again."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _earlier(shelf: Shelf, source: Any, intake: Intake) -> Import | None:
    """The import of the same records. One made before release 0.5.0 has a table's foot among them."""
    known = dict(zip(shelf.digests, shelf.imports, strict=True))
    if intake.digest in known:
        return known[intake.digest]
    if any(0 < one.records - intake.count <= len(source.skipped) for one in shelf.imports):
        with suppress(InputError):
            return known.get(intake.digest_of(source.keeping_foot()))
    return None


class Importing(Encoding):
    def add(
        self,
        source: Any,
        *,
        deduplicate: bool = True,
        name: str | None = None,
        progress: Progress | None = None,
        encode: bool = True,
    ) -> Import:
        """Import all the records of a source, or none. The same records a second time add nothing.

        A prepared project then encodes them, unless `encode` is false.
        """
        from highlit.formats import read

        records = read(source).for_task(self.task, self._setup().spellings)
        try:
            with self._db.roomy(), self._db.writing(), _no_collection():
                summary = self._import(records, name, deduplicate, progress)
        except _Repeated as earlier:
            return replace(earlier.args[0], repeated=True)  # type: ignore[no-any-return]
        self._keep_prepared(progress, wait=encode)
        return summary

    def imports(self) -> list[Import]:
        return list(self._pile().shelf.imports)

    def undo_import(self, id: int | None = None, *, force: bool = False) -> Import:
        """Remove an import, the last by default. What people decided on it stays in the log, unused."""
        with self._db.writing():
            shelf = self._pile().shelf
            if id is None and not shelf.imports:
                raise InputError("There is no import to undo.")
            summary, span = shelf.imported(shelf.imports[-1].id if id is None else id)
            query = "SELECT count(DISTINCT row) FROM log WHERE row >= ? AND row < ? AND drawn != 'imported'"
            if not force and (read := self._db.one(query, span.start, span.stop)[0]):
                raise InputError(
                    f"People have worked on {read:,} of the records of {summary.name}, and those decisions "
                    "would no longer count. Use force to undo the import all the same."
                )
            removal.remove(self._db, summary.id, span)
        self._keep_prepared(wait=False)
        return summary

    def _import(self, source: Any, name: str | None, deduplicate: bool, progress: Progress | None) -> Import:
        before = self._pile()
        intake = Intake(self._db, before.shelf.end)
        intake.take(source, progress)
        name = checks.prose(source.name if name is None else name, "source's name", 4096)
        if not intake.count:
            raise InputError("There are no records to import.")
        if earlier := _earlier(before.shelf, source, intake):
            raise _Repeated(earlier)
        decisions = self._imported_lines(intake, name)
        log.append(self._db, self._setup().keys, decisions)
        summary = Import(
            id=0,
            name=name,
            format=source.format,
            time=now(),
            columns=dict(source.columns),
            records=intake.count,
            missing_text=intake.missing_text,
            labels=dict(Counter(label for line in decisions for label in line.labels or ())),
            highlights=sum(len(line.highlights) for line in decisions),
            duplicates=0,
            doubtful=0,
            renamed_ids=len(intake.renamed),
            skipped=list(source.skipped),
        )
        summary = intake.register(summary, intake.digest)
        self._fix_lots(intake.digest)
        if deduplicate:
            grouping.find_duplicates(self._db, self.task, intake.first, intake.renamed)
            return self._count_duplicates(summary, len(before.merged), intake.first)
        grouping.note_unmatched(self._db, intake.digest)
        return summary

    def _count_duplicates(self, summary: Import, before: int, first: int) -> Import:
        merged = self._db.one("SELECT count(*) FROM duplicates")[0] - before
        (doubtful,) = self._db.one(
            "SELECT count(*) FROM pairs WHERE verdict = 'doubtful' AND high >= ?", first
        )
        self._db.run(
            "UPDATE imports SET summary = json_set(summary, '$.duplicates', ?, '$.doubtful', ?) WHERE id = ?",
            *(merged, doubtful, summary.id),
        )
        return replace(summary, duplicates=merged, doubtful=doubtful)

    def _fix_lots(self, digest: str) -> None:
        """Seed the random draws once, from the data too, so that two reviews do not share them."""
        if "lots" not in self._setup().stored:
            seed = hashlib.sha256(f"{self.settings.seed} {digest}".encode()).digest()
            store_settings(self._db, lots=int.from_bytes(seed[:4], "big"))

    def _imported_lines(self, intake: Intake, name: str) -> list[Line]:
        spelt = dict.fromkeys(labels for _, labels, _ in intake.taught if labels is not None)
        try:
            meant = self._adopt(list(spelt))
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
        time, digest = now(), intake.digest[:20]
        found = ((row, None if said is None else meant[said], spans) for row, said, spans in intake.taught)
        return [
            Line(
                *(0, f"{digest}:{row - intake.first}", row, "abstract"),
                action="highlight" if labels is None else "label",
                reviewer=IMPORTER,
                time=time,
                labels=labels,
                highlights=spans,
                drawn="imported",
            )
            for row, labels, spans in found
            if labels is not None or spans
        ]

    def _adopt(self, spelt: list[Labels]) -> dict[Labels, Labels | None]:
        """What each set of labels in a file means here, learning the classes if they were left open."""
        setup = self._setup()
        meant = {said: checks.names(said, "label") for said in spelt}
        if "classes" in setup.stored["inferred"]:
            new = sorted({label for labels in meant.values() for label in labels} - {*setup.classes})
            if keys := [store_class(self._db, label) for label in new]:
                store_settings(self._db, adopted=[*setup.stored.get("adopted", ()), *keys])
        if "multilabel" in setup.stored["inferred"] and any(len(labels) > 1 for labels in meant.values()):
            store_settings(self._db, multilabel=True)
        setup = self._setup()
        several = setup.settings.multilabel
        return {said: setup.labels(labels) if labels or several else None for said, labels in meant.items()}

"""Show documents and the log, and hand a reviewer what to read next."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from highlit.errors import whole
from highlit.project import checks
from highlit.project.answers import STAGES, Document, Entry, Stage
from highlit.project.base import Base
from highlit.project.rules import voting
from highlit.project.rules.line import Line
from highlit.project.stored import offers
from highlit.project.stored.shelf import BATCH
from highlit.project.viewpoint import Viewpoint, entry


class Reading(Base):
    def next(
        self,
        count: int = 1,
        *,
        reviewer: str | None = None,
        exclude: Iterable[str] = (),
        catch_up: bool = False,
    ) -> list[Document]:
        """The undecided documents most worth reading, held for this reviewer for half an hour.

        A batch that could end the screening has only as many as the stopping rule needs. With `catch_up`,
        only those that others have voted on and that wait for another vote.
        """
        from highlit.project.learning.request import Request

        count, unwanted = whole(count, "number of documents"), checks.several(exclude)
        while True:  # again only if another process was faster
            seen, excluded = self._works(unwanted, reviewer)
            request = Request(seen, seen.actor, count, set(excluded), catch_up)
            if not count or not len(seen.pile.shelf):
                return []
            if seen.stage == "full_text":
                with self._db.writing(durable=False):
                    works = request.claim(request.in_order(), self._pile)
            else:
                with self._models().loop(seen) as loop:
                    works = request.claim(request.by_model(loop), self._pile)
            if works is not None:
                return seen.documents(works)

    def release(self, reviewer: str | None = None) -> None:
        """Let others have the documents that are held for a reviewer."""
        with self._db.writing(durable=False):
            offers.release(self._db, self._seen(reviewer).voter)

    def document(self, id: str, *, reviewer: str | None = None, stage: Stage | None = None) -> Document:
        """The work that a record belongs to."""
        with self._db.reading():
            seen = self._seen(reviewer, stage)
            return seen.documents([seen.pile.find(id)])[0]

    def log(
        self, *, reviewer: str | None = None, id: str | None = None, unblind: bool = False
    ) -> Iterator[Entry]:
        """Everything that was decided, oldest first, but for others' open votes."""
        with self._db.reading():
            seen = self._seen(reviewer)
            if id is None:
                found = seen.pile.read("1 ORDER BY seq")
            else:
                found = [line for stage in STAGES for line in seen.pile.lines_of(seen.pile.find(id), stage)]
        return self._entries(sorted(found if unblind else _visible(seen, found)), voting.undone(found))

    def _entries(self, found: Sequence[Line], undone: set[str]) -> Iterator[Entry]:
        for start in range(0, len(found), BATCH):
            batch = found[start : start + BATCH]
            heads = self._pile().shelf.heads([line.row for line in batch])
            for line in batch:
                yield entry(line, *heads.get(line.row, ("", "")), undone=line.uid in undone)


def _visible(seen: Viewpoint, found: Iterable[Line]) -> list[Line]:
    histories: dict[tuple[Stage, int], list[Line]] = defaultdict(list)
    for line in found:
        histories[line.stage, seen.pile.work(line.row)].append(line)
    at = {stage: replace(seen, stage=stage) for stage in STAGES}
    return [line for (stage, _), history in histories.items() for line in at[stage].visible(history)]

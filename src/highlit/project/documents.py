"""Works and log entries as one reviewer may see them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, replace

from highlit.project import checks, lines, voting
from highlit.project.answers import Attachment, Document, Entry, Stage
from highlit.project.base import Base
from highlit.project.lines import Line
from highlit.project.pile import Pile
from highlit.project.shelf import BATCH
from highlit.records import Citation, Record


class Documents(Base):
    def document(self, id: str, *, reviewer: str | None = None, stage: Stage | None = None) -> Document:
        """The work that a record belongs to."""
        with self._db.reading():
            setup, pile = self._state()
            return self._document(
                pile, pile.work(pile.shelf.find(id)), setup.stage(stage), setup.viewer(reviewer)
            )

    def log(
        self, *, reviewer: str | None = None, id: str | None = None, unblind: bool = False
    ) -> Iterator[Entry]:
        """Everything that was decided, oldest first, but for others' open votes."""
        setup, pile, works = self._works(() if id is None else [id])
        viewer, votes = setup.viewer(reviewer), 1 if unblind else pile.votes
        if id is None:
            found = lines.read(self._db, setup.names, "1")
        else:
            found = pile.lines_of(works[0], "abstract") + pile.lines_of(works[0], "full_text")
        by_work: dict[tuple[Stage, int], list[Line]] = {}
        for line in found:
            by_work.setdefault((line.stage, pile.work(line.row)), []).append(line)
        shown = (voting.visible(own, voting.standing(own), votes, viewer) for own in by_work.values())
        return self._entries(sorted(line for own in shown for line in own), voting.undone(found))

    def _entries(self, found: Sequence[Line], undone: set[str]) -> Iterator[Entry]:
        query = "SELECT row, id, title FROM records WHERE row IN (SELECT value FROM json_each(?))"
        for start in range(0, len(found), BATCH):
            batch = found[start : start + BATCH]
            heads = {row: head for row, *head in self._db.all(query, str([line.row for line in batch]))}
            for line in batch:
                id, title = heads.get(line.row, ("", ""))
                yield entry(line, id, title, undone=line.uid in undone)

    def _documents(
        self, pile: Pile, works: Iterable[int], stage: Stage, viewer: str | None
    ) -> list[Document]:
        with self._db.reading():
            return [self._document(pile, work, stage, viewer) for work in works]

    def _document(self, pile: Pile, work: int, stage: Stage, viewer: str | None) -> Document:
        rows = pile.members(work)
        records = [pile.shelf.whole(row) for row in rows]
        record = filled(records) if len(records) > 1 and self.task == "screen" else records[0]
        live = voting.standing(pile.lines_of(work, stage))
        outcome = voting.seen_by(live, pile.votes, viewer)
        said = outcome.basis if outcome.state != "conflict" or viewer else ()
        own = [line for line in said if line.reviewer == viewer and line.action != "resolve"]
        votes = [
            line for line in voting.visible(live, live, pile.votes, viewer) if line.action != "highlight"
        ]
        return Document(
            id=record.id,
            title=record.title,
            text=record.text,
            citation=record.citation,
            fields=record.fields,
            sources=sources(pile, rows),
            merged_ids=tuple(other.id for other in records[1:]),
            stage=stage,
            state=outcome.state,
            labels=outcome.labels,
            highlights=pile.highlights(outcome.marks, work),
            note=notes(own or said),
            reason=reason(said),
            votes=tuple(
                entry(line._replace(highlights=pile.placed(line, work)), record.id, record.title)
                for line in votes
            ),
            attachment=self._attachment(rows),
        )

    def _attachment(self, rows: Sequence[int]) -> Attachment | None:
        found = self._db.one(f"SELECT name, url, coalesce(length(pdf), 0) {ATTACHED}", str(list(rows)))
        name, url, size = found or ("", "", 0)
        url = url if checks.is_web_link(url) else ""  # the file may have been made by other means
        return Attachment(name, url, size) if url or size else None


ATTACHED = "FROM attachments WHERE row IN (SELECT value FROM json_each(?)) ORDER BY time DESC LIMIT 1"


def entry(line: Line, id: str, title: str, *, undone: bool = False) -> Entry:
    what = line.stage, line.action, line.labels, line.highlights, line.note, line.reason, line.drawn
    return Entry(line.seq, line.time, line.reviewer, id, title, *what, undone)


def filled(records: Sequence[Record]) -> Record:
    """The first record, with the gaps in its citation and fields filled from its duplicates."""
    kept = records[0]
    if len(records) == 1:
        return kept
    citation = {
        part.name: next(filter(None, (getattr(one.citation, part.name) for one in records)), part.default)
        for part in fields(Citation)
    }
    others = dict(kept.fields)
    for record in records[1:]:
        others |= {name: value for name, value in record.fields.items() if others.get(name) in (None, "")}
    if "original_id" not in kept.fields:
        others.pop("original_id", None)
    return replace(kept, citation=Citation(**citation), fields=others)  # type: ignore[arg-type]


def sources(pile: Pile, rows: Iterable[int]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(pile.shelf.imports[pile.shelf.source(row)].name for row in rows))


def notes(said: Iterable[Line]) -> str:
    return "\n".join(dict.fromkeys(line.note for line in said if line.note))


def reason(said: Sequence[Line]) -> str:
    """The last one given, which is the resolution's if there is one."""
    return next((line.reason for line in reversed(said) if line.reason), "")

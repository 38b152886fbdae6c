"""The project at one stage, as one reviewer may see it. Blind voting rests on every read coming this way."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, fields, replace
from typing import get_args

from highlit.errors import InputError, one_of
from highlit.project import checks
from highlit.project.answers import Document, Entry, Stage, State
from highlit.project.rules import voting
from highlit.project.rules.line import Line
from highlit.project.rules.voting import Outcome
from highlit.project.stored import attachments
from highlit.project.stored.pile import Pile
from highlit.project.stored.setup import ME, Setup
from highlit.project.stored.view import View
from highlit.records import Citation, Record

Decision = str | Iterable[str] | None
"""A filter by the names of classes or states."""


@dataclass(frozen=True)
class Viewpoint:
    setup: Setup
    pile: Pile
    stage: Stage
    reviewer: str | None

    @property
    def votes(self) -> int:
        return self.pile.votes[self.stage]

    @property
    def blind(self) -> bool:
        return self.votes > 1

    @property
    def actor(self) -> str:
        return ME if self.reviewer is None else checks.name(self.reviewer, "reviewer")

    @property
    def voter(self) -> str:
        if self.reviewer is None and self.blind:
            raise InputError(f"Each record gets {self.votes} votes here, so name the reviewer.")
        return self.actor

    @property
    def viewer(self) -> str | None:
        """Whose open votes are in sight. Without blind voting everybody sees the same."""
        return self.actor if self.blind and self.reviewer is not None else None

    def view(self) -> AbstractContextManager[View]:
        return self.pile.view(self.stage, self.viewer)

    def settled(self) -> AbstractContextManager[View]:
        """The view in which no open vote counts."""
        return self.pile.view(self.stage, None)

    def outcome(self, live: Sequence[Line]) -> Outcome:
        return voting.seen_by(live, self.votes, self.viewer)

    def visible(self, history: Sequence[Line]) -> list[Line]:
        return voting.visible(history, self.votes, self.viewer)

    def matcher(self, decision: Decision) -> Callable[[Outcome], bool]:
        if decision is None:
            return lambda outcome: True
        choices = (*get_args(State), *self.setup.classes)
        wanted = {one_of(choices, name, "decision") for name in checks.names(decision, "decision")}
        classes, states = wanted & {*self.setup.classes}, wanted - {*self.setup.classes}
        return lambda outcome: outcome.state in states or not classes.isdisjoint(outcome.labels or ())

    def documents(self, works: Iterable[int]) -> list[Document]:
        with self.pile.db.reading():
            return [self._document(work) for work in works]

    def _document(self, work: int) -> Document:
        pile, viewer = self.pile, self.viewer
        rows = pile.members(work)
        records = [pile.shelf.whole(row) for row in rows]
        record = filled(records) if self.setup.settings.task == "screen" else records[0]
        live = voting.standing(pile.lines_of(work, self.stage))
        outcome = self.outcome(live)
        said = outcome.basis if outcome.state != "conflict" or viewer else ()
        own = [line for line in said if line.reviewer == viewer and line.action != "resolve"]
        votes = [line for line in self.visible(live) if line.action != "highlight"]
        return Document(
            id=record.id,
            title=record.title,
            text=record.text,
            citation=record.citation,
            fields=record.fields,
            sources=tuple(dict.fromkeys(pile.shelf.imports[pile.shelf.source(row)].name for row in rows)),
            merged_ids=tuple(other.id for other in records[1:]),
            stage=self.stage,
            state=outcome.state,
            labels=outcome.labels,
            highlights=pile.highlights(outcome.marks, work),
            note=voting.notes(own or said),
            reason=voting.reason(said),
            votes=tuple(
                entry(line._replace(highlights=pile.placed(line, work)), record.id, record.title)
                for line in votes
            ),
            attachment=attachments.describe(pile.db, rows),
        )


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

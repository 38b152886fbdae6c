"""Write decisions to the log. Each is on the disk before its call returns."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, TypedDict, Unpack

from highlit.errors import InputError
from highlit.project import checks, lines, voting
from highlit.project.answers import Action, Entry, Stage, Stale, State
from highlit.project.database import now
from highlit.project.documents import Documents, entry
from highlit.project.lines import Line
from highlit.project.pile import Pile
from highlit.project.setup import Setup
from highlit.records import IRRELEVANT, Highlight, Record
from highlit.text.spans import HighlightLike, locate

HOLD_SECONDS = 30 * 60
MAX_HIGHLIGHTS = 10_000
Highlights = Iterable[HighlightLike] | None


class About(TypedDict, total=False):
    """What any decision may say besides its own arguments.

    A second call with the same `token` stores nothing and gives the first answer, so a retry is safe.
    With `expect`, a decision is refused as Stale unless the document is still in that state.
    """

    reviewer: str | None
    note: str
    reason: str
    stage: Stage | None
    token: str | None
    expect: State | None


class Deciding(Documents):
    def label(
        self, id: str, label: str | Iterable[str], highlights: Highlights = None, **about: Unpack[About]
    ) -> Entry:
        """Decide on a document, or change a decision. With no highlights given, imported ones are kept."""
        return self._decide("label", id, label, highlights, **about)

    def maybe(self, id: str, highlights: Highlights = None, **about: Unpack[About]) -> Entry:
        """Put off a decision. The stage cannot end before it is made."""
        return self._decide("maybe", id, None, highlights, **about)

    def skip(self, id: str, **about: Unpack[About]) -> Entry:
        """Pass over a document. It counts as unread, and other reviewers may be offered it."""
        return self._decide("skip", id, None, (), **about)

    def unlabel(self, id: str, **about: Unpack[About]) -> Entry:
        """Make a document undecided again. In blind voting, withdraw one's own vote."""
        return self._decide("unlabel", id, None, (), **about)

    def resolve(
        self, id: str, label: str | Iterable[str], highlights: Highlights = (), **about: Unpack[About]
    ) -> Entry:
        """Settle a conflict or a maybe. The votes stay as they were cast."""
        return self._decide("resolve", id, label, highlights, **about)

    def not_retrieved(self, id: str, **about: Unpack[About]) -> Entry:
        """Record that the full text could not be had. A later vote overrules it."""
        return self._decide("not_retrieved", id, None, (), **about)

    def undo(self, *, reviewer: str | None = None, token: str | None = None) -> Entry:
        """Take back the reviewer's last entry at this stage, and return it."""
        with self._db.writing():
            setup = self._setup()
            actor, stage = setup.actor(reviewer, voting=False), setup.settings.stage
            uid = _uid(actor, token)
            if earlier := self._earlier(setup, uid, "undo"):
                (last,) = lines.read(self._db, setup.names, "uid = ?", *earlier.replaces)
            else:
                last = self._last(setup, actor, stage)
                undo = Line(0, uid, last.row, stage, "undo", actor, now(), replaces=(last.uid,))
                lines.append(self._db, setup.keys, [undo])
                if last.action not in voting.RULINGS:
                    self._hold(setup, [last._replace(row=self._pile().work(last.row))])
            return next(self._entries([last], {last.uid}))

    def _decide(
        self,
        action: Action,
        id: str,
        label: Any,
        highlights: Highlights,
        *,
        reviewer: str | None = None,
        note: str = "",
        reason: str = "",
        token: str | None = None,
        stage: Stage | None = None,
        expect: State | None = None,
    ) -> Entry:
        note, reason = checks.prose(note or "", "note"), checks.prose(reason or "", "reason").strip()
        with self._db.writing():
            setup, pile = self._state()
            actor = setup.actor(reviewer, voting=action not in voting.RULINGS)
            row = pile.shelf.find(id)
            record, uid = pile.shelf.whole(row), _uid(actor, token)
            if token is not None and (earlier := self._earlier(setup, uid, action, row)):
                return entry(earlier, record.id, record.title)
            labels = setup.labels(label) if action in ("label", "resolve") else None
            line = Line(0, uid, row, setup.stage(stage), action, actor, now(), labels, (), note, reason)
            history = pile.lines_of(pile.work(row), line.stage)
            live = voting.standing(history)
            if expect not in (None, state := voting.seen_by(live, pile.votes, setup.viewer(reviewer)).state):
                raise Stale(f"The record {record.id} was changed elsewhere: it is now {state!r}.")
            _check(setup, pile, line, live)
            spans = _kept(pile, line, history)
            if highlights is not None:
                # Spans under other names, such as entities, are no part of the decision that is changing.
                others = [
                    one for one in spans if action == "label" and one.label not in (None, *setup.classes)
                ]
                spans = tuple(dict.fromkeys([*_given(setup, record, highlights, history), *others]))
            line = self._as_offered(setup, pile, line, live)._replace(
                highlights=spans,
                replaces=voting.overruled_by(live, pile.votes, action, actor),
            )
            lines.append(self._db, setup.keys, [line])
            return entry(
                line._replace(seq=self._db.one("SELECT last_insert_rowid()")[0]), record.id, record.title
            )

    def _as_offered(self, setup: Setup, pile: Pile, line: Line, live: Sequence[Line]) -> Line:
        """Note how the record came to the reviewer, and end their hold on it."""
        held = "FROM offers WHERE row = ? AND stage = ? AND reviewer = ?"
        key = pile.work(line.row), line.stage, line.reviewer
        if offer := self._db.one(f"SELECT drawn, predicted, trained_on {held}", *key):
            self._db.run(f"DELETE {held}", *key)
        for old in live:
            # A random draw stays one, with the model's first guess, however often its label is changed.
            if old.drawn == "random" and (old.reviewer == line.reviewer or not setup.blind):
                return line._replace(drawn="random", predicted=old.predicted, trained_on=old.trained_on)
        if not offer:
            return line
        drawn, predicted, trained_on = offer
        return line._replace(
            drawn=drawn, predicted=lines.unpack_labels(predicted, setup.names), trained_on=trained_on
        )

    def _hold(self, setup: Setup, offers: Iterable[Line]) -> None:
        """Keep works for a reviewer, remembering how they were drawn."""
        until = time.time() + HOLD_SECONDS
        rows = [
            (
                one.row,
                one.stage,
                one.reviewer,
                one.drawn,
                lines.pack_labels(one.predicted, setup.keys),
                one.trained_on,
            )
            for one in offers
        ]
        self._db.run_many(
            f"""INSERT INTO offers VALUES (?, ?, ?, ?, ?, ?, {until})
                ON CONFLICT (row, stage, reviewer) DO UPDATE SET
                until = excluded.until,
                drawn = CASE drawn WHEN 'random' THEN drawn ELSE excluded.drawn END,
                predicted = coalesce(predicted, excluded.predicted),
                trained_on = coalesce(trained_on, excluded.trained_on)""",
            rows,
        )

    def _earlier(self, setup: Setup, uid: str, action: Action, row: int | None = None) -> Line | None:
        for line in lines.read(self._db, setup.names, "uid = ?", uid):
            if line.action != action or row not in (None, line.row):
                raise InputError("That token was used for another decision. Each needs its own.")
            return line
        return None

    def _last(self, setup: Setup, actor: str, stage: Stage) -> Line:
        shelf = self._pile().shelf
        condition = (
            "reviewer = ? AND stage = ? AND drawn != 'imported' AND seq < ? ORDER BY seq DESC LIMIT 50"
        )
        undone: set[str] = set()
        before = 2**63 - 1
        while batch := lines.read(self._db, setup.names, condition, actor, stage, before):
            undone |= voting.undone(batch)
            for line in batch:
                if line.action != "undo" and line.uid not in undone and shelf.holds(line.row):
                    return line
            before = batch[-1].seq
        raise InputError("There is nothing to undo.")


def _uid(actor: str, token: str | None) -> str:
    return lines.new_uid() if token is None else f"{actor}\n{checks.name(token, 'token')}"


def _check(setup: Setup, pile: Pile, line: Line, live: Sequence[Line]) -> None:
    resolved = any(old.action == "resolve" for old in live)
    if line.stage == "full_text":
        if setup.settings.stage != "full_text":
            raise InputError("The full-text stage has not started.")
        if not pile.included(pile.lines_of(pile.work(line.row), "abstract")):
            raise InputError("That record was not included on its title and abstract.")
        if line.labels == (IRRELEVANT,) and not line.reason and not _reason_given(line, live):
            raise InputError("Excluding a full text needs a reason.")
    elif line.action == "not_retrieved":
        raise InputError("Only at the full-text stage can a record be marked as not retrieved.")
    if line.action == "resolve":
        if not resolved and voting.settle(live, pile.votes).state not in ("conflict", "maybe"):
            raise InputError(
                "That record is neither in conflict nor a maybe, so there is nothing to resolve."
            )
    elif resolved and setup.blind:
        raise InputError(
            "That record has been resolved, and takes no more votes. Resolve it again to change it."
        )


def _reason_given(line: Line, live: Sequence[Line]) -> bool:
    return line.action == "resolve" and any(old.answer == line.answer and old.reason for old in live)


def _given(
    setup: Setup, record: Record, highlights: Highlights, history: Sequence[Line]
) -> tuple[Highlight, ...]:
    found = locate(record, highlights)
    if len(found) > MAX_HIGHLIGHTS:
        raise InputError(
            f"That makes {len(found):,} highlights; a decision takes at most {MAX_HIGHLIGHTS:,}."
        )
    allowed = {None, *(one.label for old in history if old.imported for one in old.highlights)}
    return tuple(one if one.label in allowed else replace(one, label=setup.known(one.label)) for one in found)


def _kept(pile: Pile, line: Line, history: Sequence[Line]) -> tuple[Highlight, ...]:
    """The imported highlights. Those that spoke for another label go on doing so."""
    kept: list[Highlight] = []
    for old in history:
        if old.imported:
            former = old.labels[0] if old.labels and old.answer != line.answer else None
            kept += [replace(one, label=one.label or former) for one in pile.placed(old, line.row)]
    return tuple(dict.fromkeys(kept))

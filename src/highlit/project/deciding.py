"""Write decisions to the log. Each is on the disk before its call returns."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, TypedDict, Unpack

from highlit.errors import InputError
from highlit.project import checks
from highlit.project.answers import Action, Entry, Stage, Stale, State
from highlit.project.base import Base
from highlit.project.rules import voting
from highlit.project.rules.line import Line, new_uid
from highlit.project.stored import log, offers
from highlit.project.stored.database import now
from highlit.project.stored.offers import Draw
from highlit.project.stored.pile import Pile
from highlit.project.stored.setup import Setup
from highlit.project.viewpoint import Viewpoint, entry
from highlit.records import IRRELEVANT, Highlight, Record
from highlit.text.spans import HighlightLike, locate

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


class Deciding(Base):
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
            seen = self._seen(reviewer)
            pile, keys, uid = seen.pile, seen.setup.keys, _uid(seen.actor, token)
            if earlier := _earlier(pile, uid, "undo"):
                (last,) = pile.read("uid = ?", *earlier.replaces)
            else:
                last = _last(seen)
                undo = Line(0, uid, last.row, seen.stage, "undo", seen.actor, now(), replaces=(last.uid,))
                log.add(self._db, keys, undo)
                if last.action not in voting.RULINGS:
                    offers.hold(self._db, keys, seen.stage, seen.actor, [(pile.work(last.row), _draw(last))])
            return entry(last, *pile.shelf.heads([last.row]).get(last.row, ("", "")), undone=True)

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
            seen = self._seen(reviewer, stage)
            pile, actor = seen.pile, seen.actor if action in voting.RULINGS else seen.voter
            row = pile.shelf.find(id)
            record, uid = pile.shelf.whole(row), _uid(actor, token)
            if token is not None and (earlier := _earlier(pile, uid, action, row)):
                return entry(earlier, record.id, record.title)
            labels = seen.setup.labels(label) if action in ("label", "resolve") else None
            line = Line(0, uid, row, seen.stage, action, actor, now(), labels, (), note, reason)
            history = pile.lines_of(pile.work(row), seen.stage)
            live = voting.standing(history)
            if expect is not None and expect != (state := seen.outcome(live).state):
                raise Stale(f"The record {record.id} was changed elsewhere: it is now {state!r}.")
            _check(seen, line, live)
            line = _as_offered(seen, line, live)._replace(
                highlights=_highlights(seen, line, history, record, highlights),
                replaces=voting.overruled_by(live, seen.votes, action, actor),
            )
            return entry(log.add(self._db, seen.setup.keys, line), record.id, record.title)


def _as_offered(seen: Viewpoint, line: Line, live: Sequence[Line]) -> Line:
    """Note how the record came to the reviewer, and end their hold on it."""
    draw = offers.end(seen.pile.db, seen.setup.names, seen.stage, line.reviewer, seen.pile.work(line.row))
    # A random draw stays one, with the model's first guess, however often its label is changed.
    own = (old for old in live if old.reviewer == line.reviewer or not seen.blind)
    draw = next((_draw(old) for old in own if old.drawn == "random"), draw)
    return line._replace(**draw._asdict()) if draw else line


def _draw(line: Line) -> Draw:
    return Draw(line.drawn, line.predicted, line.trained_on)


def _earlier(pile: Pile, uid: str, action: Action, row: int | None = None) -> Line | None:
    for line in pile.read("uid = ?", uid):
        if line.action != action or row not in (None, line.row):
            raise InputError("That token was used for another decision. Each needs its own.")
        return line
    return None


def _last(seen: Viewpoint) -> Line:
    condition = "reviewer = ? AND stage = ? AND drawn != 'imported' AND seq < ? ORDER BY seq DESC LIMIT 50"
    undone: set[str] = set()
    before = 2**63 - 1
    while batch := seen.pile.read(condition, seen.actor, seen.stage, before):
        undone |= voting.undone(batch)
        for line in batch:
            if line.action != "undo" and line.uid not in undone and seen.pile.shelf.holds(line.row):
                return line
        before = batch[-1].seq
    raise InputError("There is nothing to undo.")


def _uid(actor: str, token: str | None) -> str:
    return new_uid() if token is None else f"{actor}\n{checks.name(token, 'token')}"


def _check(seen: Viewpoint, line: Line, live: Sequence[Line]) -> None:
    pile = seen.pile
    resolved = any(old.action == "resolve" for old in live)
    if line.stage == "full_text":
        if seen.setup.settings.stage != "full_text":
            raise InputError("The full-text stage has not started.")
        if not pile.included(pile.lines_of(pile.work(line.row), "abstract")):
            raise InputError("That record was not included on its title and abstract.")
        if line.labels == (IRRELEVANT,) and not line.reason and not _reason_given(line, live):
            raise InputError("Excluding a full text needs a reason.")
    elif line.action == "not_retrieved":
        raise InputError("Only at the full-text stage can a record be marked as not retrieved.")
    if line.action == "resolve":
        if not resolved and voting.settle(live, seen.votes).state not in ("conflict", "maybe"):
            raise InputError(
                "That record is neither in conflict nor a maybe, so there is nothing to resolve."
            )
    elif resolved and seen.blind:
        raise InputError(
            "That record has been resolved, and takes no more votes. Resolve it again to change it."
        )


def _reason_given(line: Line, live: Sequence[Line]) -> bool:
    return line.action == "resolve" and any(old.answer == line.answer and old.reason for old in live)


def _highlights(
    seen: Viewpoint, line: Line, history: Sequence[Line], record: Record, given: Highlights
) -> tuple[Highlight, ...]:
    kept = _kept(seen.pile, line, history)
    if given is None:
        return kept
    # Spans under other names, such as entities, are no part of the decision that is changing.
    others = [one for one in kept if line.action == "label" and one.label not in (None, *seen.setup.classes)]
    return tuple(dict.fromkeys([*_given(seen.setup, record, given, history), *others]))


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

"""What the lines about one work, at one stage, add up to.

A line names the lines that it overrules, so the result does not depend on the order in which copies of a
project, or duplicates of a record, were joined: decisions made unaware of each other both stand.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from highlit.project.answers import Action, Labels, State
from highlit.project.rules.line import Line

VOTES: tuple[Action, ...] = ("label", "maybe")
RULINGS: tuple[Action, ...] = ("resolve", "not_retrieved")


class Outcome(NamedTuple):
    """`basis` holds the lines behind the state, and `marks` those whose highlights count.

    Unless the state is "decided", `labels` is the viewer's own vote.
    """

    state: State
    labels: Labels | None = None
    basis: tuple[Line, ...] = ()
    marks: tuple[Line, ...] = ()


UNDECIDED = Outcome("undecided")


def undone(lines: Sequence[Line]) -> set[str]:
    return {uid for line in lines if line.action == "undo" for uid in line.replaces}


def standing(lines: Sequence[Line]) -> list[Line]:
    """The lines that were neither taken back nor overruled."""
    if len(lines) == 1 and lines[0].action != "unlabel":
        return list(lines)
    void = undone(lines)
    overruled: set[str] = set()
    for line in reversed(lines):
        if line.action != "undo" and (line.uid not in void or line.uid in overruled):
            overruled.update(line.replaces)
    gone = void | overruled
    return [line for line in lines if line.uid not in gone and line.action not in ("undo", "unlabel")]


def voters(live: Sequence[Line]) -> set[str]:
    return {line.reviewer for line in live if line.action in VOTES and not line.imported}


def closed(live: Sequence[Line], needed: int) -> bool:
    """Whether voting is over, so that the votes are no longer secret."""
    return len(voters(live)) >= needed or any(line.action == "resolve" for line in live)


def secret_voters(live: Sequence[Line], eras: Mapping[int, int]) -> set[str]:
    """Whose votes have never been in view.

    `eras` gives, for each number of votes that the project has asked for, the last line of that time.
    """
    then = [(needed, [line for line in live if line.seq <= last]) for needed, last in eras.items()]
    shown = {line.uid for needed, lines in then if closed(lines, needed) for line in lines}
    return voters([line for line in live if line.uid not in shown])


def settle(live: Sequence[Line], needed: int) -> Outcome:
    """The project's position. While voting is open it depends on no vote's content."""
    votes = [line for line in live if line.action in VOTES]
    if rulings := [line for line in live if line.action in RULINGS]:
        return _ruled(rulings, votes)
    if needed > 1:
        over = closed(live, needed)
        counted = [line for line in votes if line.imported != over]
        if votes and not counted:
            return Outcome("waiting")
        votes = counted
    if not votes:
        return _skipped(live) if needed == 1 else UNDECIDED
    if len(votes) > 1 and len({line.answer for line in votes}) > 1:
        return Outcome("conflict", None, tuple(votes))
    return Outcome("maybe" if votes[-1].labels is None else "decided", votes[-1].labels, tuple(votes))


def seen_by(live: Sequence[Line], needed: int, viewer: str | None) -> Outcome:
    """The settled decision if there is one, or else the viewer's own."""
    state, labels, basis, _ = _personal(live, needed, viewer)
    marks = basis if labels is not None or state == "maybe" else ()
    if all(line.imported for line in marks):
        marks += tuple(line for line in live if line.action == "highlight")
    return Outcome(state, labels, basis, marks)


def _personal(live: Sequence[Line], needed: int, viewer: str | None) -> Outcome:
    shared = settle(live, needed)
    if viewer is None or any(line.action in RULINGS for line in live):
        return shared
    own = [line for line in live if line.reviewer == viewer and not line.imported]
    vote = next((line for line in reversed(own) if line.action in VOTES), None)
    if closed(live, needed):
        if shared.state == "decided":
            return shared
        return Outcome(shared.state, vote.labels, (vote,)) if vote else Outcome(shared.state)
    if vote:
        return Outcome("maybe" if vote.labels is None else "waiting", vote.labels, (vote,))
    return _skipped(own) if shared.state in ("undecided", "waiting") else shared


def visible(lines: Sequence[Line], needed: int, viewer: str | None) -> list[Line]:
    """Those of the lines that blind voting lets the viewer see."""
    if needed == 1:
        return list(lines)
    live = standing(lines)
    if closed(live, needed) and (viewer in {None, *voters(live)} or settle(live, needed).state == "decided"):
        return list(lines)
    return [
        line for line in lines if line.reviewer == viewer or line.imported or line.action == "not_retrieved"
    ]


def overruled_by(live: Sequence[Line], needed: int, action: Action, reviewer: str) -> tuple[str, ...]:
    """What a new line replaces. A resolution leaves the votes standing, as the record of the conflict."""

    def replaced(line: Line) -> bool:
        own = line.reviewer == reviewer and not line.imported
        if action in RULINGS:
            return line.action in RULINGS
        if action == "skip":
            return own
        return own or needed == 1 or line.action == "not_retrieved" or (action == "unlabel" and line.imported)

    return tuple(line.uid for line in live if line.action != "highlight" and replaced(line))


def notes(said: Sequence[Line]) -> str:
    return "\n".join(dict.fromkeys(line.note for line in said if line.note))


def reason(said: Sequence[Line]) -> str:
    """The last one given, which is the resolution's if there is one."""
    return next((line.reason for line in reversed(said) if line.reason), "")


def _ruled(rulings: Sequence[Line], votes: Sequence[Line]) -> Outcome:
    if len({line.answer for line in rulings}) > 1:
        return Outcome("conflict", None, tuple(rulings))
    last = rulings[-1]
    if last.action == "not_retrieved":
        return Outcome("not_retrieved", None, tuple(rulings))
    return Outcome(
        "decided", last.labels, (*(line for line in votes if line.answer == last.answer), *rulings)
    )


def _skipped(live: Sequence[Line]) -> Outcome:
    skips = tuple(line for line in live if line.action == "skip")
    return Outcome("skipped", None, skips) if skips else UNDECIDED

"""Where every work stands at one stage, in one person's eyes. Each change costs only itself."""

from collections import Counter

from highlit.project.answers import State
from highlit.project.rules.voting import UNDECIDED, Outcome
from highlit.project.stored.shelf import Shelf
from highlit.records import RELEVANT

# One byte a record, which NumPy can read without a copy.
ABSENT, UNREAD, SKIPPED, PENDING, NOT_RETRIEVED, INCLUDED, LABELLED = range(7)
_CODES: dict[State, int] = {"undecided": UNREAD, "skipped": SKIPPED, "not_retrieved": NOT_RETRIEVED}


class View:
    """`outcomes` leaves out the works that nobody has touched. `changed` lists works as they change.

    `works` holds those in the few states that call for somebody's attention.
    """

    def __init__(self, shelf: Shelf, *, everything: bool) -> None:
        self._shelf = shelf
        self.codes = bytearray([UNREAD if everything else ABSENT]) * len(shelf)
        self.outcomes: dict[int, Outcome] = {}
        self.works: dict[State, set[int]] = {"skipped": set(), "waiting": set(), "conflict": set()}
        self.changed: list[int] = []
        self.states: Counter[State] = Counter({"undecided": len(shelf) if everything else 0})
        self.classes: Counter[str] = Counter()
        self.highlights = 0

    def put(self, work: int, outcome: Outcome | None) -> None:
        """None takes the work out of this stage."""
        position = self._shelf.position(work)
        before = None if self.codes[position] == ABSENT else self.outcomes.get(work, UNDECIDED)
        if outcome == before:
            return
        if before:
            self._count(work, before, -1)
        if outcome:
            self._count(work, outcome, 1)
        self.outcomes.pop(work, None)
        if outcome and outcome != UNDECIDED:
            self.outcomes[work] = outcome
        self.codes[position] = _code(outcome)
        self.changed.append(work)

    def _count(self, work: int, outcome: Outcome, sign: int) -> None:
        if outcome.state in self.works:
            self.works[outcome.state] ^= {work}
        self.states[outcome.state] += sign
        self.highlights += sign * sum(len(line.highlights) for line in outcome.marks)
        for name in outcome.labels or ():
            self.classes[name] += sign


def _code(outcome: Outcome | None) -> int:
    if outcome is None:
        return ABSENT
    if outcome.labels is not None:
        return INCLUDED if outcome.labels == (RELEVANT,) else LABELLED
    return _CODES.get(outcome.state, PENDING)

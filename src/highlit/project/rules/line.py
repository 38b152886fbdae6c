"""One line of the decision log."""

import secrets
from typing import NamedTuple

from highlit.project.answers import Action, Drawn, Labels, Stage
from highlit.records import Highlight


class Line(NamedTuple):
    """`replaces` holds the uids of the lines that this one overrules or, for an undo, takes back.

    For a record drawn at random, `predicted` is what the model said then, `trained_on` so many decisions.
    """

    seq: int
    uid: str
    row: int
    stage: Stage
    action: Action
    reviewer: str
    time: str
    labels: Labels | None = None
    highlights: tuple[Highlight, ...] = ()
    note: str = ""
    reason: str = ""
    drawn: Drawn = "chosen"
    predicted: Labels | None = None
    trained_on: int | None = None
    replaces: tuple[str, ...] = ()

    @property
    def imported(self) -> bool:
        return self.drawn == "imported"

    @property
    def answer(self) -> frozenset[str] | None:
        """What two votes must share to agree. A maybe answers None."""
        return None if self.labels is None else frozenset(self.labels)


def new_uid() -> str:
    return secrets.token_hex(12)

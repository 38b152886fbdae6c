"""A project's state as the arrays that the stopping rule and the accuracy estimate work on."""

import time
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from highlit.learn.lots import draw_lots
from highlit.learn.protocol import Floats, Rows
from highlit.learn.stopping import Review
from highlit.project import voting
from highlit.project.answers import Stage
from highlit.project.database import Database
from highlit.project.pile import Pile
from highlit.project.setup import Setup
from highlit.project.view import INCLUDED, LABELLED, PENDING, SKIPPED, UNREAD, View


def lots(setup: Setup, pile: Pile) -> Floats:
    return _lots(setup.stored.get("lots", 0), tuple(pile.shelf.spans))


@lru_cache(maxsize=4)
def _lots(seed: int, spans: tuple[range, ...]) -> Floats:
    return draw_lots(seed, np.concatenate([np.arange(span.start, span.stop) for span in (range(0), *spans)]))


def review(setup: Setup, pile: Pile, view: View, reader: str | None) -> Review:
    codes = np.frombuffer(view.codes, np.uint8)
    pending = (codes == PENDING) | (codes == SKIPPED)
    return Review(
        lots=lots(setup, pile),
        unread=(codes == UNREAD) | pending,
        irrelevant=codes == LABELLED,
        relevant=codes == INCLUDED,
        reached=np.frombuffer(pile.reached(reader), np.int64),
        pending=pending,
    )


def taken(db: Database, pile: Pile, stage: Stage, reviewer: str) -> set[int]:
    """Works for which other reviewers hold every vote that is left. Call it inside a view."""
    query = "SELECT row FROM offers INDEXED BY offers_by_time WHERE until > ? AND stage = ? AND reviewer != ?"
    held = Counter(pile.work(row) for (row,) in db.all(query, time.time(), stage, reviewer))
    if pile.votes == 1:
        return set(held)
    return {work for work, n in held.items() if n + len(voting.voters(pile.live(work, stage))) >= pile.votes}


def candidates(pile: Pile, view: View, reviewer: str, barred: Iterable[int]) -> Rows:
    """The positions that a reviewer may be offered."""
    free = np.frombuffer(view.codes, np.uint8) == UNREAD
    for work in view.skipped:
        free[pile.shelf.position(work)] = all(line.reviewer != reviewer for line in view.outcomes[work].basis)
    free[[pile.shelf.position(work) for work in barred]] = False
    return np.flatnonzero(free)


def waiting(pile: Pile, shared: View, among: Rows) -> Rows:
    """Those of the positions that have some of their votes."""
    works = [work for work, outcome in shared.outcomes.items() if outcome.state == "waiting"]
    return np.intersect1d(among, np.array([pile.shelf.position(work) for work in works], np.intp))

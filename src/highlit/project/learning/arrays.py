"""A project's state as arrays with a cell for each position, as the stopping rule and searches need it."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from highlit.learn.lots import draw_lots
from highlit.learn.protocol import Floats, Rows
from highlit.learn.stopping import Review, Target
from highlit.project.stored.pile import Pile
from highlit.project.stored.view import INCLUDED, LABELLED, PENDING, SKIPPED, UNREAD, View
from highlit.project.viewpoint import Viewpoint


def positions(pile: Pile, rows: Iterable[int]) -> Rows:
    """Leaves out the rows of imports that are not, or not yet, in the pile."""
    return np.array([pile.shelf.position(row) for row in rows if pile.shelf.holds(row)], np.intp)


def codes(view: View) -> NDArray[np.uint8]:
    return np.frombuffer(view.codes, np.uint8)


def lots(seen: Viewpoint) -> Floats:
    return _lots(seen.setup.stored.get("lots", 0), tuple(seen.pile.shelf.spans))


@lru_cache(maxsize=4)
def _lots(seed: int, spans: tuple[range, ...]) -> Floats:
    return draw_lots(seed, np.concatenate([np.arange(span.start, span.stop) for span in (range(0), *spans)]))


def target(seen: Viewpoint, recall: float | None = None, confidence: float | None = None) -> Target:
    settings = seen.setup.settings
    return Target(
        settings.recall if recall is None else recall,
        settings.confidence if confidence is None else confidence,
        seen.setup.stopping_edition,
    )


def review(seen: Viewpoint, view: View, reader: str | None) -> Review:
    code = codes(view)
    pending = (code == PENDING) | (code == SKIPPED)
    return Review(
        lots=lots(seen),
        unread=(code == UNREAD) | pending,
        irrelevant=code == LABELLED,
        relevant=code == INCLUDED,
        reached=np.frombuffer(seen.pile.reached(reader), np.int64),
        pending=pending,
    )

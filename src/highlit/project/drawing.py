"""A project's state as the arrays that the stopping rule and the accuracy estimate work on."""

from functools import lru_cache

import numpy as np

from highlit.learn.lots import draw_lots
from highlit.learn.protocol import Floats
from highlit.learn.stopping import Review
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

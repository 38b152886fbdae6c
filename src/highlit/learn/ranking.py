"""The best few of many."""

import numpy as np

from highlit.learn.protocol import Floats, Mask, Rows
from highlit.text.corpus import Corpus


def best(scores: Floats, count: int, ties: Floats | None = None) -> Rows:
    """Positions of the highest scores, in order. Of equal scores the lowest `ties`, or the first, wins."""
    count = min(count, len(scores))
    if not count:
        return np.zeros(0, int)
    top = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
    return top[np.lexsort((top if ties is None else ties[top], -scores[top]))[:count]]


def likely(probabilities: Floats) -> Mask:
    """The classes that are predicted where a document may have several."""
    return probabilities >= 0.5


def shuffled(corpus: Corpus, seed: int) -> Floats:
    """A fixed random number for each row, to break ties and draw samples by."""
    return corpus.feature(("shuffled", seed), lambda: np.random.default_rng([seed, 1]).random(len(corpus)))

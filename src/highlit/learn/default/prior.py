"""The screening model before any decision is learnt: what the pile, the phrases and the criteria suggest."""

import numpy as np

from highlit.learn.default.hints import subject
from highlit.learn.default.pile import Pile
from highlit.learn.protocol import Floats
from highlit.records import IRRELEVANT, RELEVANT

# Each moves a record's score by this much for one standard deviation of what it measures.
TYPICAL = 0.04  # a search is built around its question, so the records at its centre are the likeliest
PHRASES = 0.025
CRITERIA = 0.03
FADING = 20  # finds that halve TYPICAL and CRITERIA, as the relevant records that are left fit them less
# The number of highlights that counts half. One on a rejected record is often a slip: people mark what
# they were looking for. It must not outweigh the criteria.
HALF_TRUST = {RELEVANT: 1, IRRELEVANT: 3}


def prior(
    pile: Pile, phrases: dict[str, dict[str, float]], statements: list[str], found: int
) -> tuple[Floats, Floats]:
    """The weights of the n-grams, and those of the record's profile."""
    tfidf, fading = pile.features.tfidf, 1 + found / FADING
    typical, criteria = TYPICAL / fading, CRITERIA / fading
    weights, deep = np.zeros(len(tfidf.columns), np.float32), np.zeros_like(pile.sample_vectors[0])
    for label, sign in (RELEVANT, 1), (IRRELEVANT, -1):
        if own := phrases[label]:
            direction = np.sqrt(np.array(list(own.values()), np.float32) @ tfidf(list(own)))
            trust = 1 / (1 + (HALF_TRUST[label] / sum(own.values())) ** 2)
            weights += sign * trust * PHRASES / pile.spread(direction) * direction
    if statements:
        # Criteria describe a typical record too, so only what they add to that is counted.
        direction = tfidf([subject(statements)]).toarray()[0]
        weights += (scale := criteria / pile.spread(direction)) * direction
        typical -= scale * max(pile.overlap(pile.sample @ direction), 0)
        if (profile := pile.text_vector(statements)) is not None:
            scores = pile.sample_vectors @ profile
            deep += (scale := criteria / max(float(scores.std()), 1e-3)) * profile
            typical -= scale * max(pile.overlap(scores), 0)
    if statements or phrases[RELEVANT]:
        # Hints that point away from the centre show that this search is not built around its question.
        hinted = pile.sample @ weights
        typical *= float(np.clip(1 + 2 * pile.overlap(hinted) / max(float(hinted.std()), 1e-6), 0, 1))
    weights += np.float32(max(typical, 0) / pile.typical_spread) * pile.features.centre
    return weights, deep

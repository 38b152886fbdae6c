"""A rough count of the relevant records left. The verdict does not rest on it."""

import numpy as np

from highlit.learn.lots import Mask

LEAST_IRRELEVANT = 10
# The rate of finds falls ever faster, so the decline so far understates the decline to come.
STEEPER = 0.5
STEEPEST = 2.0


def estimate_left(relevant: Mask, irrelevant: Mask, passed: Mask, unread: int) -> float | None:
    """Extends the rate of finds as a power of the place in the order, over all that is unread.

    The masks follow the order in which records were reached. The rate comes from its last half, and the
    power from the fall since the quarter before.
    """
    if not unread:
        return 0.0
    end, unreached = len(relevant), unread - int(np.count_nonzero(passed))
    early, before, recent = (
        (relevant[part].sum() + 0.5) / (relevant[part].sum() + irrelevant[part].sum() + 1)
        for part in (slice(end // 2), slice(end // 4, end // 2), slice(end // 2, end))
    )
    # Until the rate has halved, or a third of the way, a good model cannot be told from a rich pile.
    if np.count_nonzero(irrelevant) < LEAST_IRRELEVANT or (early < 2 * recent and unreached > 2 * end):
        return None
    power = np.clip(np.log2(before / recent) + STEEPER, 0, STEEPEST)
    places = np.concatenate([np.flatnonzero(passed), end + np.arange(unreached)])
    middle = end / np.sqrt(2)
    return float(np.minimum(1, recent * (np.maximum(places, end / 2) / middle) ** -power).sum())

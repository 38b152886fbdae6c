"""A fixed random number for each record, so that random choices need no stored state."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from highlit.learn.protocol import Floats, Rows

Mask = NDArray[np.bool_]
Rank = Callable[[Rows, int], Rows]
"""The given number of best rows among the candidates, best first, as `Loop.choose` gives them."""

# Keeps the lots apart from other uses of the same seed, such as shuffling the pile.
_STREAM = 0x107


def draw_lots(seed: int, keys: Rows) -> Floats:
    """Independent uniform numbers in [0, 1), one for each key. A key is a record's permanent number.

    They come from the raw bit stream, which NumPy keeps the same across versions.
    """
    bits = np.random.PCG64([seed % 2**64, _STREAM]).random_raw(int(keys.max(initial=0)) + 1)
    return (bits[keys] >> np.uint64(11)) / 2.0**53

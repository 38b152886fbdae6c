"""A recall target, and the share of records that may stay unread under it."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from numbers import Real

import numpy as np

from highlit.errors import InputError
from highlit.learn import editions
from highlit.learn.protocol import Floats

# Allowing more misses than this would save almost nothing more, and the exact sum grows with its square.
MOST_MISSES = 200


@dataclass(frozen=True)
class Target:
    """Find at least `recall` of the relevant records, in at least `confidence` of all reviews."""

    recall: float = 0.95
    confidence: float = 0.95
    edition: int = editions.LATEST

    def __post_init__(self) -> None:
        if not (isinstance(self.recall, Real) and 0 < self.recall <= 1):
            raise InputError(f"The recall target must be above 0 and at most 1, not {self.recall!r}.")
        if not (isinstance(self.confidence, Real) and 0 < self.confidence < 1):
            raise InputError(f"The confidence must be between 0 and 1, not {self.confidence!r}.")
        if self.edition not in tuple(editions.STEPS):
            raise InputError(f"Edition {self.edition!r:.20} of the stopping rule needs a newer highlit.")

    def may_miss(self, found: int) -> int:
        """The most relevant records that can stay unread without missing the target."""
        # In floats, 57 / 0.95 is not 60.
        return int(found / Fraction(str(self.recall))) - found

    def spared_shares(self, found: int) -> Floats:
        """Entry j: the share that may stay unread among records with j finds after them. The last is 0."""
        misses = min(self.may_miss(found), MOST_MISSES)
        return _largest_shares(misses, 1 - float(self.confidence), self.edition)


def chance_of_more(misses: int, shares: Floats) -> float:
    """The chance that more than `misses` relevant records are spared, however they are ranked.

    Counting back from the last relevant record, each is spared with chance `shares[j]`, where j counts
    those not spared so far. The number spared is therefore a sum of independent geometric variables.
    """
    counts = np.arange(misses + 1)
    chances: Floats = np.ones(1)
    for share in shares:
        chances = np.convolve(chances, (1 - share) * share**counts)[: misses + 1]
    return 1 - float(chances.sum())


def _shares(odds: float, edition: int) -> Floats:
    """Shares whose odds fall in equal steps from `odds` to 0. Each grows with `odds`, as the proof needs.

    The size of the steps decides how much reading is saved, and has no bearing on safety.
    """
    steps = editions.STEPS[edition] * odds**2
    falling = odds * (1 - np.arange(steps) / steps)
    return np.append(falling / (1 + falling), 0)


@lru_cache(maxsize=1024)
def _largest_shares(misses: int, risk: float, edition: int) -> Floats:
    safe, unsafe = 0.0, 8.0
    for _ in range(20):
        odds = (safe + unsafe) / 2
        if chance_of_more(misses, _shares(odds, edition)) <= risk:
            safe = odds
        else:
            unsafe = odds
    return _shares(safe, edition)

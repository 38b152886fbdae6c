"""How accurate a classifier is, judged on documents drawn at random and predicted before they were read."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from highlit.errors import InputError
from highlit.learn.lots import Rank
from highlit.learn.protocol import Floats, Rows

CHECK_EVERY = 5
LEAST_CHECKS = 5
LEAST_WINDOW = 20
PLATEAU_CHECKS = 60
PLATEAU_GAIN = 0.05
CURVE_POINTS = 40


class Check(NamedTuple):
    """A drawn document: how many labels the model had seen, and whether its prediction was right."""

    trained_on: int
    correct: bool


@dataclass(frozen=True)
class Point:
    labels: int
    accuracy: float
    low: float
    high: float


@dataclass(frozen=True)
class Accuracy:
    """The share of undecided documents that the model gets right, from the latest `checks` random ones.

    `accuracy` is None while there are too few. `plateau` says that more labels have stopped helping.
    """

    accuracy: float | None
    low: float
    high: float
    confidence: float
    checks: int
    plateau: bool
    curve: tuple[Point, ...]
    summary: str


def offer(
    rank: Rank, candidates: Rows, count: int, *, lots: Floats, decided: int
) -> tuple[Rows, NDArray[np.bool_]]:
    """The rows to read next, and which of them were drawn at random: every fifth document is."""
    drawn = (decided + 1 + np.arange(min(count, len(candidates)))) % CHECK_EVERY == 0
    rows = np.empty(len(drawn), np.intp)
    if checks := int(drawn.sum()):
        lowest = np.argpartition(lots[candidates], checks - 1)[:checks]
        rows[drawn] = candidates[lowest[np.argsort(lots[candidates[lowest]])]]
        candidates = np.delete(candidates, lowest)
    if checks < len(rows):
        rows[~drawn] = rank(candidates, len(rows) - checks)
    return rows, drawn


def estimate(checks: Sequence[Check], confidence: float = 0.95) -> Accuracy:
    """Accuracy on the later half of the checks, as the earlier ones judged a model that knew much less."""
    if not 0 < confidence < 1:
        raise InputError(f"The confidence must be between 0 and 1, not {confidence!r}.")
    if len(checks) < LEAST_CHECKS:
        summary = (
            f"Too early to estimate accuracy: that takes {LEAST_CHECKS} random checks, and there are "
            f"{len(checks)}. One document in {CHECK_EVERY} is drawn at random."
        )
        return Accuracy(None, 0.0, 1.0, confidence, len(checks), False, (), summary)
    correct = np.array([check.correct for check in checks])
    ends = np.unique(np.linspace(len(checks), LEAST_CHECKS, CURVE_POINTS).astype(int))
    curve = tuple(_point(checks[end - 1].trained_on, _window(correct[:end]), confidence) for end in ends)
    now, used, plateau = curve[-1], len(_window(correct)), _has_levelled(correct)
    summary = (
        f"Accuracy is about {now.accuracy:.0%} ({100 * confidence:g}% interval {now.low:.0%} to "
        f"{now.high:.0%}), judged on the last {used:,} documents drawn at random."
    )
    if plateau:
        summary += " More labels have stopped helping much."
    return Accuracy(now.accuracy, now.low, now.high, confidence, used, plateau, curve, summary)


def _window(correct: NDArray[np.bool_]) -> NDArray[np.bool_]:
    return correct[-max(LEAST_WINDOW, len(correct) // 2) :]


def _point(labels: int, correct: NDArray[np.bool_], confidence: float) -> Point:
    share, count = float(correct.mean()), len(correct)
    z = NormalDist().inv_cdf((1 + confidence) / 2)
    low = _wilson(max(0, share - 0.5 / count), count, -z)
    high = _wilson(min(1, share + 0.5 / count), count, z)
    return Point(labels, share, low, high)


def _wilson(share: float, count: int, z: float) -> float:
    spread = z * float(np.sqrt(share * (1 - share) / count + (z / count) ** 2 / 4))
    return min(1.0, max(0.0, (share + z**2 / (2 * count) + spread) / (1 + z**2 / count)))


def _has_levelled(correct: NDArray[np.bool_]) -> bool:
    if len(correct) < PLATEAU_CHECKS:
        return False
    earlier, later = np.array_split(correct[len(correct) // 5 :], 2)
    error = np.sqrt(earlier.var() / len(earlier) + later.var() / len(later))
    return bool(later.mean() - earlier.mean() + 1.28 * error < PLATEAU_GAIN)

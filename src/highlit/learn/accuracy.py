"""How accurate a classifier is, judged on documents drawn at random and predicted before they were read."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from highlit.errors import InputError
from highlit.learn.lots import Mask, Rank
from highlit.learn.protocol import Floats, Rows

CHECK_EVERY = 5
LEAST_CHECKS = 5
LEAST_WINDOW = 10
PLATEAU_CHECKS = 40
PLATEAU_GAIN = 0.05
CURVE_POINTS = 40
# The later half of the checks met a model that was, on average, this many doublings of the labels behind.
LAG = 0.44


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


def offer(rank: Rank, candidates: Rows, count: int, *, lots: Floats, decided: int) -> tuple[Rows, Mask]:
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
    curve = tuple(_point(checks[end - 1].trained_on, correct[:end], confidence) for end in ends)
    now, used, plateau = curve[-1], len(_window(correct)), _has_levelled(correct, confidence)
    summary = (
        f"Accuracy is about {now.accuracy:.0%} ({100 * confidence:g}% interval {now.low:.0%} to "
        f"{now.high:.0%}), judged on the last {used:,} documents drawn at random."
    )
    if plateau:
        summary += f" More labels have stopped helping: doubling them gained under {PLATEAU_GAIN:.0%}."
    return Accuracy(now.accuracy, now.low, now.high, confidence, used, plateau, curve, summary)


def _window(correct: Mask) -> Mask:
    return correct[-max(LEAST_WINDOW, len(correct) // 2) :]


def _point(labels: int, correct: Mask, confidence: float) -> Point:
    """Wilson's interval with continuity correction. Its top allows for what was learnt since the checks."""
    share, count = float(_window(correct).mean()), len(_window(correct))
    z = NormalDist().inv_cdf((1 + confidence) / 2)
    low = _wilson(share - 0.5 / count, count, -z) if share > 0 else 0.0
    high = _wilson(share + 0.5 / count, count, z) if share < 1 else 1.0
    return Point(labels, share, low, min(1.0, high + LAG * max(0, _gain(correct)[0])))


def _wilson(share: float, count: int, z: float) -> float:
    spread = z * float(np.sqrt(share * (1 - share) / count + (z / count) ** 2 / 4))
    return (share + z**2 / (2 * count) + spread) / (1 + z**2 / count)


def _gain(correct: Mask) -> tuple[float, float]:
    """What doubling the labels gained, and its standard error: the halves centre on 40% and 80% of them."""
    earlier, later = np.array_split(correct[len(correct) // 5 :], 2)
    error = np.sqrt(earlier.var() / len(earlier) + later.var() / len(later))
    return float(later.mean() - earlier.mean()), float(error)


def _has_levelled(correct: Mask, confidence: float) -> bool:
    gain, error = _gain(correct)
    return len(correct) >= PLATEAU_CHECKS and gain + NormalDist().inv_cdf(confidence) * error < PLATEAU_GAIN

"""Invented reviews that are hard to stop safely. Run this file for the table in docs/stopping.md."""

import sys
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.stats import hypergeom

from highlit.learn.lots import draw_lots
from highlit.learn.stopping import Review, Target

TARGET = Target()


class Screening:
    """A review in progress, ranked by fixed scores."""

    def __init__(self, truth, scores, lots):
        self.truth, self.scores, self.lots = truth, scores, lots
        self.unread = np.ones(len(truth), bool)
        self.reached = np.zeros(0, int)

    def review(self, pending=None):
        read = ~self.unread
        return Review(
            self.lots, self.unread.copy(), read & ~self.truth, read & self.truth, self.reached, pending
        )

    def rank(self, candidates, count):
        return candidates[np.argsort(-self.scores[candidates], kind="stable")[:count]]

    def next(self, count, target=TARGET):
        rows, reached = self.review().offer(self.rank, np.flatnonzero(self.unread), count, target)
        self.reached = np.concatenate([self.reached, reached])
        return rows

    def step(self, count, target=TARGET):
        self.unread[self.next(count, target)] = False

    def finish(self, count, target=TARGET):
        while self.review().needed(target).any():
            self.step(count, target)
        return self

    @property
    def recall(self):
        return 1 - self.unread[self.truth].mean()


class Spiteful(Screening):
    """The model knows the labels, and sinks each relevant record that it sees passed over."""

    def step(self, count, target=TARGET):
        super().step(count, target)
        self.scores[self.reached[(self.truth & self.unread)[self.reached]]] = -np.inf


class Meddling(Screening):
    """The reviewer also reads records of their own choice, and takes decisions back."""

    @cached_property
    def rng(self):
        return np.random.default_rng(self.scores.argsort()[:8])

    def step(self, count, target=TARGET):
        super().step(count, target)
        rng = self.rng
        self.unread[rng.integers(len(self.truth), size=2)] = False
        if rng.random() < 0.3:
            self.unread[rng.choice(self.reached)] = True


@dataclass(frozen=True)
class Case:
    """`easy` relevant records rank first; `hidden` ones rank at random, or last if `sunk`."""

    easy: int
    hidden: int
    sunk: bool = False
    kind: type = Screening
    imported: bool = False

    def start(self, size, seed):
        rng, relevant = np.random.default_rng(seed), self.easy + self.hidden
        scores = rng.random(size)
        scores[: self.easy] += 1
        scores[self.easy : relevant] -= self.sunk
        screening = self.kind(np.arange(size) < relevant, scores, draw_lots(seed, np.arange(size)))
        if self.imported:
            screening.unread[: self.easy] = screening.unread[size // 2 :] = False
        return screening


# At 60 relevant, say, whole numbers leave any rule some slack. These counts leave none.
CASES = {
    "Perfect model, 70 relevant": Case(70, 0),
    "Useless model, 70 relevant": Case(0, 70),
    "Very few: 3 relevant, 1 ranked at random": Case(2, 1),
    "Hidden cluster: 7 of 70 ranked at random": Case(63, 7),
    "Hidden cluster: 4 of 61 ranked last": Case(57, 4, sunk=True),
    "Hidden cluster: 9 of 109 ranked last": Case(100, 9, sunk=True),
    "A model that hides what was passed over": Case(54, 16, kind=Spiteful),
    "Half imported, with 4 of 61 not among them": Case(57, 4, sunk=True, imported=True),
    "Own choices and undo, 4 of 61 ranked last": Case(57, 4, sunk=True, kind=Meddling),
}


def play(case, size, runs, batch):
    """The share of runs that miss the target, and the mean share of reading saved."""
    ends = (case.start(size, seed).finish(batch) for seed in range(runs))
    return np.mean([(end.recall < 0.95, end.unread.mean()) for end in ends], axis=0)


def play_ranked(case, size, runs):
    """The share of misses for the hypergeometric test, which takes ranked reading as a random sample.

    It stops once, over the stretch since one of the last 20 finds, a recall under 95% has p < 0.05. It is
    asked just before each find, which gives the same misses as asking after every record.
    """
    misses = 0
    for seed in range(runs):
        screening = case.start(size, seed)
        finds = np.flatnonzero(screening.truth[np.lexsort((-screening.scores, screening.unread))])
        found, start = np.tril_indices(int(np.ceil(0.95 * len(finds))))
        found, start = found[start > found - 20], start[start > found - 20]
        begun = np.where(start, finds[start - 1] + 1, 0)
        p = hypergeom.cdf(found - start, size - begun, found - start + found // 19 + 1, finds[found] - begun)
        misses += (p < 0.05).any()
    return misses / runs


if __name__ == "__main__":
    count = int(sys.argv[1])
    for name, case in CASES.items():
        figures = (*play(case, 2000, count, batch=40), play_ranked(case, 2000, count))
        print(f"| {name} |", " | ".join(f"{figure:.1%}" for figure in figures), "|", flush=True)

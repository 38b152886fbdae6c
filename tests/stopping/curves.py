"""Invented learning curves. Run this file for the table in docs/accuracy.md."""

import sys

import numpy as np

from highlit.learn.accuracy import Check, estimate

CURVES = {
    "flat": lambda labels: 0.85 + 0 * labels,
    "nearly perfect": lambda labels: 0.99 + 0 * labels,
    "quick": lambda labels: 0.92 - 0.42 * (1 + labels / 10) ** -0.6,
    "steep": lambda labels: 0.9 * labels / (labels + 200),
}


def estimates(curve, labels, runs=150):
    rng, seen = np.random.default_rng(labels), np.arange(4, labels, 5)
    outcomes = rng.random((runs, len(seen))) < CURVES[curve](seen)
    return [estimate(list(map(Check, seen.tolist(), own.tolist()))) for own in outcomes]


if __name__ == "__main__":
    for name, curve in CURVES.items():
        cells = []
        for labels in (100, 300, 1000):
            results = estimates(name, labels, int(sys.argv[1]))
            covered = np.mean([one.low <= curve(labels) <= one.high for one in results])
            width, plateau = np.mean([(one.high - one.low, one.plateau) for one in results], axis=0)
            cells.append(f"{covered:.0%} / {100 * width:.0f} / {plateau:.0%}")
        print(f"| {name} | {curve(100):.0%} to {curve(1000):.0%} |", " | ".join(cells), "|")

"""The clock and the scripted reviewer that highlit's probes and the peers' share. Standard library only."""

import json
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from statistics import median
from typing import Any, Protocol

Timings = dict[str, float]
Row = dict[str, str]
WARM_UP, STEPS = 200, 30
FIRST, STEP = "first offer", "step"


class Screener(Protocol):
    def next(self, count: int) -> list[str]: ...
    def label(self, id: str, label: str) -> None: ...


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return median(times)


def read(pile: str) -> list[Row]:
    with Path(pile).open(encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def oracle(truth: str) -> Callable[[str], str]:
    labels = json.loads(Path(truth).read_bytes())
    return lambda id: labels[int(id) % len(labels)]


def screen(start: Callable[[], Screener], truth: str, decisions: int = WARM_UP) -> Timings:
    """The time to the first offer, and the median time to learn a decision and offer the next record."""
    label_of, started = oracle(truth), time.perf_counter()
    screener = start()
    for id in "01":
        screener.label(id, label_of(id))
    offered = screener.next(decisions)
    first = time.perf_counter() - started
    for id in offered:
        screener.label(id, label_of(id))
    return {FIRST: first, STEP: steps(screener, label_of)}


def steps(screener: Screener, label_of: Callable[[str], str]) -> float:
    offered = screener.next(1)

    def step() -> None:
        screener.label(offered[0], label_of(offered[0]))
        offered[:] = screener.next(1)

    return seconds(step, STEPS)


def main(functions: Mapping[str, Any]) -> None:
    name, *arguments = sys.argv[1:]
    print("\n" + json.dumps(functions[name](*arguments)))

"""An experiment as data, and running it so that it can be resumed."""

import hashlib
import json
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from highlit.disk import replacing
from highlit.learn.methods import METHODS
from highlit.records import RELEVANT, Record
from highlit.simulate import Job, Pile, Protocol, Setup, Split, replay
from highlit.simulate.classifying import Watch
from highlit.simulate.job import Scores

Curve = list[Scores]
Notes = Callable[[Mapping[str, list[Curve]]], list[str]]


@dataclass(frozen=True)
class Scale:
    """`full` is the papers' protocol. Otherwise pools, budgets, repeats and schedules are cut."""

    full: bool = False

    @property
    def name(self) -> str:
        return "full" if self.full else "cut"

    def pick(self, cut: Any, full: Any) -> Any:
        return full if self.full else cut

    def setup(
        self, name: str, method: str, query: str = "auto", highlights: str = "auto", **options: Any
    ) -> Setup:
        quick = {"schedule": "quick"} if METHODS[method].extra and not self.full else {}
        return Setup(method, query, highlights, quick | options, name)


@dataclass(frozen=True)
class Arm:
    """One line of a figure. With several `protocols`, each adds its points, as for fits at chosen sizes."""

    setup: Setup
    protocols: Sequence[Protocol]
    watch: Watch | None = None


@dataclass(frozen=True, eq=False)
class Source:
    """A pile, loaded when it is first needed, and how a seed splits it. `name` must change if either does."""

    name: str
    records: Callable[[], Sequence[Record]]
    split: Callable[[Pile, Protocol, int], Split]

    @cached_property
    def pile(self) -> Pile:
        return Pile(self.records())


@dataclass(frozen=True)
class Study:
    """`experiments` are the numbers that it serves, such as "E1". `notes` adds lines under its table."""

    experiments: tuple[str, ...]
    title: str
    source: Source
    arms: Sequence[Arm]
    measure: str
    repeats: int
    notes: Notes | None = None


@dataclass(frozen=True)
class Store:
    """One small file a run, named by all that decides it. Studies that share a run share its file."""

    folder: Path

    def curves(self, study: Study) -> dict[str, list[Curve]]:
        """Each arm's curve for the seeds that all arms have finished, so that they stay paired."""
        found: dict[str, list[Curve]] = {arm.setup.title: [] for arm in study.arms}
        seed = 0
        while not self.missing(study, seed):
            for arm in study.arms:
                parts = (self._path(study, arm, protocol, seed).read_bytes() for protocol in arm.protocols)
                found[arm.setup.title].append([point for part in parts for point in json.loads(part)])
            seed += 1
        return found

    def missing(self, study: Study, seed: int) -> list[tuple[Arm, Protocol]]:
        pairs = ((arm, protocol) for arm in study.arms for protocol in arm.protocols)
        return [pair for pair in pairs if not self._path(study, *pair, seed).exists()]

    def run(self, study: Study, arm: Arm, protocol: Protocol, seed: int) -> None:
        pile, started = study.source.pile, time.process_time()
        split = study.source.split(pile, protocol, seed)
        run = replay(Job(pile, arm.setup, protocol, seed, split), arm.watch)
        curve = _recalls(run.found, pile, protocol) if pile.task == "screen" else run.curve
        curve[-1]["cpu_seconds"] = time.process_time() - started
        path = self._path(study, arm, protocol, seed)
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file:
            file.write(json.dumps(curve).encode())

    def _path(self, study: Study, arm: Arm, protocol: Protocol, seed: int) -> Path:
        setup = replace(arm.setup, name="")
        conditions = protocol.start, protocol.batch, protocol.budget, protocol.criteria, (*protocol.keywords,)
        key = repr((setup.title, setup.highlighted, conditions, arm.watch is not None))
        digest = hashlib.sha256(key.encode()).hexdigest()[:12]
        return self.folder / "runs" / study.source.name / f"{setup.method}-{digest}-{seed}.json"


def _recalls(found: list[int], pile: Pile, protocol: Protocol) -> Curve:
    read = range(10, (protocol.budget or 0) + 1, 10)
    return [{"documents": n, "recall": sum(at <= n for at in found) / pile.sizes[RELEVANT]} for n in read]

"""Replay a labelled file through the loop that the app uses."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from highlit.errors import InputError, whole
from highlit.learn import methods
from highlit.records import Progress, Record, Task
from highlit.simulate.classifying import Watch, classify
from highlit.simulate.job import Job, Protocol, Run, Setup, Split
from highlit.simulate.pile import Pile
from highlit.simulate.report import Report
from highlit.simulate.screening import screen
from highlit.simulate.split import draw_split

__all__ = ["Job", "Pile", "Protocol", "Report", "Run", "Setup", "Split", "replay", "simulate"]


def simulate(
    records: Iterable[Record],
    setups: Sequence[Setup] = (Setup(),),
    *,
    task: Task | None = None,
    seeds: int | Iterable[int] = 3,
    mapper: Callable[[Callable[[Job], Run], list[Job]], Iterable[Run]] = map,
    progress: Progress | None = None,
    **protocol: Any,
) -> Report:
    """Run every setup with every seed. Other keywords are those of `Protocol`.

    Runs are independent, so `mapper` may spread them over processes or machines, keeping their order.
    """
    conditions, seeds = Protocol(**protocol), _seeds(seeds)
    if not (isinstance(setups, Sequence) and all(isinstance(setup, Setup) for setup in setups)):
        raise InputError(f"setups must be a list, such as [Setup('nb-em')], not {setups!r:.60}.")
    if not setups or len({setup.title for setup in setups}) < len(setups):
        raise InputError("Give at least one setup, and none twice.")
    for setup in setups:  # a bad option is refused now, and not after the setups before it have run
        methods.make(setup.method, 0, setup.options)
    pile = Pile(records, task)
    jobs = [Job(pile, setup, conditions, seed) for seed in seeds for setup in setups]
    runs: list[Run] = []
    if progress:
        progress(0, len(jobs))
    for run in mapper(replay, jobs):
        runs.append(run)
        if progress:
            progress(len(runs), len(jobs))
    return Report(pile.task, len(pile), runs)


def replay(job: Job, watch: Watch | None = None) -> Run:
    """One run. `watch` adds figures to each point of a learning curve."""
    own = job.split or draw_split(job.pile, job.protocol, job.seed)
    return screen(job, own) if job.pile.task == "screen" else classify(job, own, watch)


def _seeds(given: int | Iterable[int]) -> list[int]:
    if not isinstance(given, Iterable):
        return list(range(whole(given, "number of seeds", 1)))
    seeds = [whole(seed, "seed") for seed in given]
    if not seeds or len(set(seeds)) < len(seeds):
        raise InputError("Give at least one seed, and none twice.")
    return seeds

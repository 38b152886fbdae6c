"""Simulations spread over workers, with each finished run kept."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from functools import partial
from hashlib import sha256
from typing import Any

from highlit import simulate as replays
from highlit.batch.cluster import workers
from highlit.batch.folder import Folder
from highlit.batch.inputs import Input, Location
from highlit.simulate import Job, Report, Run, Setup
from highlit.text.corpus import Mapper


def simulate(
    source: Location,
    setups: Sequence[Setup] = (Setup(),),
    *,
    reading: Mapping[str, Any] | None = None,
    target: Location | None = None,
    scheduler: str | None = None,
    **options: Any,
) -> Report:
    """`highlit.simulate.simulate` on a file or on partitions.

    With a `target` folder, each run is written there as JSON Lines when it ends, and is never run again.
    """
    pieces = Input(source, {"task": options.get("task"), **(reading or {})})
    with workers(scheduler) as mapper:
        if target is not None:
            pieces.keep_apart_from(target)
            mapper = partial(_resuming, mapper, target, pieces.digest())
        return replays.simulate(pieces.records(), setups, mapper=mapper, **options)


def _resuming(
    mapper: Mapper, target: Location, digest: str, replay: Callable[[Job], Run], jobs: Iterable[Job]
) -> Iterator[Run]:
    named = {_name(job): job for job in jobs}
    folder = Folder.claim(target, {"input": digest})
    present = folder.names()
    fresh = iter(
        mapper(partial(_keep, replay, folder), (job for name, job in named.items() if name not in present))
    )
    for name in named:
        yield Run(**json.loads(folder.read(name))) if name in present else next(fresh)
    folder.finish()


def _keep(replay: Callable[[Job], Run], folder: Folder, job: Job) -> Run:
    run = replay(job)
    folder.write(_name(job), json.dumps(asdict(run)) + "\n")
    return run


def _name(job: Job) -> str:
    """The same for the same conditions, so a later job with more seeds or methods reuses the runs."""
    conditions = ascii((job.pile.task, job.setup, job.protocol))
    return f"run-{sha256(conditions.encode()).hexdigest()[:16]}-{job.seed}.jsonl"

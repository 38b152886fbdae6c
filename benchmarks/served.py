"""Timings over HTTP, against `highlit serve` on loopback."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import httpx

from benchmarks import processes, timing
from benchmarks.bench import HIGHLIT, Bench
from benchmarks.table import Cost


class Reader:
    """The requests that the reading page makes."""

    def __init__(self, client: httpx.Client) -> None:
        self.client = client

    def get(self, route: str, **query: object) -> list[dict]:
        return self.client.get(route, params=query).raise_for_status().json()

    def next(self, count: int) -> list[str]:
        return [sheet["document"]["id"] for sheet in self.get("next", count=count)]

    def label(self, id: str, label: str) -> None:
        self.client.post("decisions", json={"id": id, "labels": [label]}).raise_for_status()


def requests(bench: Bench, project: Path) -> Iterator[tuple[str, Cost]]:
    with processes.running(
        [*HIGHLIT, "serve", project, "--port", 0, "--no-browser"], bench.folder, bench.env
    ) as server:
        origin = re.search(r"http://[\d.:]+", server.stdout.readline())[0]
        with httpx.Client(
            base_url=f"{origin}/api/projects/{project.stem}/", timeout=None, trust_env=False
        ) as client:
            reader = Reader(client)
            timings = {
                "first document after start": timing.seconds(partial(reader.next, 1)),
                "step, with evidence": timing.steps(reader, timing.oracle(str(bench.truth))),
                "status": timing.seconds(partial(reader.get, "status"), 5),
                "search": timing.seconds(partial(reader.get, "documents", text="results"), 5),
            }
    return ((work, Cost(seconds, server.peak)) for work, seconds in timings.items())

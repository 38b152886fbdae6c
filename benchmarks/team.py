"""Signed-in reviewers decide at once over HTTP: nothing may be lost or doubled, and answers must be quick."""

import argparse
import os
import random
import re
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import numpy as np

import highlit
from benchmarks import data, processes
from benchmarks.bench import HIGHLIT
from highlit.web.server import listen

RESEND_EVERY = 10


@dataclass
class Reviewer:
    name: str
    client: httpx.Client
    acknowledged: list[tuple[str, str, str]] = field(default_factory=list)
    stored: list[float] = field(default_factory=list)
    stepped: list[float] = field(default_factory=list)

    def work(self, labels: list[str], decisions: int, pause: float) -> None:
        """The reading page's requests. Now and then a decision is sent again, as after a lost answer."""
        rng, sheets = random.Random(self.name), self.get("next?count=2")
        while sheets and len(self.acknowledged) < decisions:
            time.sleep(rng.uniform(0, 2 * pause))
            id = sheets[0]["document"]["id"]
            label = labels[int(id) % len(labels)]
            body = {"id": id, "labels": [label], "expect": "undecided", "token": f"{rng.random()}"}
            started = time.perf_counter()
            self.client.post("decisions", json=body).raise_for_status()
            self.stored.append(time.perf_counter() - started)
            self.acknowledged.append((self.name, id, label))
            sheets = self.get("next?count=2") if len(self.acknowledged) < decisions else []
            self.stepped.append(time.perf_counter() - started)
            self.get("status")
            if len(self.acknowledged) % RESEND_EVERY == 0:
                self.client.post("decisions", json=body).raise_for_status()

    def get(self, route: str) -> list[dict]:
        return self.client.get(route).raise_for_status().json()


def sign_in(link: str) -> httpx.Client:
    origin, _, invitation = link.partition("/join#")
    client = httpx.Client(base_url=f"{origin}/api/projects/review/", timeout=None, trust_env=False)
    client.headers["X-CSRFToken"] = client.get(f"{origin}/api/session").json()["csrf"]
    client.post(f"{origin}/api/session", json={"invitation": invitation}).raise_for_status()
    return client


def run_team(path: Path, labels: list[str], args: argparse.Namespace) -> list[Reviewer]:
    with listen("127.0.0.1", 0) as free:
        port = free.getsockname()[1]
    command = [
        *HIGHLIT,
        "serve",
        path,
        "--port",
        port,
        "--public-url",
        f"http://127.0.0.1:{port}",
        "--no-browser",
    ]
    with processes.running(command, path.parent, os.environ | {"XDG_STATE_HOME": str(path.parent)}) as server:
        owner = sign_in(next(filter(None, map(partial(re.search, r"\S+#\S+"), server.stdout)))[0])
        names = [f"reviewer {number}" for number in range(args.reviewers)]
        team = [
            Reviewer(name, sign_in(owner.post("invitations", json={"name": name}).json()["link"]))
            for name in names
        ]
        work = partial(Reviewer.work, labels=labels, decisions=args.decisions // len(team), pause=args.pause)
        with ThreadPoolExecutor(len(team)) as threads:
            list(threads.map(work, team))
        server.kill()  # what was acknowledged must be on disk without a tidy stop
    return team


def report(path: Path, team: list[Reviewer], votes: int) -> bool:
    with highlit.Project.open(path) as project:
        logged = Counter((entry.reviewer, entry.id, *entry.labels) for entry in project.log(unblind=True))
    sent = Counter(decision for reviewer in team for decision in reviewer.acknowledged)
    lost, doubled = (sent - logged).total(), (logged - sent).total()
    shared = sum(count > votes for count in Counter(id for _, id, _ in logged.elements()).values())
    print(
        f"{len(team)} reviewers, {sent.total():,} decisions: {lost} lost, {doubled} doubled, "
        f"{shared} records with too many votes"
    )
    for title, part in [("decision answered", "stored"), ("decision and next document", "stepped")]:
        median, high = np.percentile([1000 * lap for one in team for lap in getattr(one, part)], [50, 95])
        print(f"{title}: median {median:.0f} ms, 95% {high:.0f} ms")
    return not (lost or doubled or shared)


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.team", description=__doc__)
    parser.add_argument("file", type=Path, help="a review with a decision on every record")
    parser.add_argument("--reviewers", type=int, default=20)
    parser.add_argument("--decisions", type=int, default=10_000)
    parser.add_argument("--size", type=int, default=12_000, help="records (default 12,000)")
    parser.add_argument("--votes", type=int, default=1, help="above 1, voting is blind")
    parser.add_argument("--pause", type=float, default=0, help="mean seconds on each record (default 0)")
    args = parser.parse_args()
    rows = data.read(args.file)
    with TemporaryDirectory(prefix="highlit-team-") as folder:
        path = Path(folder, "review.highlit")
        with highlit.Project.create(path, task="screen", votes=args.votes, encoder="none") as project:
            project.add(data.grow(rows, args.size), deduplicate=False)
        team = run_team(path, [row["label"] for row in rows], args)
        raise SystemExit(0 if report(path, team, args.votes) else 1)


if __name__ == "__main__":
    main()

"""What the cases share: inputs that are made once, and ways to run highlit and its peers."""

import json
import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from benchmarks import data, processes
from benchmarks.table import Cost

HIGHLIT = [sys.executable, "-m", "highlit"]


@dataclass(frozen=True)
class Sizes:
    sample: int = 300
    small: int = 10_000
    large: int = 100_000
    huge: int = 1_000_000


class Bench:
    def __init__(self, file: Path, folder: Path, sizes: Sizes, peers: str | None) -> None:
        self.folder, self.sizes, self.peers = (
            folder,
            sizes,
            peers and Path(shutil.which(peers) or peers).absolute(),
        )
        self.rows = data.read(file)
        self.truth = folder / "truth.json"
        self.truth.write_text(json.dumps([row["label"] for row in self.rows]))
        self._users_env = os.environ | {"PYTHONPATH": str(Path(__file__).resolve().parents[1])}
        # An empty cache, so that nothing was computed before the clock started.
        self.env = self._users_env | {"HIGHLIT_CACHE": str(folder / "cache")}
        self._imports: dict[int, Cost] = {}
        self._screenings: dict[int, dict[str, Cost]] = {}

    def pile(self, size: int) -> Path:
        """Undecided records, as JSON Lines."""
        path = self.folder / f"pile-{size}.jsonl"
        if not path.exists():
            data.write(data.grow(self.rows, size), path)
        return path

    def new_project(self, name: str, *options: object) -> Path:
        path = self.folder / f"{name}.highlit"
        self.command("init", path, "--screen", *options)
        return path

    def imported(self, size: int) -> Cost:
        """The cost of making the project of this size, with its duplicates merged."""
        if size not in self._imports:
            path = self.new_project(str(size), "--encoder", "none")
            self._imports[size] = self.command("import", path, self.pile(size))
        return self._imports[size]

    def screened(self, size: int) -> dict[str, Cost]:
        """The costs of making the first decisions in that project."""
        if size not in self._screenings:
            self.imported(size)
            self._screenings[size] = self.probe("screen_project", self.folder / f"{size}.highlit", self.truth)
        return self._screenings[size]

    def project(self, size: int) -> Path:
        """A project under way."""
        self.screened(size)
        return self.folder / f"{size}.highlit"

    def run(self, *command: object) -> tuple[Cost, str]:
        return processes.run(list(command), self.folder, self.env)

    def command(self, *arguments: object, repeats: int = 1) -> Cost:
        costs = [self.run(*HIGHLIT, *arguments)[0] for _ in range(repeats)]
        return Cost(median(cost.seconds for cost in costs), max(cost.memory for cost in costs))

    def probe(self, function: str, *arguments: object, cache: str | None = "cache") -> dict[str, Cost]:
        """The timings of a function of probes.py, with the cache of that name or else the user's own."""
        command = [sys.executable, "-m", "benchmarks.probes", function, *arguments]
        env = self._users_env | ({"HIGHLIT_CACHE": str(self.folder / cache)} if cache else {})
        return _costs(*processes.run(command, self.folder, env), "highlit")

    def peer(self, name: str, function: str, *arguments: object) -> dict[str, Cost]:
        """The timings of a function of peers.py; none if no Python with the peers was named."""
        if self.peers is None:
            return {}
        return _costs(*self.run(self.peers, "-m", "benchmarks.peers", function, *arguments), name)


def _costs(whole: Cost, output: str, by: str) -> dict[str, Cost]:
    timings = json.loads(output.splitlines()[-1])
    return {work: Cost(seconds, whole.memory, by) for work, seconds in timings.items()}

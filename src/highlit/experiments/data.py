"""The folder of public data sets. docs/papers.md gives its layout and sources."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from highlit.formats import read
from highlit.learn.protocol import Rows
from highlit.records import Record
from highlit.simulate import Pile


@dataclass(frozen=True)
class Data:
    folder: Path

    def records(self, name: str) -> list[Record]:
        return _read(self.folder / f"{name}.jsonl.gz")

    def relabelled(self, name: str, label: Callable[[str], str | None]) -> list[Record]:
        """The records that `label` gives a class, under that class."""
        pairs = ((record, label((record.labels or ("",))[0])) for record in self.records(name))
        return [replace(record, labels=(new,)) for record, new in pairs if new]


def sample(records: Sequence[Record], size: int | None) -> list[Record]:
    """The same random ones on every run."""
    return [records[row] for row in np.random.default_rng(0).permutation(len(records))[:size]]


def each_class(pile: Pile, rows: Iterable[int], count: int, seed: int) -> Rows:
    shuffled = np.random.default_rng(seed).permutation(list(rows))
    own = [[row for row in shuffled if pile.labels[row] == (label,)][:count] for label in pile.classes]
    return np.concatenate(own).astype(int)


@lru_cache(maxsize=2)
def _read(path: Path) -> list[Record]:
    return list(read(path))

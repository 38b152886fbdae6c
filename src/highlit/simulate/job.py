"""What one run is given, and what it gives back. All of it can travel to another process."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from numbers import Real
from typing import Any, Self

import numpy as np

from highlit.errors import InputError, one_of, whole
from highlit.learn import query
from highlit.learn.methods import option_names, plain_options
from highlit.learn.protocol import Rows
from highlit.learn.stopping import Target
from highlit.records import Keyword
from highlit.simulate.pile import Pile

Names = Sequence[str]
Scores = dict[str, float | None]
HIGHLIGHTS = {
    "auto": "the file's highlights if it has any",
    "file": "the file's highlights",
    "expert": "a simulated expert",
    "none": "labels only",
}


@dataclass(frozen=True)
class Setup:
    """One of the things compared. With `highlighted`, only that many first documents get highlights."""

    method: str = "default"
    query: str = "auto"
    highlights: str = "auto"
    options: Mapping[str, Any] = field(default_factory=dict)
    name: str = ""
    highlighted: int | None = None

    def __post_init__(self) -> None:
        query.check(self.query, self.method)
        one_of(HIGHLIGHTS, self.highlights, "source of highlights")
        whole(self.highlighted or 0, "number of highlighted documents")
        object.__setattr__(self, "options", plain_options(self.options))

    @classmethod
    def grid(
        cls, methods: Names, queries: Names, highlights: Names, options: Mapping[str, Any]
    ) -> list[Self]:
        """Every combination. An option goes to the methods that take it, or to all, to be refused."""
        taken = {method: option_names(method) if options else [] for method in methods}
        known = {name for names in taken.values() for name in names}

        def own(method: str) -> dict[str, Any]:
            return {name: one for name, one in options.items() if name in taken[method] or name not in known}

        return [cls(*choice, own(choice[0])) for choice in product(methods, queries, highlights)]

    @property
    def title(self) -> str:
        parts = [self.method, *(f"{name}={value}" for name, value in self.options.items())]
        parts += [self.query] * (self.query != "auto")
        parts += [HIGHLIGHTS[self.highlights]] * (self.highlights != "auto")
        parts += [f"highlights on the first {self.highlighted}"] * (self.highlighted is not None)
        return self.name or ", ".join(parts)


@dataclass(frozen=True)
class Protocol:
    """The conditions that all setups share. docs/simulate.md lists them, with what None stands for."""

    batch: int | None = None
    budget: int | None = None
    start: int = 1
    test_share: float = 0.25
    highlight_effort: float = 2.0
    positive: str | None = None
    criteria: str = ""
    keywords: Sequence[Keyword] = ()
    descriptions: Mapping[str, str] = field(default_factory=dict)
    encoder: str = "auto"
    checks: bool = False
    stop: bool = False
    recall: float = Target.recall
    confidence: float = Target.confidence

    def __post_init__(self) -> None:
        for name, count in ("batch", self.batch), ("budget", self.budget):
            if count is not None:
                whole(count, name, 1)
        whole(self.start, "start")
        Target(self.recall, self.confidence)
        if not (isinstance(self.test_share, Real) and 0 < self.test_share < 1):
            raise InputError(f"The test share must be between 0 and 1, not {self.test_share!r}.")
        if not (isinstance(self.highlight_effort, Real) and 0 < self.highlight_effort < float("inf")):
            raise InputError(f"The effort of highlighting must be above 0, not {self.highlight_effort!r}.")
        if not all(isinstance(keyword, Keyword) for keyword in self.keywords):
            raise InputError("keywords must be a list of highlit.records.Keyword(text, label).")

    def check(self, pile: Pile) -> None:
        """Refuse what the replay of this pile would ignore."""
        if self.stop and pile.task != "screen":
            raise InputError("The stopping rule is for screening, and these labels are classes.")
        if self.checks and pile.task != "classify":
            raise InputError("Random checks of accuracy are for classification, and this is a screening.")
        named = [one.label for one in self.keywords if one.label is not None]
        for label in (*named, *self.descriptions):
            one_of(pile.sizes, label, "label")


@dataclass(frozen=True, eq=False)
class Split:
    """Rows of the pile: those on offer, those held out, and those of `pool` that are read first."""

    pool: Rows
    test: Rows
    start: Rows

    def __post_init__(self) -> None:
        for name in "pool", "test", "start":
            object.__setattr__(self, name, _rows(name, getattr(self, name)))
        if len(leaked := np.intersect1d(self.pool, self.test)):
            raise InputError(f"Row {leaked[0]} is both in the pool and held out.")
        if len(outside := np.setdiff1d(self.start, self.pool)):
            raise InputError(f"Row {outside[0]} is to be read first, but is not in the pool.")


@dataclass(frozen=True)
class Job:
    """Without a `split`, the seed alone decides it, so that setups with the same seed are paired."""

    pile: Pile
    setup: Setup = field(default_factory=Setup)
    protocol: Protocol = field(default_factory=Protocol)
    seed: int = 0
    split: Split | None = None

    def __post_init__(self) -> None:
        self.protocol.check(self.pile)
        if self.setup.highlights == "file" and not self.pile.has_highlights:
            raise InputError("The file has no highlights. Choose 'expert' or 'none'.")
        last = np.append(self.split.pool, self.split.test).max(initial=0) if self.split else 0
        if last >= len(self.pile):
            raise InputError(f"The split names row {last}, and there are only {len(self.pile)} records.")


@dataclass(frozen=True)
class Run:
    """`order` lists the pile's rows as they were read, and `found` how many had been read at each find.

    `curve` has a point for each fit, and `scores` sums the run up.
    """

    setup: str
    seed: int
    order: list[int]
    found: list[int]
    curve: list[Scores]
    scores: Scores


def _rows(name: str, given: Any) -> Rows:
    rows = np.asarray(given)
    numbers = rows.ndim == 1 and (not len(rows) or (rows.dtype.kind in "iu" and rows.min() >= 0))
    if not numbers or len(np.unique(rows)) < len(rows):
        raise InputError(f"A split's {name} must be a list of row numbers, each once.")
    return rows.astype(int)

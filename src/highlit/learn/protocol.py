"""What every learner is given, and what it must be able to do."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from highlit.records import Evidence, Highlight, Keyword, Task
from highlit.text.corpus import Corpus

Floats = NDArray[np.floating[Any]]
Rows = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
State = dict[str, Any]
"""A fitted learner, flat: each value is a NumPy array or plain JSON data, so saving needs no pickle."""


@dataclass(frozen=True, slots=True)
class Example:
    """A decided row of the corpus. A highlight with no label of its own supports all of `labels`."""

    row: int
    labels: tuple[str, ...]
    highlights: tuple[Highlight, ...] = ()


@dataclass(frozen=True)
class Lesson:
    """All that people have taught so far. Rows of the corpus with no example are the unlabelled pool.

    In screening, `classes` is `SCREENING_CLASSES`. Highlights and keywords under a name that is not a
    class are ignored.
    """

    task: Task
    classes: tuple[str, ...]
    examples: tuple[Example, ...] = ()
    keywords: tuple[Keyword, ...] = ()
    criteria: str = ""
    descriptions: Mapping[str, str] = field(default_factory=dict)
    multilabel: bool = False


class Learner(Protocol):
    """Made as `cls(seed=..., **options)`. It works with any number of examples, none included."""

    @property
    def encoder(self) -> str | None:
        """The pretrained encoder that the fitted model needs in order to predict."""

    def fit(self, corpus: Corpus, lesson: Lesson) -> None:
        """Learn the lesson. The outcome depends on the corpus, the lesson and the seed alone."""

    def predict_proba(self, corpus: Corpus, rows: Rows | None = None) -> Floats:
        """One row per document and one column per class, for the fitted corpus or any other."""

    def explain(self, corpus: Corpus, row: int) -> list[Evidence]:
        """The spans that drove the prediction, strongest first."""

    def state(self) -> State:
        """All that `restore` needs to predict and explain without the corpus."""

    def restore(self, state: State) -> None: ...


@runtime_checkable
class Stochastic(Protocol):
    """A learner with uncertain weights, or a committee."""

    def sample_proba(self, corpus: Corpus, rows: Rows | None = None) -> Floats:
        """Class probabilities of each pass, shaped (passes, documents, classes)."""


@runtime_checkable
class Topical(Protocol):
    def topics(self, count: int = 10) -> list[list[str]]:
        """The `count` leading words of each topic."""


@runtime_checkable
class Wordy(Protocol):
    def top_words(self, corpus: Corpus, count: int = 10) -> dict[str, list[tuple[str, float]]]:
        """For each class, the words that the fitted model relies on most, with weights."""


@runtime_checkable
class Choosy(Protocol):
    """A learner that knows what it should read next, which is what the query strategy "auto" asks."""

    def choose(self, corpus: Corpus, candidates: Rows, count: int) -> Rows: ...

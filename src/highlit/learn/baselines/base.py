"""What all of the papers' methods do alike: options, the cold start, highlights, explanations, saving."""

from abc import ABC, abstractmethod
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any, Generic, TypeVar

import numpy as np
from pydantic import BaseModel, ConfigDict, ValidationError

from highlit.errors import InputError
from highlit.learn.baselines.reading import Marks, Reader, Texts, is_content
from highlit.learn.protocol import Example, Floats, Lesson, Rows, State
from highlit.records import Evidence
from highlit.text.corpus import Corpus

EXPLAINED_WORDS = 12


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


OptionsT = TypeVar("OptionsT", bound=Options)


@dataclass(frozen=True)
class Taught:
    """A lesson as arrays. `rows`, `labels` and `marks` run in step, in the order of the corpus."""

    corpus: Corpus
    lesson: Lesson
    reader: Reader

    @cached_property
    def examples(self) -> list[Example]:
        usable = [e for e in self.lesson.examples if e.labels and e.labels[0] in self.lesson.classes]
        return sorted(usable, key=lambda example: example.row)

    @cached_property
    def rows(self) -> Rows:
        return np.array([example.row for example in self.examples], dtype=np.intp)

    @cached_property
    def labels(self) -> Rows:
        return np.array([self.lesson.classes.index(e.labels[0]) for e in self.examples], dtype=np.intp)

    @cached_property
    def marks(self) -> list[Marks]:
        """For each example, the words that its highlights and its own class's keywords cover."""
        return [self._marks(example) for example in self.examples]

    @property
    def unlabelled(self) -> Rows:
        return np.setdiff1d(np.arange(len(self.corpus)), self.rows)

    @property
    def texts(self) -> Texts:
        return self.reader.read(self.corpus)

    def _marks(self, example: Example) -> Marks:
        label = example.labels[0]
        highlights = [span for span in example.highlights if span.label in (None, label)]
        keywords = [keyword.text for keyword in self.lesson.keywords if keyword.label == label]
        return self.reader.marks(self.corpus.records[example.row], highlights, keywords)


class PaperLearner(ABC, Generic[OptionsT]):
    """A `Learner` that fits its model once two classes have examples. Until then it predicts `prior`."""

    options_type: type[OptionsT]
    documents_for_top_words = 60

    def __init__(self, seed: int = 0, **options: Any) -> None:
        self.seed = seed
        self.options = _checked(self.options_type, options)
        self.classes: tuple[str, ...] = ()
        self.reader = Reader()
        self.prior: list[float] | None = []

    def fit(self, corpus: Corpus, lesson: Lesson) -> None:
        if lesson.multilabel:
            raise InputError(
                "The papers' methods give a document one class. For several, use method 'default'."
            )
        struck = sorted({keyword.text for keyword in lesson.keywords if keyword.label is None})
        self.classes, self.reader = lesson.classes, Reader(lesson.task == "screen", tuple(struck))
        taught = Taught(corpus, lesson, self.reader)
        smoothed = 1 + np.bincount(taught.labels, minlength=len(self.classes))
        self.prior = (smoothed / smoothed.sum()).tolist()
        if len(set(taught.labels)) > 1 and taught.texts.vocabulary:
            self._fit(taught)
            self.prior = None

    def predict_proba(self, corpus: Corpus, rows: Rows | None = None) -> Floats:
        return np.asarray(self._passes(corpus, rows, sampled=False)[0])

    def word_weights(self, corpus: Corpus, row: int, label: int) -> Floats:
        """How hard each of `reader.tokens` pushes the document towards the class at position `label`."""
        length = len(self.reader.read(corpus).documents[row])
        return self._word_weights(corpus, row, label) if length and self.prior is None else np.zeros(length)

    def top_words(self, corpus: Corpus, count: int = 10) -> dict[str, list[tuple[str, float]]]:
        """The words that weigh most in documents spread over the corpus, under each one's predicted class."""
        texts = self.reader.read(corpus)
        rows = np.arange(0, len(corpus), 1 + len(corpus) // self.documents_for_top_words)
        totals: list[dict[str, float]] = [defaultdict(float) for _ in self.classes]
        for row, label in zip(
            rows, self.predict_proba(corpus, rows).argmax(1) if totals else (), strict=False
        ):
            for word, weight in zip(
                texts.documents[row], self.word_weights(corpus, int(row), label), strict=True
            ):
                totals[label][texts.vocabulary[word]] += float(weight)
        ranked = (sorted(own.items(), key=lambda pair: -pair[1]) for own in totals)
        kept = ([pair for pair in own if pair[1] > 0 and is_content(pair[0])][:count] for own in ranked)
        return dict(zip(self.classes, kept, strict=True))

    def explain(self, corpus: Corpus, row: int) -> list[Evidence]:
        record = corpus.records[row]
        tokens = self.reader.tokens(record)
        if not tokens or not self.classes:
            return []
        label = int(self.predict_proba(corpus, np.array([row])).argmax())
        weights = self.word_weights(corpus, row, label)
        strongest = np.argsort(-weights, kind="stable")[:EXPLAINED_WORDS]
        usual = weights.clip(0).mean()
        chosen = sorted(int(i) for i in strongest if weights[i] > 0 and weights[i] >= usual)
        found = []
        for (_, field), pairs in groupby(enumerate(chosen), lambda p: (p[1] - p[0], tokens[p[1]].field)):
            run = [i for _, i in pairs]
            start, end = tokens[run[0]].start, tokens[run[-1]].end
            text = getattr(record, field)[start:end]
            found.append(Evidence(start, end, field, text, self.classes[label], float(weights[run].sum())))
        return sorted(found, key=lambda evidence: -evidence.weight)

    def state(self) -> State:
        shared = {
            "classes": list(self.classes),
            "screening": self.reader.screening,
            "struck": list(self.reader.struck),
            "prior": self.prior,
        }
        return shared | self._state() if self.prior is None else shared

    def restore(self, state: State) -> None:
        self.classes = tuple(state["classes"])
        self.reader = Reader(state["screening"], tuple(state["struck"]))
        self.prior = state["prior"]
        if self.prior is None:
            self._restore(state)

    def _passes(self, corpus: Corpus, rows: Rows | None, *, sampled: bool) -> Floats:
        rows = np.arange(len(corpus)) if rows is None else np.asarray(rows, dtype=np.intp)
        if not len(rows):
            return np.empty((1, 0, len(self.classes)))
        if self.prior is not None:
            return np.tile(self.prior, (1, len(rows), 1))
        return self._probabilities(corpus, rows, sampled=sampled)

    @abstractmethod
    def _fit(self, taught: Taught) -> None: ...

    @abstractmethod
    def _probabilities(self, corpus: Corpus, rows: Rows, *, sampled: bool) -> Floats:
        """Shaped (passes, documents, classes), with a single pass unless `sampled`."""

    @abstractmethod
    def _word_weights(self, corpus: Corpus, row: int, label: int) -> Floats: ...

    @abstractmethod
    def _state(self) -> State: ...

    @abstractmethod
    def _restore(self, state: State) -> None: ...


class Sampling(PaperLearner[OptionsT]):
    """A method with uncertain weights or a committee."""

    def sample_proba(self, corpus: Corpus, rows: Rows | None = None) -> Floats:
        return self._passes(corpus, rows, sampled=True)


def _checked(kind: type[OptionsT], options: dict[str, Any]) -> OptionsT:
    try:
        return kind(**options)
    except ValidationError as error:
        fault = error.errors()[0]
        if fault["type"] == "extra_forbidden":
            choices = ", ".join(kind.model_fields)
            raise InputError(f"Unknown option {fault['loc'][0]!r}. This method takes: {choices}.") from None
        if not fault["loc"]:
            raise InputError(str(fault["ctx"]["error"])) from None
        raise InputError(
            f"Option {fault['loc'][0]!r} cannot be {fault['input']!r}. {fault['msg']}."
        ) from None

"""What all of the papers' methods do alike: the cold start, explanations, saving."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, Generic

import numpy as np

from highlit.errors import InputError
from highlit.learn.baselines.options import OptionsT
from highlit.learn.baselines.reading import Reader, is_content
from highlit.learn.baselines.taught import Taught
from highlit.learn.protocol import Floats, Lesson, Rows, State
from highlit.records import Evidence
from highlit.text.corpus import Corpus
from highlit.text.tokens import Word

EXPLAINED_WORDS = 12


class PaperLearner(ABC, Generic[OptionsT]):
    """A `Learner` that fits its model once two classes have examples. Until then it predicts `prior`."""

    options_type: type[OptionsT]
    documents_for_top_words = 60

    def __init__(self, seed: int = 0, /, **options: Any) -> None:
        self.seed = seed
        self.options = self.options_type.checked(options)
        self.classes: tuple[str, ...] = ()
        self.reader = Reader()
        self.prior: list[float] | None = []

    @property
    def encoder(self) -> str | None:
        return None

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
        if self.prior is not None:
            return {label: [] for label in self.classes}
        texts = self.reader.read(corpus)
        rows = np.arange(0, len(corpus), 1 + len(corpus) // self.documents_for_top_words)
        totals: list[dict[str, float]] = [defaultdict(float) for _ in self.classes]
        for row, label in zip(rows.tolist(), self.predict_proba(corpus, rows).argmax(1), strict=True):
            for word, weight in zip(texts.documents[row], self.word_weights(corpus, row, label), strict=True):
                totals[label][texts.vocabulary[word]] += float(weight)
        ranked = (sorted(own.items(), key=lambda pair: -pair[1]) for own in totals)
        kept = ([pair for pair in own if pair[1] > 0 and is_content(pair[0])][:count] for own in ranked)
        return dict(zip(self.classes, kept, strict=True))

    def explain(self, corpus: Corpus, row: int) -> list[Evidence]:
        record = corpus.records[row]
        tokens = self.reader.tokens(record)
        if not tokens or self.prior is not None:
            return []
        label = int(self.predict_proba(corpus, np.array([row])).argmax())
        weights, found = self.word_weights(corpus, row, label), []
        for run in _runs(_strongest(weights), tokens):
            field, start, end = tokens[run[0]].field, tokens[run[0]].start, tokens[run[-1]].end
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


def _strongest(weights: Floats) -> list[int]:
    """The places, in order, of the few words that push hardest, and harder than usual."""
    places, usual = np.argsort(-weights, kind="stable")[:EXPLAINED_WORDS], weights.clip(0).mean()
    return sorted(int(i) for i in places if weights[i] > 0 and weights[i] >= usual)


def _runs(places: list[int], tokens: Sequence[Word]) -> list[list[int]]:
    """Neighbours in one field, together."""
    runs: list[list[int]] = []
    for i in places:
        if runs and runs[-1][-1] == i - 1 and tokens[i - 1].field == tokens[i].field:
            runs[-1].append(i)
        else:
            runs.append([i])
    return runs

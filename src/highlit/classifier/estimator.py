"""The estimator."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from highlit.classifier import inputs, storage
from highlit.classifier.inputs import Texts
from highlit.errors import InputError
from highlit.learn import methods
from highlit.learn.loop import Loop, decide
from highlit.learn.protocol import Example, Floats, Learner, Lesson, Rows, State
from highlit.records import Evidence, Highlight, Keyword, Record, Task
from highlit.text.choice import ENGLISH, MULTILINGUAL
from highlit.text.corpus import Corpus
from highlit.text.encoder import at_hand
from highlit.text.spans import HighlightLike, locate


class Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A text classifier that learns from labels, highlights, keywords, class names and unlabelled text.

    `encoder` is "auto", "none", a model's name on Hugging Face or its folder; `options` go to the method.
    Once fitted, `encoder_` names the encoder in use.
    """

    def __init__(
        self,
        method: str = "default",
        query: str = "auto",
        random_state: int | None = 0,
        encoder: str = "auto",
        options: Mapping[str, Any] | None = None,
    ) -> None:
        self.method = method
        self._query = query  # the name `query` is taken by the method
        self.random_state = random_state
        self.encoder = encoder
        self.options = options

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return dict(super().get_params(deep=False)) | {"query": self._query}

    def set_params(self, **params: Any) -> Self:
        self._query = params.pop("query", self._query)
        super().set_params(**params)
        return self

    def __getstate__(self) -> dict[str, Any]:
        """For joblib, which copies estimators between processes: the learner without its corpus."""
        own = dict(super().__getstate__())
        return own | {"learner_": self.learner_.state()} if "learner_" in own else own

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if "learner_" in state:
            self.learner_: Learner = self._restored(state["learner_"])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        tags.classifier_tags.multi_label = True
        return tags

    def fit(
        self,
        texts: Texts,
        labels: Any,
        highlights: Iterable[Iterable[HighlightLike] | None] | None = None,
        keywords: Mapping[Any, Iterable[str]] | None = None,
        unlabelled: Texts | None = None,
        descriptions: Mapping[Any, str] | None = None,
    ) -> Self:
        """Learn afresh. A label may be a list, for several classes, or None, for an unlabelled text."""
        records = inputs.records(texts)
        sets, multilabel = inputs.label_sets(labels, len(records))
        marks = (
            [r.highlights for r in records]
            if highlights is None
            else inputs.as_list(highlights, "lists of highlights", len(records))
        )
        words, told = inputs.by_class(keywords, "keywords"), inputs.by_class(descriptions, "descriptions")
        classes = inputs.columns(labels) or _classes(
            [*(label for own in sets for label in own or ()), *words, *told]
        )
        lesson = Lesson(
            "classify",
            tuple(map(str, classes)),
            tuple(
                Example(row, tuple(map(str, own)), _located(records[row], marks[row], row))
                for row, own in enumerate(sets)
                if own is not None
            ),
            tuple(Keyword(word, str(label)) for label, own in words.items() for word in own),
            descriptions={str(label): " ".join(own) for label, own in told.items()},
            multilabel=multilabel,
        )
        pool = [] if unlabelled is None else inputs.records(unlabelled)
        if not records and not pool:
            pool = [Record(text=text) for label in classes for text in [str(label), *words.get(label, ())]]
        loop = Loop(
            Corpus(records + pool, setting=self.encoder), self.method, self._query, self._seed(), self.options
        )
        if self.method == "default":
            self._wait_for_encoder(loop.corpus)
        loop.teach(lesson)
        return self._adopt(loop.learner, lesson, classes, loop.corpus.encoder)

    def predict_proba(self, texts: Texts) -> Floats:
        corpus = self._corpus(texts)
        return (
            np.asarray(self.learner_.predict_proba(corpus), float)
            if len(corpus)
            else np.zeros((0, len(self.classes_)))
        )

    def predict(self, texts: Texts) -> NDArray[Any]:
        """A label for each text or, where texts may have several, a row of 0 and 1 under `classes_`."""
        probabilities = self.predict_proba(texts)
        return (
            (probabilities >= 0.5).astype(int)
            if self.multilabel_
            else self.classes_[probabilities.argmax(axis=1)]
        )

    def score(self, texts: Texts, labels: Any, sample_weight: Any = None) -> float:
        """The share of texts whose labels are all predicted right."""
        predicted = self.predict_labels(self.predict_proba(texts))
        sets = inputs.label_sets(labels, len(predicted))[0]
        right = [set(ours) == set(map(str, own or ())) for ours, own in zip(predicted, sets, strict=True)]
        return float(np.average(right, weights=sample_weight))

    def predict_labels(self, probabilities: Floats) -> list[tuple[str, ...]]:
        """The names of the classes that each row of `predict_proba` predicts."""
        return decide(probabilities, list(map(str, self.classes_)), self.multilabel_)

    def explain(self, texts: Texts) -> list[list[Evidence]]:
        """For each text, the spans that drove the prediction, strongest first."""
        corpus = self._corpus(texts)
        return [self.learner_.explain(corpus, row) for row in range(len(corpus))]

    def query(self, pool: Texts, count: int = 1) -> Rows:
        """Indices of the texts most worth labelling, best first. Before `fit`, a varied sample."""
        if not isinstance(count, int | np.integer) or count < 0:
            raise InputError(f"The number of texts must be a whole number, not {count!r}.")
        loop = self._loop(pool) if hasattr(self, "learner_") else self._untaught(pool)
        return loop.choose(np.arange(len(loop.corpus)), count)

    def top_words(self, texts: Texts, count: int = 10) -> dict[str, list[tuple[str, float]]]:
        """For each class, the words of these texts that the model relies on most."""
        return self._loop(texts).top_words(count)

    def topics(self, count: int = 10) -> list[list[str]]:
        """The leading words of each topic, for methods that have topics."""
        return self._loop([]).topics(count)

    def save(self, path: str | Path) -> None:
        check_is_fitted(self)
        fitted = {
            "classes": self.classes_.tolist(),
            "multilabel": self.multilabel_,
            "task": self.task_,
            "seen": self._seen,
            "encoder": self.encoder_,
        }
        storage.write(
            Path(path),
            {"params": self.get_params() | {"random_state": self._seed()}, **fitted},
            self.learner_.state(),
        )

    @classmethod
    def load(cls, path: str | Path) -> Self:
        settings, state = storage.read(Path(path))
        try:
            model = cls(**settings["params"])
            _refuse_downloads(path, state)
            learner = model._restored(state)
            seen = tuple(Example(0, tuple(labels)) for labels in settings["seen"])
            lesson = Lesson(settings["task"], (), seen, multilabel=settings["multilabel"])
            return model._adopt(learner, lesson, settings["classes"], settings["encoder"])
        except (AttributeError, KeyError, TypeError) as error:
            raise InputError(f"{path} is a damaged highlit model: {error}.") from None

    @classmethod
    def from_loop(cls, loop: Loop) -> Self:
        """The loop's model as it is now, apart from whatever the loop learns later."""
        encoder = loop.corpus.encoder
        model = cls(random_state=loop.seed, encoder=encoder or "none")
        if loop.serving == loop.method:
            model.set_params(method=loop.method, query=loop.query, options=loop.options)
        learner = model._restored(deepcopy(loop.learner.state()))
        return model._adopt(learner, loop.lesson, loop.lesson.classes, encoder)

    def _restored(self, state: State) -> Learner:
        learner = methods.make(self.method, self._seed(), self.options)
        learner.restore(state)
        return learner

    def _adopt(self, learner: Learner, lesson: Lesson, classes: Sequence[Any], encoder: str | None) -> Self:
        self.learner_, self.encoder_ = learner, encoder
        self.classes_: NDArray[Any] = np.array(
            classes, object if any(isinstance(c, str) for c in classes) else None
        )
        self.multilabel_: bool = lesson.multilabel
        self.task_: Task = lesson.task
        self._seen = sorted({example.labels for example in lesson.examples})[:2]  # whether there were two
        return self

    def _corpus(self, texts: Texts) -> Corpus:
        check_is_fitted(self)
        return Corpus(inputs.records(texts))

    def _loop(self, texts: Texts) -> Loop:
        loop = Loop(self._corpus(texts), self.method, self._query, self._seed(), self.options)
        seen = tuple(Example(0, labels) for labels in self._seen)
        loop.learner = self.learner_
        loop.lesson = Lesson(self.task_, tuple(map(str, self.classes_)), seen, multilabel=self.multilabel_)
        return loop

    def _untaught(self, texts: Texts) -> Loop:
        loop = Loop(Corpus(inputs.records(texts)), seed=self._seed())
        if len(loop.corpus):
            self._wait_for_encoder(loop.corpus)
            loop.teach(loop.lesson)
        return loop

    def _seed(self) -> int:
        if isinstance(self.random_state, int | np.integer):
            return int(self.random_state) % 2**32
        return int(check_random_state(self.random_state).randint(2**31))

    def _wait_for_encoder(self, corpus: Corpus) -> None:
        try:
            corpus.prepare(self.encoder)
        except InputError as error:
            if self.encoder != "auto":
                raise
            corpus.deep = None
            warnings.warn(f"{error} Learning from words and static vectors alone.", stacklevel=3)


def _refuse_downloads(path: str | Path, state: State) -> None:
    """Someone else's model must not make highlit fetch an encoder of their choosing."""
    for name in state.get("encoder"), state.get("layout", {}).get("vectors", "").partition("encoder:")[2]:
        if name and name not in (ENGLISH, MULTILINGUAL) and not at_hand(name):
            raise InputError(
                f"{path} needs the encoder {name!r}. If you trust it, fetch it with `hf download`."
            )


def _classes(labels: Iterable[Any]) -> list[Any]:
    try:
        classes = sorted(set(labels))
    except TypeError:
        raise InputError("Labels must be all strings or all numbers.") from None
    if not classes:
        raise InputError("There are no classes to learn: give labels, keywords or descriptions.")
    return classes


def _located(record: Record, highlights: Any, row: int) -> tuple[Highlight, ...]:
    try:
        found = locate(record, None if inputs.is_missing(highlights) else highlights)
        return tuple(h if h.label is None else replace(h, label=str(h.label)) for h in found)
    except InputError as error:
        raise InputError(f"Text {row}: {error}") from None

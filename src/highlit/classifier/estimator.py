"""The estimator."""

import os
import warnings
from collections.abc import Iterable, Mapping
from copy import deepcopy
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from highlit.classifier import storage
from highlit.classifier.inputs import Texts, records
from highlit.classifier.labels import Labels, Names, class_array
from highlit.classifier.lesson import hints_as_texts, lesson_of
from highlit.errors import InputError, whole
from highlit.learn import methods, query
from highlit.learn.loop import Loop, decide
from highlit.learn.protocol import Floats, Learner, Lesson, Rows, State, Topical, Wordy
from highlit.learn.ranking import likely
from highlit.records import Evidence, Record, Task
from highlit.text.choice import ENGLISH, MULTILINGUAL
from highlit.text.corpus import Corpus
from highlit.text.encoder import at_hand
from highlit.text.spans import HighlightLike


class Recipe(NamedTuple):
    """The parameters that a learner was made with. Those of the estimator may change after `fit`."""

    method: str
    random_state: int
    options: Mapping[str, Any] | None

    def restore(self, state: State) -> Learner:
        learner = methods.make(*self)
        learner.restore(state)
        return learner


class Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A text classifier that learns from labels, highlights, keywords, class names and unlabelled text.

    `encoder` is "auto", "none", a model's name on Hugging Face or its folder; `options` go to the method.
    """

    learner_: Learner
    classes_: NDArray[Any]
    multilabel_: bool
    task_: Task
    _recipe: Recipe
    _seen: list[tuple[str, ...]]

    def __init__(
        self,
        method: str = "default",
        query: str = "auto",
        random_state: int | None = 0,
        encoder: str | os.PathLike[str] = "auto",
        options: Mapping[str, Any] | None = None,
    ) -> None:
        self.method = method
        self._query = query  # the name `query` is taken by the method
        self.random_state = random_state
        self.encoder = encoder
        self.options = options

    @property
    def encoder_(self) -> str | None:
        """The pretrained encoder that the fitted model uses."""
        return self.learner_.encoder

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
            self.learner_ = self._recipe.restore(state["learner_"])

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
        labelled, pool = records(texts), [] if unlabelled is None else records(unlabelled)
        lesson, classes = lesson_of(labelled, labels, highlights, keywords, descriptions)
        loop = self._loop(labelled + pool or hints_as_texts(lesson), self.method, self._query, self.options)
        loop.teach(lesson)
        return self._adopt(loop.learner, lesson, classes, loop.seed)

    def predict_proba(self, texts: Texts) -> Floats:
        if not len(corpus := self._corpus(texts)):
            return np.zeros((0, len(self.classes_)))
        return np.asarray(self.learner_.predict_proba(corpus), float)

    def predict(self, texts: Texts) -> NDArray[Any]:
        """A label for each text or, where texts may have several, a row of 0 and 1 under `classes_`."""
        probabilities = self.predict_proba(texts)
        if self.multilabel_:
            return likely(probabilities).astype(int)
        return np.asarray(self.classes_[probabilities.argmax(axis=1)])

    def predict_labels(self, probabilities: ArrayLike) -> list[tuple[str, ...]]:
        """The names of the classes that each row of `predict_proba` predicts."""
        return decide(np.asarray(probabilities), list(map(str, self.classes_)), self.multilabel_)

    def score(self, texts: Texts, labels: Any, sample_weight: Any = None) -> float:
        """The share of the labelled texts whose labels are all predicted right."""
        predicted, names = self.predict_labels(self.predict_proba(texts)), Names(self.classes_)
        sets = Labels.of(labels, len(predicted), self.classes_.tolist()).sets
        right = {
            row: set(predicted[row]) == {names[label] for label in own}
            for row, own in enumerate(sets)
            if own is not None
        }
        if not right:
            raise InputError("There is no labelled text to score.")
        weights = None if sample_weight is None else np.asarray(sample_weight)[list(right)]
        return float(np.average(list(right.values()), weights=weights))

    def explain(self, texts: Texts) -> list[list[Evidence]]:
        """For each text, the spans that drove the prediction, strongest first."""
        corpus = self._corpus(texts)
        return [self.learner_.explain(corpus, row) for row in range(len(corpus))]

    def query(self, pool: Texts, count: int = 1) -> Rows:
        """Indices of the texts most worth labelling, best first. Before `fit`, a varied sample."""
        count, fitted = whole(count, "number of texts"), hasattr(self, "learner_")
        query.check(self._query, self._recipe.method if fitted else self.method)
        if not fitted:
            return self._first_texts(records(pool), count)
        corpus, seed = self._corpus(pool), self._recipe.random_state
        stage = query.Stage(self.task_, examples=len(self._seen), one_class=len(self._seen) < 2)
        return query.choose(self._query, self.learner_, corpus, np.arange(len(corpus)), count, stage, seed)

    def top_words(self, texts: Texts, count: int = 10) -> dict[str, list[tuple[str, float]]]:
        """For each class, the words of these texts that the model relies on most."""
        corpus, count = self._corpus(texts), whole(count, "number of words")
        return self.learner_.top_words(corpus, count) if isinstance(self.learner_, Wordy) else {}

    def topics(self, count: int = 10) -> list[list[str]]:
        """The leading words of each topic, for methods that have topics."""
        check_is_fitted(self)
        count = whole(count, "number of words")
        return self.learner_.topics(count) if isinstance(self.learner_, Topical) else []

    def save(self, path: str | Path) -> None:
        check_is_fitted(self)
        settings = {
            "params": self.get_params() | self._recipe._asdict(),
            "classes": self.classes_.tolist(),
            "multilabel": self.multilabel_,
            "task": self.task_,
            "seen": self._seen,
            "encoder": self.encoder_,
        }
        storage.write(Path(path), settings, self.learner_.state())

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """The file may be a stranger's: no code from it runs, and no encoder of its choosing is fetched."""
        settings, state = storage.read(path := Path(path))
        with storage.refusing_damage(path):
            model = cls(**settings["params"])
            model.options = model.options and _on_any_machine(model.options)
            model._recipe = Recipe(model.method, model._seed(), model.options)
            model.learner_ = model._recipe.restore(state)
            model.classes_, model.multilabel_ = class_array(settings["classes"]), settings["multilabel"]
            model.task_, model._seen = settings["task"], list(settings["seen"])
            for place in (encoder := model.encoder_), state.get("layout", {}).get("vectors"):
                storage.check_place(path, place or "")
            if encoder is None or at_hand(encoder):
                model._try_out()
            elif encoder not in (ENGLISH, MULTILINGUAL):
                raise InputError(
                    f"{path} needs the encoder {encoder!r}. If you trust it, fetch it with `hf download`."
                )
        return model

    @classmethod
    def from_loop(cls, loop: Loop) -> Self:
        """The loop's model as it is now, apart from whatever the loop learns later."""
        model = cls(random_state=loop.seed, encoder=loop.learner.encoder or "none")
        if loop.serving == loop.method:
            model.set_params(method=loop.method, query=loop.query, options=loop.options)
        return deepcopy(model._adopt(loop.learner, loop.lesson, class_array(loop.lesson.classes), loop.seed))

    def _adopt(self, learner: Learner, lesson: Lesson, classes: NDArray[Any], seed: int) -> Self:
        self.learner_, self.classes_ = learner, classes
        self.multilabel_, self.task_ = lesson.multilabel, lesson.task
        self._recipe = Recipe(self.method, seed, methods.plain_options(self.options) or None)
        self._seen = sorted({example.labels for example in lesson.examples})[:2]  # whether there were two
        return self

    def _try_out(self) -> None:
        """Parts that do not fit together are found now, and not in the middle of a long job."""
        probabilities = self.predict_proba([""])
        if probabilities.shape != (1, len(self.classes_)) or not np.isfinite(probabilities).all():
            raise ValueError("it gives no probability for each class")

    def _corpus(self, texts: Texts) -> Corpus:
        check_is_fitted(self)
        return Corpus(records(texts))

    def _first_texts(self, pool: list[Record], count: int) -> Rows:
        """Without labels only the default learner has a view."""
        loop = self._loop(pool, "default", "random" if self._query == "random" else "auto", None)
        if pool:
            loop.teach(Lesson("classify", ()))
        return loop.choose(np.arange(len(pool)), count)

    def _loop(self, texts: list[Record], method: str, query: str, options: Mapping[str, Any] | None) -> Loop:
        """A loop whose corpus the encoder has read, if the method uses that."""
        setting = "none" if self.encoder is None else str(self.encoder)
        loop = Loop(Corpus(texts, setting=setting), method, query, self._seed(), options)
        try:
            if methods.METHODS[method].deep:
                loop.corpus.prepare(setting)
        except InputError as error:
            if setting != "auto":
                raise
            loop.corpus.deep = None
            warnings.warn(f"{error} Learning from words and static vectors alone.", stacklevel=3)
        return loop

    def _seed(self) -> int:
        if isinstance(self.random_state, int | np.integer):
            return int(self.random_state) % 2**32
        if not isinstance(self.random_state, np.random.RandomState | None):
            raise InputError(f"random_state must be a whole number or None, not {self.random_state!r:.60}.")
        return int(check_random_state(self.random_state).randint(2**31))


def _on_any_machine(options: Mapping[str, Any]) -> dict[str, Any]:
    """A model that was trained on a GPU must load where there is none."""
    return {name: value for name, value in options.items() if name != "device" or value == "cpu"}

"""The one loop behind a project, an estimator and a replay: learn the lesson, choose what to read."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from threading import Thread
from typing import Any

import numpy as np

from highlit.learn import methods, query
from highlit.learn.protocol import Floats, Learner, Lesson, Rows, Topical, Wordy
from highlit.learn.ranking import likely
from highlit.learn.topics import topics
from highlit.records import Evidence
from highlit.text.corpus import Corpus
from highlit.text.tokens import WORD


class Loop:
    """With `background`, a slow method trains in a thread while the last model, or the default, serves."""

    def __init__(
        self,
        corpus: Corpus,
        method: str = "default",
        query: str = "auto",
        seed: int = 0,
        options: Mapping[str, Any] | None = None,
        background: bool = False,
    ) -> None:
        self.corpus, self.method, self.query, self.seed, self.options = corpus, method, query, seed, options
        self.learner = self._checked_learner()
        self.lesson = Lesson("classify", ())
        self._background = background and methods.METHODS[method].slow
        self._taught: tuple[Lesson, object] | None = None
        self._job: Future[tuple[Learner, Lesson]] | None = None
        self._stand_in = False

    @property
    def training(self) -> bool:
        return self._job is not None and not self._job.done()

    @property
    def serving(self) -> str:
        """The method whose model answers now."""
        return "default" if self._stand_in else self.method

    def teach(self, lesson: Lesson) -> None:
        """Learn the lesson, unless it and the encoder's state are as they were."""
        if self._background:
            self._serve_latest(lesson)
        if self.training or self._taught == (state := (lesson, self.corpus.deep)):
            return
        if self._background:
            self._job = Future()
            Thread(target=self._train, args=(lesson, self._job), daemon=True).start()
        else:
            self.learner.fit(self.corpus, lesson)
            self.lesson = lesson
        self._taught = state

    def choose(self, candidates: Rows, count: int) -> Rows:
        """The rows most worth reading, best first."""
        name = "auto" if self._stand_in and self.query != "random" else self.query
        stage = query.Stage.of(self.lesson)
        return query.choose(name, self.learner, self.corpus, candidates, count, stage, self.seed)

    def probabilities(self, rows: Rows | None = None) -> Floats:
        return self.learner.predict_proba(self.corpus, rows)

    def explain(self, row: int) -> list[Evidence]:
        return self.learner.explain(self.corpus, row)

    def top_words(self, count: int = 10) -> dict[str, list[tuple[str, float]]]:
        """For each class, the words that the model relies on most."""
        return self.learner.top_words(self.corpus, count) if isinstance(self.learner, Wordy) else {}

    def suggest_keywords(self, count: int = 10) -> dict[str, list[str]]:
        """The model's words for each class that are not yet among the keywords."""
        known = {word for keyword in self.lesson.keywords for word in WORD.findall(keyword.text.lower())}
        words = self.top_words(count + len(known))
        return {label: [word for word, _ in own if word not in known][:count] for label, own in words.items()}

    def topics(self, count: int = 10) -> list[list[str]]:
        """The leading words of the method's own topics, or else of the corpus's."""
        if isinstance(self.learner, Topical):
            return self.learner.topics(count)
        return self.corpus.feature(("topics", count), lambda: topics(self.corpus, count))

    def _checked_learner(self) -> Learner:
        learner = methods.make(self.method, self.seed, self.options)
        query.check(self.query, self.method)
        return learner

    def _train(self, lesson: Lesson, job: "Future[tuple[Learner, Lesson]]") -> None:
        try:
            learner = self._checked_learner()
            learner.fit(self.corpus, lesson)
            job.set_result((learner, lesson))
        except Exception as error:  # raised again in the thread that asks
            job.set_exception(error)

    def _serve_latest(self, lesson: Lesson) -> None:
        if self._job and self._job.done():
            job, self._job = self._job, None
            (self.learner, self.lesson), self._stand_in = job.result(), False
        other_classes = (lesson.classes, lesson.multilabel) != (self.lesson.classes, self.lesson.multilabel)
        if other_classes or (self._stand_in and lesson != self.lesson):
            learner = methods.make("default", self.seed)
            learner.fit(self.corpus, lesson)
            self.learner, self.lesson, self._stand_in = learner, lesson, True


def decide(probabilities: Floats, classes: Sequence[str], multilabel: bool) -> list[tuple[str, ...]]:
    """The predicted labels of each document."""
    if multilabel or not len(classes):
        return [tuple(classes[i] for i in np.flatnonzero(row).tolist()) for row in likely(probabilities)]
    return [(classes[i],) for i in probabilities.argmax(axis=1)]

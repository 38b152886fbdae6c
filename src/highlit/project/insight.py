"""What the model thinks. In blind voting each reviewer has a model of their own."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

from highlit.errors import InputError, whole
from highlit.project.answers import Mistake, Prediction
from highlit.project.base import Base
from highlit.project.viewpoint import Viewpoint
from highlit.records import Evidence

if TYPE_CHECKING:
    from highlit.classifier import Classifier
    from highlit.learn.loop import Loop


class Insight(Base):
    def predict(self, ids: str | Iterable[str], *, reviewer: str | None = None) -> list[Prediction]:
        from highlit.project.learning import arrays, models

        seen, works = self._works(ids, reviewer)
        if not works:
            return []
        with self._loop(seen) as loop:
            return models.predictions(loop.lesson, loop.probabilities(arrays.positions(seen.pile, works)))

    def explain(self, id: str, *, reviewer: str | None = None) -> list[Evidence]:
        """The spans that drive a document's prediction, strongest first: the suggested highlights."""
        seen, (work,) = self._works([id], reviewer)
        with self._loop(seen) as loop:
            return loop.explain(seen.pile.shelf.position(work))

    def mistakes(self, count: int = 20, *, reviewer: str | None = None) -> list[Mistake]:
        """Decisions that a model which was not taught them disagrees with, most strongly first."""
        from highlit.project.learning import models
        from highlit.project.learning.second_opinion import disagreements

        count, seen = whole(count, "number of documents"), self._seen(reviewer, "abstract")
        if not len(seen.pile.shelf):
            return []
        with self._loop(seen) as loop:
            corpus, lesson, seed = loop.corpus, loop.lesson, loop.seed
        positions, probabilities = disagreements(corpus, lesson, seed, count)
        documents = seen.documents(map(seen.pile.shelf.row, positions))
        return list(map(Mistake, documents, models.predictions(lesson, probabilities)))

    def top_words(
        self, count: int = 10, *, reviewer: str | None = None
    ) -> dict[str, list[tuple[str, float]]]:
        """For each class, the words that the model relies on most, with their weights."""
        with self._loop(self._seen(reviewer)) as loop:
            return loop.top_words(whole(count, "number of words", 1))

    def suggest_keywords(self, count: int = 10, *, reviewer: str | None = None) -> dict[str, list[str]]:
        with self._loop(self._seen(reviewer)) as loop:
            return loop.suggest_keywords(whole(count, "number of words", 1))

    def topics(self, count: int = 10, *, reviewer: str | None = None) -> list[list[str]]:
        """The leading words of each topic, if the method finds topics."""
        with self._loop(self._seen(reviewer)) as loop:
            return loop.topics(whole(count, "number of words", 1))

    def classifier(self, *, reviewer: str | None = None) -> "Classifier":
        """The model as it is now, to save or to use on other texts."""
        from highlit.classifier import Classifier

        if not self.classes:
            raise InputError("This project has no classes yet, so it has no model.")
        with self._loop(self._seen(reviewer)) as loop:
            return Classifier.from_loop(loop)

    def _loop(self, seen: Viewpoint) -> AbstractContextManager["Loop"]:
        if not len(seen.pile.shelf):
            raise InputError("This project has no records yet, so it has no model.")
        return self._models().loop(seen)

"""Likely mistakes. A model agrees with what it was taught, so each decision is judged without itself."""

from dataclasses import replace

import numpy as np

from highlit.learn import methods
from highlit.learn.protocol import Floats, Lesson
from highlit.text.corpus import Corpus

FOLDS = 5
LEAST_DECISIONS = 10
LEAST_DOUBT = 0.6


def disagreements(corpus: Corpus, lesson: Lesson, seed: int, count: int) -> tuple[list[int], Floats]:
    """The most doubted examples' rows, and their probabilities under cross-validation."""
    examples = lesson.examples
    if len(examples) < LEAST_DECISIONS or len({example.labels for example in examples}) < 2:
        return [], np.empty((0, len(lesson.classes)))
    rows = np.array([example.row for example in examples])
    folds = np.argsort(sorted(range(len(rows)), key=lambda i: examples[i].labels)) % FOLDS
    probabilities = np.empty((len(rows), len(lesson.classes)))
    for fold in range(FOLDS):
        # Always the default learner: five fits of a slow method would take minutes.
        learner = methods.make("default", seed)
        learner.fit(
            corpus, replace(lesson, examples=tuple(examples[i] for i in np.flatnonzero(folds != fold)))
        )
        probabilities[folds == fold] = learner.predict_proba(corpus, rows[folds == fold])
    given = np.array([[name in example.labels for name in lesson.classes] for example in examples])
    doubt = _doubt(probabilities, given, lesson.multilabel)
    worst = [i for i in np.argsort(-doubt, kind="stable")[:count] if doubt[i] >= LEAST_DOUBT]
    return rows[worst].tolist(), probabilities[worst]


def _doubt(probabilities: Floats, given: np.ndarray, multilabel: bool) -> Floats:
    """The chance of the model's best other answer, in a choice between that and the person's."""
    if multilabel:
        return np.asarray(np.abs(probabilities - given).max(axis=1))
    other = np.where(given, 0, probabilities).max(axis=1)
    return np.asarray(other / (other + probabilities[given]))

"""Query strategies: which documents are most worth reading. The highest score comes first."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from highlit.errors import InputError, pick
from highlit.learn.methods import METHODS
from highlit.learn.protocol import Choosy, Floats, Learner, Lesson, Rows, Stochastic
from highlit.learn.ranking import best, shuffled
from highlit.records import RELEVANT, Task
from highlit.text.corpus import Corpus

PROBABILITIES_AT_ONCE = 200_000
"""Bounds the memory of a hundred passes over a large pool."""


def entropy(passes: Floats) -> Floats:
    """Like every score, it takes class probabilities shaped (passes, documents, classes)."""
    return _entropy(passes.mean(axis=0))


def bald(passes: Floats) -> Floats:
    return np.asarray(np.maximum(entropy(passes) - _entropy(passes).mean(axis=0), 0))


def variation_ratio(passes: Floats) -> Floats:
    """The share of passes that vote against the winner. Less than one vote breaks ties, by confidence."""
    votes = (passes.argmax(axis=2)[..., None] == np.arange(passes.shape[2])).mean(axis=0)
    return np.asarray(1 - votes.max(axis=1) + (1 - passes.max(axis=2).mean(axis=0)) / len(passes))


def certainty(passes: Floats) -> Floats:
    """The probability of the last class, which in screening is "relevant"."""
    return np.asarray(passes[..., -1].mean(axis=0))


@dataclass(frozen=True)
class Strategy:
    """`dense` multiplies the score by the document's KL density. "auto" and "random" have no score."""

    summary: str
    score: Callable[[Floats], Floats] | None = None
    needs_passes: bool = False
    dense: bool = False


def _weighted(strategy: Strategy) -> Strategy:
    return replace(strategy, summary=f"{strategy.summary[:-1]}, favouring typical documents.", dense=True)


_ENTROPY = Strategy("Those that the model is least sure of.", entropy)
_BALD = Strategy("Those on which the model's samples disagree most.", bald, needs_passes=True)
_VARIATION = Strategy("Those on which its samples' votes split most.", variation_ratio, needs_passes=True)

STRATEGIES: dict[str, Strategy] = {
    "auto": Strategy("What suits the task and the method."),
    "random": Strategy("Any, at random."),
    "entropy": _ENTROPY,
    "certainty": Strategy("Those most likely to be relevant.", certainty),
    "bald": _BALD,
    "variation-ratio": _VARIATION,
    "density-weighted": _weighted(_ENTROPY),
    "density-bald": _weighted(_BALD),
    "density-variation-ratio": _weighted(_VARIATION),
}


@dataclass(frozen=True)
class Stage:
    """All that choosing needs to know of a lesson. Screening starts from the matches to `question`."""

    task: Task
    examples: int
    one_class: bool
    question: str = ""

    @classmethod
    def of(cls, lesson: Lesson) -> Self:
        one_class = all(example.labels == lesson.examples[0].labels for example in lesson.examples)
        keywords = " ".join(keyword.text for keyword in lesson.keywords if keyword.label == RELEVANT)
        return cls(lesson.task, len(lesson.examples), one_class, keywords or lesson.criteria)


def check(query: str, method: str) -> None:
    """Refuse a strategy that the method cannot serve."""
    stochastic = pick(METHODS, method, "method").stochastic
    if pick(STRATEGIES, query, "query strategy").needs_passes and not stochastic:
        able = ", ".join(name for name, one in METHODS.items() if one.stochastic)
        raise InputError(
            f"The query {query!r} needs a model with uncertain weights, and {method!r} is deterministic. "
            f"Use the query 'entropy', or one of: {able}."
        )


def choose(
    query: str, learner: Learner, corpus: Corpus, candidates: Rows, count: int, stage: Stage, seed: int
) -> Rows:
    """The candidates most worth reading, best first."""
    candidates = np.asarray(candidates, int)
    if not len(candidates) or count < 1:
        return candidates[:0]
    strategy, screening = STRATEGIES[query], stage.task == "screen"
    scores: Floats
    if query == "random":
        scores = np.random.default_rng([seed, 3, stage.examples]).random(len(candidates))
    elif isinstance(learner, Choosy) and (query == "auto" or stage.one_class):
        return learner.choose(corpus, candidates, count)
    elif stage.one_class:  # a model of one class has nothing to tell documents apart by
        scores = _matches(corpus, stage.question)[candidates] if screening else np.zeros(len(candidates))
    else:
        score = strategy.score or (certainty if screening else entropy)
        scores = _scores(score, learner, corpus, candidates)
        if strategy.dense:
            scores = scores * _density(corpus)[candidates]
    return candidates[best(scores, count, shuffled(corpus, seed)[candidates])]


def _scores(score: Callable[[Floats], Floats], learner: Learner, corpus: Corpus, rows: Rows) -> Floats:
    if score is certainty or not isinstance(learner, Stochastic):
        return score(learner.predict_proba(corpus, rows)[None])
    size = max(1, PROBABILITIES_AT_ONCE // learner.predict_proba(corpus, rows[:0]).shape[1])
    parts = np.split(rows, range(size, len(rows), size))
    return np.concatenate([score(learner.sample_proba(corpus, part)) for part in parts])


def _matches(corpus: Corpus, question: str) -> Floats:
    from highlit.text.bm25 import bm25
    from highlit.text.stop_words import usual_in_research

    return bm25(corpus, question, usual_in_research())


def _density(corpus: Corpus) -> Floats:
    from highlit.learn.baselines.density import density

    return density(corpus)


def _entropy(probabilities: Floats) -> Floats:
    logs = np.log(probabilities, out=np.zeros_like(probabilities), where=probabilities > 0)
    return np.asarray(-(probabilities * logs).sum(axis=-1))

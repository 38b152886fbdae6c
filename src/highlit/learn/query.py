"""Query strategies: which documents are most worth reading. The highest score comes first."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from highlit.errors import InputError, pick
from highlit.learn.methods import METHODS
from highlit.learn.protocol import Floats, Learner, Rows, Stochastic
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
    """`score` is None where no model is asked. `dense` multiplies it by the document's KL density."""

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


def check(query: str, method: str) -> None:
    """Refuse a strategy that the method cannot serve."""
    if (
        pick(STRATEGIES, query, "query strategy").needs_passes
        and not pick(METHODS, method, "method").stochastic
    ):
        able = ", ".join(name for name, one in METHODS.items() if one.stochastic)
        raise InputError(
            f"The query {query!r} needs a model with uncertain weights, and {method!r} is deterministic. "
            f"Use the query 'entropy', or one of: {able}."
        )


def scores(query: str, learner: Learner, corpus: Corpus, rows: Rows, rng: np.random.Generator) -> Floats:
    strategy = STRATEGIES[query]
    if strategy.score is None:
        return rng.random(len(rows))
    if isinstance(learner, Stochastic) and strategy.score is not certainty:
        size = max(1, PROBABILITIES_AT_ONCE // learner.predict_proba(corpus, rows[:0]).shape[1])
        parts = np.split(rows, range(size, len(rows), size))
        found = np.concatenate([strategy.score(learner.sample_proba(corpus, part)) for part in parts])
    else:
        found = strategy.score(learner.predict_proba(corpus, rows)[None])
    if strategy.dense:
        from highlit.learn.baselines.density import density

        return np.asarray(found * density(corpus)[rows])
    return found


def _entropy(probabilities: Floats) -> Floats:
    logs = np.log(probabilities, out=np.zeros_like(probabilities), where=probabilities > 0)
    return np.asarray(-(probabilities * logs).sum(axis=-1))

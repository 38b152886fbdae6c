"""Multinomial naive Bayes that also learns from unlabelled text, by expectation maximisation."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from pydantic import Field
from scipy.special import logsumexp

from highlit.learn.baselines.base import Sampling
from highlit.learn.baselines.linear import LinearLearner, common_words
from highlit.learn.baselines.options import Options
from highlit.learn.baselines.taught import Taught
from highlit.learn.protocol import Floats

MAX_ROUNDS = 50
TOLERANCE = 1e-4
COMMITTEE = 3


class NaiveBayesOptions(Options):
    unlabelled_weight: float = Field(1.0, ge=0, le=1)


@dataclass(frozen=True)
class Counts:
    """What EM runs on: labelled words (words, classes) and documents (classes), and unlabelled bags."""

    words: Floats
    documents: Floats
    unlabelled: Any
    weight: float

    def em(self, words: Floats) -> tuple[Floats, Floats]:
        """Log word probabilities and log priors, starting from these word counts."""
        documents, best = 1 + self.documents, -np.inf
        for _ in range(MAX_ROUNDS):
            log_words, log_prior = _log_shares(words), _log_shares(documents)
            joint = self.unlabelled @ log_words + log_prior
            evidence = logsumexp(joint, axis=1, keepdims=True)
            labelled = ((1 + self.words) * log_words).sum() + (1 + self.documents) @ log_prior
            posterior = labelled + self.weight * evidence.sum()
            if posterior - best < TOLERANCE * abs(posterior):
                break
            best, shares = posterior, self.weight * np.exp(joint - evidence)
            words = 1 + self.words + self.unlabelled.T @ shares
            documents = 1 + self.documents + shares.sum(axis=0)
        return log_words, log_prior


class NaiveBayesEM(LinearLearner[NaiveBayesOptions]):
    options_type = NaiveBayesOptions

    def _fit(self, taught: Taught) -> None:
        self.vocabulary = common_words(taught.texts)
        classes = np.eye(len(self.classes))[taught.labels]
        words = self._features(taught.texts, taught.rows).T @ classes
        unlabelled = self._features(taught.texts, taught.unlabelled)
        counts = Counts(words, classes.sum(axis=0), unlabelled, self.options.unlabelled_weight)
        models = [counts.em(start) for start in self._starts(1 + words)]
        self.weights, self.biases = map(np.stack, zip(*models, strict=True))

    def _starts(self, words: Floats) -> list[Floats]:
        return [words]


class NaiveBayesCommittee(NaiveBayesEM, Sampling[NaiveBayesOptions]):
    """Query by committee: each member starts EM from a draw of the Dirichlet posterior."""

    def _starts(self, words: Floats) -> list[Floats]:
        return [words, *np.random.default_rng(self.seed).gamma(words, size=(COMMITTEE, *words.shape))]


def _log_shares(counts: Floats) -> Floats:
    return np.asarray(np.log(counts) - np.log(counts.sum(axis=0)))

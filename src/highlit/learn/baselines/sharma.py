"""Sharma et al.'s learning with rationales: shrink every word that was not highlighted."""

from typing import Any, Literal

import numpy as np
from pydantic import Field
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from highlit.learn.baselines.linear import LinearLearner, common_words
from highlit.learn.baselines.options import Options
from highlit.learn.baselines.reading import Texts
from highlit.learn.baselines.taught import Taught
from highlit.learn.protocol import Floats, Rows, State

UNSEEN_CLASS = -30.0
"""The logit of a class with no example."""


class SharmaOptions(Options):
    model: Literal["logistic", "naive-bayes", "svm"] = "logistic"
    other_words: float = Field(0.01, gt=0, le=1)


class SharmaRationales(LinearLearner[SharmaOptions]):
    options_type = SharmaOptions
    idf: Floats

    def _fit(self, taught: Taught) -> None:
        texts = taught.texts
        self.vocabulary = common_words(texts)
        frequencies = texts.frequencies[texts.columns(self.vocabulary) >= 0]
        self.idf = np.log((1 + len(texts.documents)) / (1 + frequencies)) + 1
        weights, biases = self._solve(self._scaled(taught), taught.labels)
        seen, sizes = np.unique(taught.labels, return_counts=True)
        biases = _recentred(biases, self._features(texts, taught.rows) @ weights.T, sizes / sizes.sum())
        self.weights = np.zeros((1, len(self.vocabulary), len(self.classes)))
        self.biases = np.full((1, len(self.classes)), UNSEEN_CLASS)
        self.weights[0][:, seen], self.biases[0][seen] = weights.T, biases

    def _features(self, texts: Texts, rows: Rows) -> Any:
        return normalize(texts.bags(self.vocabulary, rows).sign().multiply(self.idf).tocsr())

    def _scaled(self, taught: Taught) -> Any:
        features = self._features(taught.texts, taught.rows)
        if not any(marks.any() for marks in taught.marks):
            return features  # shrinking every word of every document would only flatten the model
        pairs = zip(taught.rows, taught.marks, strict=True)
        marked = Texts(taught.texts.vocabulary, [taught.texts.documents[row][marks] for row, marks in pairs])
        rationales = features * marked.bags(self.vocabulary, np.arange(len(taught.rows))).sign()
        return self.options.other_words * (features - rationales) + rationales

    def _solve(self, features: Any, labels: Rows) -> tuple[Floats, Floats]:
        """Weights (classes seen, words) and biases."""
        if self.options.model == "naive-bayes":
            bayes = MultinomialNB().fit(features, labels)
            return bayes.feature_log_prob_, bayes.class_log_prior_
        features.indices, features.indptr = features.indices.astype("int32"), features.indptr.astype("int32")
        model = LinearSVC(random_state=self.seed) if self.options.model == "svm" else LogisticRegression()
        model.fit(features, labels)
        if len(model.classes_) > 2:
            return model.coef_, model.intercept_
        return np.array([[-0.5], [0.5]]) * model.coef_, np.array([-0.5, 0.5]) * model.intercept_

    def _state(self) -> State:
        return super()._state() | {"idf": self.idf}

    def _restore(self, state: State) -> None:
        super()._restore(state)
        self.idf = state["idf"]


def _recentred(biases: Floats, logits: Floats, shares: Floats) -> Floats:
    """Biases under which the unscaled examples get their classes' shares.

    Those fitted on scaled documents do not suit unscaled ones, and can put nearly all in one class.
    """
    for _ in range(50):
        biases = biases + np.log(shares / softmax(logits + biases, axis=1).mean(axis=0))
    return biases

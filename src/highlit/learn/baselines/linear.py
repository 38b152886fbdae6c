"""Methods whose model is one weight per word and class."""

from typing import Any

import numpy as np
from scipy.special import softmax

from highlit.learn.baselines.base import PaperLearner
from highlit.learn.baselines.options import OptionsT
from highlit.learn.baselines.reading import Texts
from highlit.learn.protocol import Floats, Rows, State
from highlit.text.corpus import Corpus

COMMON_ENOUGH = 5


def common_words(texts: Texts) -> list[str]:
    """Words in five documents or more; fewer suffice in a corpus of under 250."""
    floor = min(COMMON_ENOUGH, len(texts.documents) // 50, texts.frequencies.max())
    return [word for word, found in zip(texts.vocabulary, texts.frequencies, strict=True) if found >= floor]


class LinearLearner(PaperLearner[OptionsT]):
    """`weights` is (models, words, classes) and `biases` (models, classes). The first model predicts."""

    vocabulary: list[str]
    weights: Floats
    biases: Floats

    def _features(self, texts: Texts, rows: Rows) -> Any:
        return texts.bags(self.vocabulary, rows)

    def _probabilities(self, corpus: Corpus, rows: Rows, *, sampled: bool) -> Floats:
        features = self._features(self.reader.read(corpus), rows)
        models = range(1, len(self.weights)) if sampled else [0]
        return np.stack([softmax(features @ self.weights[m] + self.biases[m], axis=1) for m in models])

    def _word_weights(self, corpus: Corpus, row: int, label: int) -> Floats:
        texts = self.reader.read(corpus)
        weights = self.weights[0]
        against_others = np.append(weights[:, label] - weights.mean(axis=1), 0.0)
        return np.asarray(against_others[texts.columns(self.vocabulary)[texts.documents[row]]])

    def _state(self) -> State:
        return {"vocabulary": self.vocabulary, "weights": self.weights, "biases": self.biases}

    def _restore(self, state: State) -> None:
        self.vocabulary, self.weights, self.biases = state["vocabulary"], state["weights"], state["biases"]

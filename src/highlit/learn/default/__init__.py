"""The default learner."""

import numpy as np
from scipy.sparse import vstack
from scipy.sparse.linalg import lsqr
from scipy.special import expit, softmax

from highlit.learn.protocol import Floats, Lesson, Rows, State
from highlit.learn.ranking import best
from highlit.records import FIELDS, RELEVANT, Evidence
from highlit.text import ngrams, tfidf
from highlit.text.corpus import Corpus
from highlit.text.tokens import words


class DefaultLearner:
    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    def fit(self, corpus: Corpus, lesson: Lesson) -> None:
        self.tfidf, x = tfidf.of(corpus)
        self.classes, self.multilabel, self.screening = (
            lesson.classes,
            lesson.multilabel,
            lesson.task == "screen",
        )
        hints = [(k.text, (k.label,)) for k in lesson.keywords] + [(lesson.criteria, (RELEVANT,))]
        hints += [
            (getattr(corpus.records[e.row], h.field)[h.start : h.end], (h.label,) if h.label else e.labels)
            for e in lesson.examples
            for h in e.highlights
        ]
        x = vstack(
            [x[np.array([e.row for e in lesson.examples], int)], self.tfidf([t for t, _ in hints])], "csr"
        )
        labels = [e.labels for e in lesson.examples] + [own for _, own in hints]
        self.weights = np.zeros((x.shape[1], len(self.classes)), np.float32)
        used = np.unique(x.indices)
        for i, name in enumerate(self.classes):
            y = np.array([name in own for own in labels], float)
            self.weights[used, i] = lsqr(x[:, used], y - y.sum() / (len(y) + 1), damp=2, iter_lim=6)[0]

    def predict_proba(self, corpus: Corpus, rows: Rows | None = None) -> Floats:
        own, x = tfidf.of(corpus)
        if own is not self.tfidf:
            x = self.tfidf(list(map(ngrams.full_text, corpus.records)))
        logits = 20 * (x @ self.weights)[slice(None) if rows is None else rows]
        return np.asarray(expit(logits) if self.multilabel or not self.classes else softmax(logits, axis=1))

    def choose(self, corpus: Corpus, candidates: Rows, count: int) -> Rows:
        p = self.predict_proba(corpus, candidates)
        return candidates[best(p[:, -1] if self.screening else -p.max(axis=1, initial=0), count)]

    def explain(self, corpus: Corpus, row: int) -> list[Evidence]:
        record = corpus.records[row]
        column = self.predict_proba(corpus, np.array([row]))[0].argmax()
        spans = [(s, e, f, getattr(record, f)[s:e]) for f in FIELDS for s, e in words(getattr(record, f))]
        weights = self.tfidf([span[3] for span in spans]) @ self.weights[:, column]
        return [
            Evidence(*spans[i], self.classes[column], float(weights[i]))
            for i in best(weights, 5)
            if weights[i] > 0
        ]

    def state(self) -> State:
        arrays = {"columns": self.tfidf.columns, "rarity": self.tfidf.rarity, "weights": self.weights}
        return arrays | {"classes": self.classes, "multilabel": self.multilabel, "screening": self.screening}

    def restore(self, state: State) -> None:
        self.tfidf, self.weights = tfidf.Tfidf(state["columns"], state["rarity"]), state["weights"]
        self.classes, self.multilabel, self.screening = (
            state["classes"],
            state["multilabel"],
            state["screening"],
        )

"""From a lesson in classification to the weights that it teaches."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from highlit.learn.default import directions, head, hints
from highlit.learn.default.head import Guess
from highlit.learn.default.linear import Linear, Points
from highlit.learn.default.ridge import narrowed
from highlit.learn.default.self_training import SelfTraining
from highlit.learn.default.space import Pool, Space
from highlit.learn.protocol import Floats, Lesson, Rows
from highlit.text.corpus import Corpus
from highlit.text.embedding import unit
from highlit.text.features import features_of

NGRAMS = np.float32(0.85)  # the length of a document's n-gram features, beside a vector of length one
NAMES, NAMES_DOUBT = 0.3, 0.3
HIGHLIGHTS, HIGHLIGHTS_DOUBT = 0.7, 0.15
ATTENTION = 0.6  # a passage one standard deviation more salient counts e^0.6 times as much
ONE_SIDED_ATTENTION = 0.2
SELF_TAUGHT_HINT = 0.6  # a few phrases say less of long documents than the pool does, once sorted by them
LITERAL = 0.08  # how much a hint's own words count, beside its meaning
LITERAL_STATIC = 0.5  # static vectors know less of meaning


class _Hint(NamedTuple):
    """The scores that one kind of hint gives by its meaning and by its very words."""

    meaning: Linear
    words: Linear


class Teaching:
    def __init__(self, corpus: Corpus, lesson: Lesson, seed: int) -> None:
        self.corpus, self.lesson = corpus, lesson
        pool, features = Pool.of(corpus, seed), features_of(corpus)
        self.tfidf = features.tfidf
        self.names, self.phrases = directions.names(lesson), hints.phrases(corpus, lesson)
        self.struck = [word.lower() for word in hints.struck_out(lesson)]
        self.highlighted = directions.highlighted(corpus, pool.space, lesson.examples)
        self.space = self._attentive(pool)
        self.stretch = pool.stretch @ self._without_struck()

        rows = np.array([example.row for example in lesson.examples], int)
        member = [[label in example.labels for label in lesson.classes] for example in lesson.examples]
        self.member = np.array(member, int).reshape(len(rows), len(lesson.classes))
        hinted = [*self.names.values(), *(text for own in self.phrases.values() for text in own)]
        used = narrowed(vstack([features.rows[rows], self.tfidf(hinted)], "csr"))[1]
        self.used = np.setdiff1d(used, hints.muted(corpus, features, lesson), assume_unique=True)

        parts = (self.space.passages(corpus, part) for part in np.array_split(rows, 1 + len(rows) // 1000))
        self.vectors = np.concatenate(list(map(self.space.documents, parts)))
        self.examples = self._points(features.rows[rows], self.vectors)
        self.pool = self._points(features.rows[pool.rows], self.space.documents(pool.passages))
        self.unread, self.teach = ~np.isin(pool.rows, rows), SelfTraining(self.pool)

    def logits(self) -> Linear:
        """Weights on the unstretched vector. Classes that may come together get a yes-or-no model each."""
        classes = self.lesson.classes
        if not classes:
            return Linear.zero(self.pool, 0)
        named = directions.of_names(self.corpus, self.space, self.names, classes)
        marked, counts = directions.of_highlights(self.corpus, self.space, self.highlighted, self.lesson)
        names = self._hint(named, [{self.names.get(label, ""): 1} for label in classes])
        marks = self._hint(marked, list(self.phrases.values()))

        def fit(truth: Rows, mix: Floats) -> Linear:
            """`mix` takes the lesson's classes to those of this model."""
            count = (counts @ mix).mean()
            guesses = [
                Guess(self._scores(names, mix), NAMES, NAMES_DOUBT),
                Guess(self._scores(marks, mix), HIGHLIGHTS * count / (count + 2), HIGHLIGHTS_DOUBT),
            ]
            return head.fit(self.examples, truth, mix.shape[1], guesses, self.teach, self.unread)

        each = np.eye(len(classes))
        if self.lesson.multilabel:
            pairs = map(fit, self.member.T, (np.outer(one, [0, 1]) for one in each))
            model = Linear.side_by_side([pair @ np.array([-1, 1]) for pair in pairs])
        else:
            model = fit(self.member.argmax(axis=1), each)
        return Linear(model.sparse, self.stretch.T @ model.dense, model.bias)

    def _attentive(self, pool: Pool) -> Space:
        """Salience learnt from one class's highlights takes that class's side, so it counts for less."""
        long = [document for document in self.highlighted if document.salient.any()]
        if not long:
            return pool.space
        vectors = np.concatenate([document.vectors for document in long])
        salient = np.concatenate([document.salient for document in long])
        one_sided = len({label for document in long for label in document.labels}) < 2
        return pool.attentive(vectors, salient, ONE_SIDED_ATTENTION if one_sided else ATTENTION)

    def _hint(self, meanings: Floats, phrases: Sequence[dict[str, float]]) -> _Hint:
        texts = [text for own in phrases for text in own]
        weights = np.array([weight for own in phrases for weight in own.values()], np.float32)
        pointers = np.cumsum([0, *map(len, phrases)])
        member = csr_array((weights, np.arange(len(texts)), pointers), shape=(len(phrases), len(texts)))
        words = unit((member @ self.tfidf(texts)[:, self.used]).toarray()).T
        if self.space.salience.any():
            # Pooled by salience, documents differ most in what matters: lean towards how they differ.
            scores = self.pool.dense @ (meanings - meanings.mean(axis=1, keepdims=True))
            meanings = (unit(meanings.T) + unit(scores.T @ self.pool.dense)).T
        zero = Linear.zero(self.pool, len(phrases))
        return _Hint(replace(zero, dense=self.stretch @ meanings), replace(zero, sparse=words))

    def _scores(self, hint: _Hint, mix: Floats) -> Linear:
        meaning, words = ((part @ mix).standard(self.pool) for part in hint)
        if self.space.salience.any():
            meaning = self.teach(meaning, SELF_TAUGHT_HINT).standard(self.pool)
        return (meaning + words * (LITERAL if self.space.encoder else LITERAL_STATIC)).standard(self.pool)

    def _points(self, sparse: csr_array, vectors: Floats) -> Points:
        return Points(NGRAMS * sparse[:, self.used], vectors @ self.stretch.T)

    def _without_struck(self) -> Floats:
        """The projection that takes the meaning of struck-out words out of a vector."""
        identity = np.eye(len(self.space.centre), dtype=np.float32)
        if not self.struck:
            return identity
        basis = np.linalg.qr(directions.of_words(self.corpus, self.space, self.struck).T)[0]
        return np.asarray(identity - basis @ basis.T)

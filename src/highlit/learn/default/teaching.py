"""From a lesson in classification to the weights that it teaches."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, vstack

from highlit.learn.default import directions, head, hints
from highlit.learn.default.head import Guess, Linear, Points
from highlit.learn.default.ridge import narrowed
from highlit.learn.default.space import Pool
from highlit.learn.protocol import Floats, Lesson, Rows
from highlit.text import tfidf
from highlit.text.corpus import Corpus
from highlit.text.embedding import unit

NGRAMS = np.float32(0.85)  # the length of a document's n-gram features, beside a vector of length one
NAMES, NAMES_DOUBT = 0.3, 0.3
HIGHLIGHTS, HIGHLIGHTS_DOUBT = 0.7, 0.15
LITERAL = 0.08  # how much a hint's own words count, beside its meaning
LITERAL_STATIC = 0.5  # static vectors know less of meaning


class Teaching:
    def __init__(self, corpus: Corpus, lesson: Lesson, seed: int) -> None:
        self.corpus, self.lesson, pool = corpus, lesson, Pool.of(corpus, seed)
        self.struck = [word.lower() for word in hints.struck_out(lesson)]
        self.highlighted = directions.highlighted(corpus, pool.space, lesson.examples)
        self.space = pool.space
        long = [document for document in self.highlighted if document.salient.any()]
        if (
            len({label for document in long for label in document.labels}) > 1
        ):  # or attention would take sides
            self.space = pool.attentive(
                np.concatenate([d.vectors for d in long]), np.concatenate([d.salient for d in long])
            )
        self.stretch = pool.stretch @ self._without_struck()

        features, rows = tfidf.of(corpus), np.array([example.row for example in lesson.examples], int)
        self.tfidf, self.names, self.phrases = (
            features.tfidf,
            directions.names(lesson),
            hints.phrases(corpus, lesson),
        )
        hinted = [*self.names.values(), *(text for own in self.phrases.values() for text in own)]
        used = narrowed(vstack([features.rows[rows], self.tfidf(hinted)], "csr"))[1]
        self.used = np.setdiff1d(used, hints.muted(corpus, features, lesson), assume_unique=True)

        member = [[label in example.labels for label in lesson.classes] for example in lesson.examples]
        self.member = np.array(member, int).reshape(len(rows), len(lesson.classes))
        parts = np.array_split(rows, 1 + len(rows) // 1000)
        self.vectors = np.concatenate(
            [self.space.documents(self.space.passages(corpus, part)) for part in parts]
        )
        self.examples = Points(self._sparse(features.rows[rows]), self.vectors @ self.stretch.T)
        self.pool = Points(
            self._sparse(features.rows[pool.rows]), self.space.documents(pool.passages) @ self.stretch.T
        )

    def logits(self) -> Linear:
        """Weights on the unstretched vector. Classes that may come together get a yes-or-no model each."""
        classes = self.lesson.classes
        if not classes:
            return Linear(np.zeros((len(self.used), 0)), np.zeros((len(self.stretch), 0)), np.zeros(0))
        named = directions.of_names(self.corpus, self.space, self.names, classes)
        marked, counts = directions.of_highlights(self.corpus, self.space, self.highlighted, self.lesson)
        hinted = [
            self._hint(named, [{self.names.get(label, ""): 1} for label in classes]),
            self._hint(marked, list(self.phrases.values())),
        ]
        if self.lesson.multilabel:
            each = [
                self._fit(self.member[:, i], hinted, counts, np.outer(one, [0, 1])) @ np.array([-1, 1])
                for i, one in enumerate(np.eye(len(classes)))
            ]
            model = Linear(
                *(
                    np.stack(parts, axis=-1)
                    for parts in zip(*(vars(one).values() for one in each), strict=True)
                )
            )
        else:
            model = self._fit(self.member.argmax(axis=1), hinted, counts, np.eye(len(classes)))
        return Linear(model.sparse, self.stretch.T @ model.dense, model.bias)

    def _fit(
        self, truth: Rows, hinted: Sequence[tuple[Linear, Linear]], counts: Floats, mix: Floats
    ) -> Linear:
        """`mix` takes the lesson's classes to those of this model."""
        counts = counts @ mix
        trust = counts.mean() / (counts.mean() + 2)
        literal = LITERAL if self.space.encoder else LITERAL_STATIC
        beliefs = [(NAMES, NAMES_DOUBT), (HIGHLIGHTS * trust, HIGHLIGHTS_DOUBT)]
        guesses = [
            Guess(
                ((meaning @ mix).standard(self.pool) + (words @ mix).standard(self.pool) * literal).standard(
                    self.pool
                ),
                *belief,
            )
            for (meaning, words), belief in zip(hinted, beliefs, strict=True)
            if meaning.dense.any()
        ]
        return head.fit(self.examples, truth, len(counts), guesses, self.pool)

    def _hint(self, meanings: Floats, phrases: Sequence[dict[str, float]]) -> tuple[Linear, Linear]:
        """The scores that hints give by their meaning, and by their very words."""
        texts, weights = (
            [text for own in phrases for text in own],
            [w for own in phrases for w in own.values()],
        )
        member = csr_array(
            (np.array(weights, np.float32), np.arange(len(texts)), np.cumsum([0, *map(len, phrases)])),
            shape=(len(phrases), len(texts)),
        )
        words = unit((member @ self._sparse(self.tfidf(texts))).toarray()).T
        meanings, bias = self.stretch @ meanings, np.zeros(len(phrases), np.float32)
        return Linear(np.zeros_like(words), meanings, bias), Linear(words, np.zeros_like(meanings), bias)

    def _sparse(self, rows: csr_array) -> csr_array:
        return NGRAMS * rows[:, self.used]

    def _without_struck(self) -> Floats:
        """The projection that takes the meaning of struck-out words out of a vector."""
        identity = np.eye(len(self.space.centre), dtype=np.float32)
        if not self.struck:
            return identity
        words = directions.remembered(self.corpus, self.space, ("thing", *self.struck))
        basis = np.linalg.qr((words[1:] - words[0]).T)[0]
        return np.asarray(identity - basis @ basis.T)

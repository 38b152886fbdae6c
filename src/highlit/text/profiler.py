"""A record as one short vector, in the terms of the pile that it is in.

The mean of a record's sentence vectors blurs the one sentence that decides it. So a profile also says which
of the pile's kinds of sentence it has, what its rarer words mean, and which kinds of record it is near.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from highlit.text import landmarks, ngrams, static, themes
from highlit.text.embedding import Vectors, embed, unit
from highlit.text.tokens import WORD

Passages = Sequence[Sequence[str]]  # the passages of each of some records
Array = NDArray[Any]

WIDTH = 192
SENTENCE_THEMES, SENTENCE_SHARPNESS = 400, 12
RECORD_THEMES, RECORD_SHARPNESS, RECORDS_A_THEME = 100, 3, 5
MEAN, SHARES = 1.1, 1.2  # the weights of these parts, where the words and the record's themes have 1
TITLE = 0.2
DAMPING = 1 / 3  # a power: that a theme is there matters more than how much of the record it fills
VOCABULARY = 8000
BRIEF = 80  # characters after the title
BRIEF_DOUBT = 10  # records
_FLAT = (
    *("sentence_themes", "record_themes", "word_columns", "word_vectors", "axes"),
    *(f"{step}_centre" for step in ("mean", "sentence", "shares", "words", "brief", "nearness")),
)
LEARNT = (*_FLAT, "landmarks", "landmark_axes", "landmark_centre")


class Profiler:
    """Each step learns what it needs from the first records that it is given, and keeps to that.

    That of a model saved in format 2 is `flat`: it has no landmarks.
    """

    def __init__(self, model: str, learnt: dict[str, Array], flat: bool = False) -> None:
        self.model, self.learnt, self.flat = model, learnt, flat

    @classmethod
    def fitted(cls, model: str, sample: Passages) -> Self:
        columns, vectors = _vocabulary(sample)
        (profiler := cls(model, {"word_columns": columns, "word_vectors": vectors}))(sample)
        return profiler

    @classmethod
    def restored(cls, model: str, state: Mapping[str, Any]) -> Self:
        flat = "landmarks" not in state
        learnt = {name: state[name] for name in (_FLAT if flat else LEARNT)}
        return cls(model, learnt | {"word_columns": ngrams.checked(learnt["word_columns"])}, flat)

    @property
    def width(self) -> int:
        return len(self.learnt["landmark_axes"])

    def __call__(self, records: Passages) -> Vectors:
        """A vector for each record. The pile's centre is zero."""
        vectors = embed(self.model, [text for own in records for text in own])
        mean = self._centred("mean_centre", means(vectors, records))
        parts = MEAN * mean, SHARES * self._shares(vectors, records), self._words(records)
        own = self._fair(np.hstack(parts), records)
        whole = np.hstack([own, self._nearness(unit(own))])
        profiles = unit(whole @ self._learn("axes", lambda: _axes(whole)).T)
        return profiles if self.flat else self._by_landmarks(profiles)

    def _shares(self, vectors: Vectors, records: Passages) -> Vectors:
        """How much of each record's text goes to each theme of the pile's sentences."""
        vectors = self._centred("sentence_centre", vectors)
        found = self._learn("sentence_themes", lambda: themes.find(vectors, SENTENCE_THEMES))
        shares = themes.nearness(vectors, found, SENTENCE_SHARPNESS)
        lengths = np.array([len(text) + 1 for own in records for text in own], np.float32)
        totals = np.add.reduceat(shares * (lengths / shares.sum(axis=1))[:, None], _starts(records))
        return self._centred("shares_centre", unit(totals**DAMPING))

    def _words(self, records: Passages) -> Vectors:
        counts = ngrams.counts(list(map(" ".join, records)))[:, self.learnt["word_columns"]]
        counts.data = 1 + np.log(counts.data, dtype=np.float32)
        return self._centred("words_centre", unit(counts @ self.learnt["word_vectors"]))

    def _fair(self, vectors: Vectors, records: Passages) -> Vectors:
        """Without what the records that lack an abstract have in common, as that is not their subject."""
        brief = np.array([sum(map(len, own[1:])) < BRIEF for own in records], np.float32)
        centre = self._learn("brief_centre", lambda: brief @ vectors / (brief.sum() + BRIEF_DOUBT))
        return np.asarray(vectors - np.outer(brief, centre))

    def _nearness(self, vectors: Vectors) -> Vectors:
        count = min(RECORD_THEMES, 1 + len(vectors) // RECORDS_A_THEME)
        found = self._learn("record_themes", lambda: themes.find(vectors, count))
        return self._centred("nearness_centre", unit(themes.nearness(vectors, found, RECORD_SHARPNESS)))

    def _by_landmarks(self, vectors: Vectors) -> Vectors:
        found = self._learn("landmarks", lambda: landmarks.among(vectors))
        axes = self._learn("landmark_axes", lambda: landmarks.axes(found))
        places = landmarks.likeness(vectors, found) @ axes.T
        return np.asarray(places - self._learn("landmark_centre", lambda: places.mean(axis=0)))

    def _centred(self, name: str, vectors: Vectors) -> Vectors:
        return unit(vectors - self._learn(name, lambda: vectors.mean(axis=0, dtype=float)))

    def _learn(self, name: str, compute: Callable[[], Array]) -> Vectors:
        if name not in self.learnt:
            self.learnt[name] = np.asarray(compute(), np.float32)
        return self.learnt[name]


def means(vectors: Vectors, records: Passages) -> Vectors:
    """The mean of each record's passages, in which the first, usually the title, counts for more."""
    starts, sizes = _starts(records), np.array([[len(own)] for own in records], np.float32)
    return np.asarray(TITLE * vectors[starts] + (1 - TITLE) * np.add.reduceat(vectors, starts) / sizes)


def _starts(records: Passages) -> Array:
    return np.cumsum([0, *map(len, records[:-1])])


def _vocabulary(sample: Passages) -> tuple[Array, Vectors]:
    """The columns of the commonest words, and their static vectors, each as long as the word is rare."""
    found_in = Counter(word for own in sample for word in dict.fromkeys(WORD.findall(" ".join(own).lower())))
    words, counts = zip(*found_in.most_common(VOCABULARY) or [("a", 1)], strict=True)
    rarity = 1 + np.log(len(sample) / np.array(counts, np.float32))
    return ngrams.counts(words).indices, rarity[:, None] * unit(static.word_vectors(words))


def _axes(vectors: Vectors) -> Vectors:
    """The directions in which they differ most, strongest last. The rest would only slow every step."""
    return np.ascontiguousarray(np.linalg.eigh(vectors.T @ vectors)[1].T[-min(WIDTH, len(vectors)) :])

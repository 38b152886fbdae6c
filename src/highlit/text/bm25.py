"""Okapi BM25, which ranks records by a query before any is labelled."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array

from highlit.text import ngrams
from highlit.text.corpus import Corpus
from highlit.text.features import Features, features_of

K1, B = 1.5, 0.75


def bm25(corpus: Corpus, query: str, stop_words: frozenset[str]) -> NDArray[np.float64]:
    """Each record's score on title and text, without stop words."""
    return corpus.feature(("bm25", query, stop_words), lambda: _scores(corpus, query, stop_words))


def _scores(corpus: Corpus, query: str, stop_words: frozenset[str]) -> NDArray[np.float64]:
    features = features_of(corpus)
    stops = _words(features, " ".join(stop_words))
    terms = np.setdiff1d(_words(features, query), stops)
    lengths = corpus.feature(("lengths", stop_words), lambda: _lengths(features, stops))
    found_in, counts = features.tfidf.found_in[terms], _counts(features, terms)
    rarity = np.log((len(corpus) - found_in + 0.5) / (found_in + 0.5))
    counts.data /= counts.data + K1 * (1 - B + B * lengths[counts.row] / max(lengths.mean(), 1))
    return np.asarray(counts.tocsr() @ rarity)


def _words(features: Features, text: str) -> NDArray[Any]:
    columns = ngrams.counts([text]).indices
    places = features.tfidf.places(columns[columns < ngrams.WORD_COLUMNS])
    return places[places >= 0]


def _counts(features: Features, words: NDArray[Any]) -> coo_array:
    """How often each word is in each record, worked back from its weight."""
    counts = features.words[:, words].tocoo()
    counts.data = np.rint(
        np.exp(counts.data * features.norms[counts.row] / features.tfidf.rarity[words][counts.col] - 1)
    )
    return counts


def _lengths(features: Features, stops: NDArray[Any]) -> NDArray[Any]:
    words = np.setdiff1d(np.arange(features.words.shape[1]), stops)
    parts = np.array_split(words, 1 + features.words.nnz // 10_000_000)
    return np.asarray(sum(_counts(features, part).sum(axis=1) for part in parts))

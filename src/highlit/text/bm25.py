"""Okapi BM25, which ranks records by a query before any is labelled."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from highlit.text.corpus import Corpus
from highlit.text.ngrams import full_text
from highlit.text.tokens import WORD


def bm25(corpus: Corpus, query: str, k1: float = 1.5, b: float = 0.75) -> NDArray[np.float64]:
    """Each record's score on title and text, without stop words."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    def bag(text: str) -> Counter[str]:
        return Counter(word for word in WORD.findall(text.lower()) if word not in ENGLISH_STOP_WORDS)

    terms = list(bag(query))
    bags = (bag(full_text(record)) for record in corpus.records)
    table = np.array([[own.total(), *(own[term] for term in terms)] for own in bags], float)
    lengths, frequencies = np.split(table.reshape(len(corpus), 1 + len(terms)), [1], axis=1)
    found_in = np.count_nonzero(frequencies, axis=0)
    rarity = np.log((len(corpus) - found_in + 0.5) / (found_in + 0.5))
    return np.asarray(
        frequencies / (frequencies + k1 * (1 - b + b * lengths / max(lengths.mean(), 1))) @ rarity
    )

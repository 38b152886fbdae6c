"""Documents as the papers' methods see them: lower-cased words, in order or as counts."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, count
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from highlit.learn.protocol import Rows
from highlit.records import Highlight, Record
from highlit.text.corpus import Corpus
from highlit.text.ngrams import full_text
from highlit.text.stop_words import usual_in_research
from highlit.text.tokens import WORD, Word, words_of

MAX_WORDS = 5000
"""A document is read up to this many words, which bounds the memory of a training step."""

Marks = NDArray[np.bool_]


class Texts:
    """A corpus that has been read: each document is an array of positions in `vocabulary`."""

    def __init__(self, vocabulary: list[str], documents: list[NDArray[np.int32]]) -> None:
        self.vocabulary, self.documents = vocabulary, documents
        self._last_columns: tuple[Sequence[str] | None, Rows] = None, np.empty(0, np.intp)

    @cached_property
    def counts(self) -> Any:
        """Sparse word counts, one row per document."""
        words = np.concatenate([np.empty(0, np.int32), *self.documents])
        starts = np.cumsum([0, *map(len, self.documents)])
        shape = (len(self.documents), len(self.vocabulary))
        counts = csr_array((np.ones(len(words), np.float32), words, starts), shape=shape)
        counts.sum_duplicates()
        return counts

    @cached_property
    def frequencies(self) -> Rows:
        """The number of documents that hold each word."""
        return np.bincount(self.counts.indices, minlength=len(self.vocabulary))

    def columns(self, vocabulary: Sequence[str]) -> Rows:
        """Where each of our words stands in a model's vocabulary; -1 where it is missing."""
        asked, columns = self._last_columns
        if asked is not vocabulary:  # explaining many documents asks this of one vocabulary again and again
            known = {word: column for column, word in enumerate(vocabulary)}
            columns = np.array([known.get(word, -1) for word in self.vocabulary], dtype=np.intp)
            self._last_columns = vocabulary, columns
        return columns

    def bags(self, vocabulary: Sequence[str], rows: Rows) -> Any:
        """Sparse counts of a model's vocabulary in these rows."""
        columns = self.columns(vocabulary)
        known = np.flatnonzero(columns >= 0)
        shape = (len(columns), len(vocabulary))
        rename = csr_array((np.ones(len(known), np.float32), (known, columns[known])), shape=shape)
        return self.counts[rows] @ rename


@dataclass(frozen=True)
class Reader:
    """Leaves out struck-out phrases and, in screening, stop words and Latin words under three letters."""

    screening: bool = False
    struck: tuple[str, ...] = ()

    def read(self, corpus: Corpus) -> Texts:
        return corpus.feature(self, lambda: self._read(corpus.records))

    def tokens(self, record: Record) -> list[Word]:
        """The words that `read` finds in this record, with their offsets."""
        found = words_of(record)
        return list(compress(found, self._kept([token.text for token in found])))[:MAX_WORDS]

    def struck_tokens(self, record: Record) -> list[Word]:
        found = words_of(record) if self.struck else []
        return list(compress(found, _occurrences([token.text for token in found], map(_split, self.struck))))

    def marks(self, record: Record, highlights: Iterable[Highlight], keywords: Iterable[str]) -> Marks:
        """Which words a highlight touches or a keyword matches: the thesis's mask m."""
        tokens = self.tokens(record)
        phrases = [self._words(keyword) for keyword in keywords]
        marked = _occurrences([token.text for token in tokens], phrases)
        starts, ends = np.array([(token.start, token.end) for token in tokens]).reshape(-1, 2).T
        fields = np.array([token.field for token in tokens], dtype=str)
        for span in highlights:
            marked |= (fields == span.field) & (starts < span.end) & (ends > span.start)
        return marked

    def _read(self, records: Iterable[Record]) -> Texts:
        index: dict[str, int] = defaultdict(count().__next__)
        texts = (self._words(full_text(record)) for record in records)
        documents = [np.fromiter(map(index.__getitem__, words), np.int32) for words in texts]
        return Texts(list(index), documents)

    def _words(self, text: str) -> list[str]:
        words = _split(text)
        return list(compress(words, self._kept(words)))[:MAX_WORDS]

    def _kept(self, words: list[str]) -> list[bool]:
        kept = ~_occurrences(words, map(_split, self.struck))
        if self.screening:
            kept &= np.fromiter(map(is_content, words), bool)
        return list(kept.tolist())


def is_content(word: str) -> bool:
    return word not in usual_in_research() and not (len(word) < 3 and word.isascii())


def _split(text: str) -> list[str]:
    return list(map(str.lower, WORD.findall(text)))


def _occurrences(words: list[str], phrases: Iterable[list[str]]) -> Marks:
    found = np.zeros(len(words), bool)
    for phrase in filter(None, phrases):
        for start, word in enumerate(words):
            if word == phrase[0] and words[start : start + len(phrase)] == phrase:
                found[start : start + len(phrase)] = True
    return found

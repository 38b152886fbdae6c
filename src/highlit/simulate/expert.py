"""A simulated expert who highlights a word that marks the document's class (Sharma et al., via Sastry)."""

from collections.abc import Sequence

import numpy as np

from highlit.records import FIELDS, Highlight, Record
from highlit.text.ngrams import full_text
from highlit.text.tokens import WORD

LEAST_DOCUMENTS = 2
LEAST_SHARE = 0.05


class Expert:
    """Learns `words` for each class from labelled records.

    A word belongs to the class in which χ² finds it most over-represented. It is kept if it is that
    class's best word in at least 5% of the class's documents that contain it.
    """

    def __init__(self, records: Sequence[Record]) -> None:
        from sklearn.feature_extraction import DictVectorizer
        from sklearn.feature_selection import chi2

        classes = sorted({label for record in records for label in record.labels or ()})
        self.words: dict[str, frozenset[str]] = dict.fromkeys(classes, frozenset())
        counter = DictVectorizer()
        present = counter.fit_transform(dict.fromkeys(_words(record), 1) for record in records)
        common = np.flatnonzero(present.sum(axis=0) >= LEAST_DOCUMENTS)
        if not len(common) or len(classes) < 2:
            return
        present, words = present[:, common], counter.get_feature_names_out()[common]
        members = np.array([[label in (record.labels or ()) for record in records] for label in classes])
        over = members @ present > np.outer(members.mean(axis=1), present.sum(axis=0))
        scores = np.nan_to_num([chi2(present, own)[0] for own in members]) * over
        for i, label in enumerate(classes):
            own = np.flatnonzero((scores.argmax(axis=0) == i) & over[i])
            own = own[np.argsort(-scores[i, own], kind="stable")]
            documents = present[members[i]][:, own].sorted_indices()
            firsts = documents.indices[documents.indptr[:-1][np.diff(documents.indptr) > 0]]
            best_in, found_in = (np.bincount(ids, minlength=len(own)) for ids in (firsts, documents.indices))
            self.words[label] = frozenset(words[own[best_in >= LEAST_SHARE * found_in]])

    def highlights(self, record: Record, rng: np.random.Generator) -> tuple[Highlight, ...]:
        """Every occurrence of one known word of each of the record's classes, chosen at random."""
        labels, chosen = record.labels or (), {}
        for label in labels:
            if known := sorted(self.words.get(label, frozenset()) & _words(record)):
                chosen[known[rng.integers(len(known))]] = label if len(labels) > 1 else None
        return tuple(
            Highlight(*hit.span(), field, chosen[word])
            for field in FIELDS
            for hit in WORD.finditer(getattr(record, field))
            if (word := hit.group().lower()) in chosen
        )


def _words(record: Record) -> set[str]:
    return set(map(str.lower, WORD.findall(full_text(record))))

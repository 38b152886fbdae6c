"""The model's reasons, in words."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from highlit.learn.protocol import Floats
from highlit.learn.ranking import best
from highlit.records import Evidence, Field, Record
from highlit.text import ngrams
from highlit.text.corpus import Corpus
from highlit.text.tokens import WORD, Word, is_telling

MOST_SPANS = 6
FAINT = 0.4  # evidence weaker than this share of the strongest is not shown
_SAMPLE, _VOCABULARY = 1000, 1500


def strongest(
    record: Record, words: Sequence[Word], weights: Floats, label: str, bar: float
) -> list[Evidence]:
    """The words whose weight reaches the bar, with neighbours joined; each phrase once, strongest first."""
    spans: list[tuple[Field, int, int, float]] = []
    for i in np.flatnonzero((weights >= bar) & (weights > 0)).tolist():
        field, start, end, _ = words[i]
        weight = float(weights[i])
        if (
            spans
            and spans[-1][0] == field
            and not getattr(record, field)[spans[-1][2] : start].strip(" -'’`")
        ):
            _, start, _, before = spans.pop()
            weight += before
        spans.append((field, start, end, weight))
    spans.sort(key=lambda span: span[3])
    once = {getattr(record, field)[a:b].lower(): (field, a, b, w) for field, a, b, w in spans}
    spans = sorted(once.values(), key=lambda span: -span[3])
    return [
        Evidence(a, b, field, getattr(record, field)[a:b], label, w) for field, a, b, w in spans[:MOST_SPANS]
    ]


def vocabulary(corpus: Corpus, rows: Sequence[int] = ()) -> Counter[str]:
    """The commonest words of the corpus and of the given rows, with their documents in a sample."""

    def count(rows: Sequence[int]) -> Counter[str]:
        texts = (ngrams.full_text(corpus.records[row]).lower() for row in rows[:: 1 + len(rows) // _SAMPLE])
        found = Counter(word for text in texts for word in dict.fromkeys(WORD.findall(text)))
        return Counter(dict([(w, n) for w, n in found.most_common() if is_telling(w)][:_VOCABULARY]))

    return corpus.feature("vocabulary", lambda: count(range(len(corpus)))) + count(rows)


def leading(words: Sequence[str], weights: Floats, count: int) -> list[tuple[str, float]]:
    return [(words[i], float(weights[i])) for i in best(weights, count) if weights[i] > 0]

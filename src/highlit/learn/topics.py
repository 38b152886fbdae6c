"""The topics of a corpus, for methods that find none themselves."""

import warnings

from highlit.learn.ranking import best
from highlit.text.corpus import Corpus
from highlit.text.ngrams import full_text
from highlit.text.tokens import WORD, is_telling

TOPICS, SAMPLE, WORDS = 8, 1500, 3000


def topics(corpus: Corpus, count: int) -> list[list[str]]:
    """The leading words of each factor in a non-negative factorisation of a sample's tf-idf."""
    from sklearn.decomposition import NMF
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.feature_extraction.text import TfidfVectorizer

    sample = (corpus.records[row] for row in range(0, len(corpus), 1 + len(corpus) // SAMPLE))
    bags = [list(filter(is_telling, WORD.findall(full_text(record).lower()))) for record in sample]
    if sum(map(bool, bags)) < 2 * TOPICS:
        return []
    vectorizer = TfidfVectorizer(analyzer=list, max_features=WORDS, sublinear_tf=True)
    table = vectorizer.fit_transform(bags)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        factors = NMF(min(TOPICS, table.shape[1]), max_iter=60, random_state=0).fit(table).components_
    words = vectorizer.get_feature_names_out()
    return [[str(words[i]) for i in best(own, count) if own[i] > 0] for own in factors if own.any()]

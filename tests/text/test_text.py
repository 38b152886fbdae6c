from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer

from highlit import Highlight, InputError, Record
from highlit.text import cache, ngrams
from highlit.text.bm25 import bm25
from highlit.text.choice import is_english
from highlit.text.corpus import Corpus
from highlit.text.features import features_of
from highlit.text.sentences import LONGEST, passages, sentences
from highlit.text.spans import locate
from highlit.text.stop_words import STOP_WORDS
from highlit.text.tokens import WORD, words

TEXTS = st.text(st.sampled_from("ab .!?\n\r\t_é好。😀İ\ud800") | st.characters(), max_size=80)


def spelt(text, spans):
    return [text[start:end] for start, end in spans]


def test_words_of_any_script():
    text = "Café_2 很好 हिन्दी 😀ok"
    assert spelt(text, words(text)) == ["Café", "2", "很", "好", "हिन्दी", "😀", "ok"]


@given(st.lists(TEXTS, max_size=4))
def test_counts_are_those_of_the_words_and_their_pairs(texts):
    counts = ngrams.counts(texts)
    for row, text in enumerate(texts):
        own = WORD.findall(text.lower())
        assert sorted(counts[[row]].data) == sorted(
            [*Counter(own).values(), *Counter(pairwise(own)).values()]
        )
        assert (counts[[row]] != ngrams.counts([text])).nnz == 0


def test_every_character_is_counted_in_the_words_that_it_is_found_in():
    texts = [f"a{chr(code)}b".lower() for code in range(0x20000)]
    sizes = [2 * len(WORD.findall(text)) - 1 for text in texts]  # the words and their pairs
    assert ngrams.counts(texts).sum(axis=1).tolist() == sizes


@given(TEXTS, st.integers(1, 30))
def test_sentences_hold_every_visible_character_once(text, repeats):
    text *= repeats
    found = spelt(text, sentences(text))
    assert "".join("".join(found).split()) == "".join(text.split())
    assert all(len(sentence) <= LONGEST + 1 for sentence in found)


def test_abbreviations_do_not_end_a_sentence():
    text = "We compared a low dose of it vs. placebo, e.g. in rats. It worked well in most of the animals."
    assert [s[:8] for s in spelt(text, sentences(text))] == ["We compa", "It worke"]


def test_a_long_document_is_read_to_its_end():
    assert passages(Record(text="word " * 5000 + "end"))[-1].text.endswith("end")


def test_a_string_matches_whole_words_or_failing_that_substrings():
    record = Record(title="Cat", text="😀 cat\r\nconcatenate")
    assert locate(record, ["CAT"]) == (Highlight(0, 3, "title"), Highlight(2, 5))
    assert locate(record, ["caten"]) == (Highlight(10, 15),)


@pytest.mark.parametrize("bad", ["dog", " ", (2, 2), (-1, 2), (0, 99), (0.5, 2), (1,), Highlight(0, 1, "x")])
def test_bad_highlights_are_refused(bad):
    with pytest.raises(InputError, match="highlight"):
        locate(Record(text="a cat"), [bad])


PETS = [
    "cats chase mice and cats sleep",
    "dogs chase cats",
    "",
    "mice eat the cheese",
    "birds sing",
    "fish swim",
]


def test_tfidf_agrees_with_scikit_learn():
    features = features_of(Corpus([Record(text=text) for text in PETS]))
    theirs = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True).fit_transform(PETS)
    for ours in features.rows, features.tfidf(PETS):
        np.testing.assert_allclose((ours @ ours.T).toarray(), (theirs @ theirs.T).toarray(), atol=1e-6)


def test_bm25_follows_its_formula():
    scores = bm25(Corpus([Record(text=text) for text in PETS]), "the CATS", STOP_WORDS)
    rarity, mean_length = np.log(4.5 / 2.5), 15 / 6
    expected = [rarity * tf / (tf + 1.5 * (0.25 + 0.75 * n / mean_length)) for tf, n in [(2, 5), (1, 3)]]
    np.testing.assert_allclose(scores, [*expected, 0, 0, 0, 0], rtol=1e-5)


def test_features_come_back_from_disk_and_heal(monkeypatch, tmp_path):
    monkeypatch.setenv("HIGHLIT_CACHE", str(tmp_path))
    monkeypatch.setattr("highlit.text.features.LARGE", 2)
    records = [Record(text=text) for text in PETS]
    first = features_of(Corpus(records, "key")).rows
    assert (features_of(Corpus([Record()] * len(records), "key")).rows != first).nnz == 0
    next(cache.folder().rglob("data.npy")).write_bytes(b"damaged")
    assert (features_of(Corpus(records, "key")).rows != first).nnz == 0


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("The parcel came late and the box was crushed", True),
        ("Das Paket kam zu spät und der Karton war leider zerdrückt", False),
        ("El paquete llegó tarde y la caja estaba aplastada", False),
        ("包裹来晚了", False),
        ("Посылка опоздала", False),
    ],
)
def test_language(text, english):
    assert is_english([Record(text=text)] * 30) is english


def test_features_built_in_blocks_are_those_of_the_whole(monkeypatch):
    rng = np.random.default_rng(0)
    texts = [" ".join(rng.choice(list("abcdefghij"), rng.integers(6))) for _ in range(53)]
    monkeypatch.setattr("highlit.text.features._CHUNK", 3)
    monkeypatch.setattr("highlit.text.features._BLOCK", 20)
    found = features_of(Corpus([Record(text=text) for text in texts]))
    rows = found.tfidf(texts).toarray()
    np.testing.assert_allclose(found.rows.toarray(), rows, rtol=1e-6)
    np.testing.assert_allclose(found.words.toarray(), rows[:, :11], rtol=1e-6)

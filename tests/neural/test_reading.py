from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from neural.toy import CLASSES, taught
from sklearn.naive_bayes import MultinomialNB

from highlit.learn import methods
from highlit.learn.baselines.reading import MAX_WORDS, Reader
from highlit.learn.baselines.taught import Taught
from highlit.learn.protocol import Example, Lesson
from highlit.records import Highlight, Keyword, Record
from highlit.text.corpus import Corpus
from highlit.text.spans import locate

TEXT = st.text("ab Iİß.\n火🚀é_1", max_size=30)


@given(TEXT, TEXT, st.booleans(), st.lists(TEXT, max_size=2))
def test_offsets_and_ids_describe_the_same_words(title, text, screening, struck):
    record, reader = Record(title=title, text=text), Reader(screening, tuple(struck))
    tokens, texts = reader.tokens(record), reader.read(Corpus([record]))
    words = [texts.vocabulary[word] for word in texts.documents[0]]
    assert words == [getattr(record, token.field)[token.start : token.end].lower() for token in tokens]
    assert texts.counts.sum() == len(words)
    assert words == [texts.vocabulary[word] for word in texts.documents[0]]


def test_screening_drops_stop_words_and_short_latin_ones():
    tokens = Reader(screening=True).tokens(Record(title="The ML system of defects", text="火箭"))
    assert [token.text for token in tokens] == ["defects", "火", "箭"]


def test_a_very_long_text_is_read_up_to_the_limit():
    record = Record(text="word " * (MAX_WORDS + 9))
    assert (
        len(Reader().read(Corpus([record])).documents[0]) == len(Reader().marks(record, (), ())) == MAX_WORDS
    )


def test_marks_come_from_highlights_and_whole_keywords_of_the_document_s_own_class():
    record = Record(title="Fault prediction", text="faults in a fault tree, says Ann")
    spans = (Highlight(19, 21), Highlight(29, 32, label="b"))
    keywords = (Keyword("FAULT  prediction", "a"), Keyword("says", "b"), Keyword("in", "a"))
    lesson = Lesson("classify", ("a", "b"), (Example(0, ("a",), spans),), keywords)
    (marks,) = Taught(Corpus([record]), lesson, Reader()).marks
    assert [t.text for t, m in zip(Reader().tokens(record), marks, strict=True) if m] == [
        "fault",
        "prediction",
        "in",
        "tree",
    ]


@pytest.mark.parametrize("method", ["nb-em", "dual-cnn", "dual-encoder"])
def test_a_struck_out_word_changes_nothing(method, tiny_encoder):
    corpus, lesson = taught()
    options = {"nb-em": {}, "dual-cnn": {"epochs": 1}, "dual-encoder": {"epochs": 1, "model": tiny_encoder}}
    learner = methods.make(method, 0, options[method])
    learner.fit(corpus, replace(lesson, keywords=(Keyword("Rocket", None),)))
    found = learner.predict_proba(
        Corpus([Record(text=t) for t in ("a rocket table", "a table", "a orbit table")])
    )
    assert np.allclose(found[0], found[1], atol=1e-6) and not np.allclose(found[1], found[2], atol=1e-6)


@pytest.mark.parametrize("method", ["dual-cnn", "dual-gru", "dual-vae", "dual-encoder", "sharma-rationales"])
@pytest.mark.parametrize("marked", [0, 1])
def test_highlights_decide_between_words_that_labels_cannot(method, marked, tiny_encoder):
    pairs = {"food": ("bread", "tennis"), "space": ("rocket", "cheese")}
    records = [Record(text=f"{a} morning window people {b} letter") for a, b in pairs.values()] * 2
    labels = [*pairs] * 2
    examples = (Example(i, (labels[i],), locate(records[i], [pairs[labels[i]][marked]])) for i in range(4))
    options = {"dual-encoder": {"model": tiny_encoder, "rate": 1e-3}, "sharma-rationales": {}}
    learner, corpus = methods.make(method, 0, options.get(method, {"schedule": "quick"})), Corpus(records)
    learner.fit(corpus, Lesson("classify", CLASSES[:2], tuple(examples)))
    for row, pair in enumerate(pairs.values()):
        strongest = learner.explain(corpus, row)[0].text
        assert pair[marked] in strongest and pair[1 - marked] not in strongest


def test_em_without_a_pool_is_naive_bayes():
    corpus, lesson = taught(12, 12)
    learner = methods.make("nb-em")
    learner.fit(corpus, lesson)
    counts = Reader().read(corpus).counts.toarray()
    expected = MultinomialNB().fit(counts, [e.labels[0] for e in lesson.examples]).predict_proba(counts)
    np.testing.assert_allclose(learner.predict_proba(corpus), expected, atol=1e-6)


def test_em_learns_words_that_no_example_holds():
    corpus = Corpus([Record(text=text) for text in ["bread", "rocket", *["bread soup", "rocket orbit"] * 5]])
    learner = methods.make("nb-em")
    learner.fit(corpus, Lesson("classify", CLASSES[:2], (Example(0, ("food",)), Example(1, ("space",)))))
    assert learner.predict_proba(Corpus([Record(text="orbit")]))[0, 1] > 0.6

"""What every one of the papers' methods must do."""

import json
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from neural.toy import CLASSES, SIGNS, documents, taught

from highlit.errors import InputError
from highlit.learn import methods
from highlit.learn.loop import Loop
from highlit.learn.methods import PAPER_METHODS
from highlit.learn.protocol import Example, Lesson, Stochastic
from highlit.records import SCREENING_CLASSES, Keyword, Record
from highlit.text.corpus import Corpus

VARIANTS = {
    "labels-only/gru": {"network": "gru"},
    "scaled-input/gru": {"network": "gru"},
    "dual-cnn/characters": {"characters": True},
    "dual-vae/characters": {"characters": True},
    "mc-dropout-cnn/kim": {"trunk": "kim"},
    "dirichlet-vae/rsvi": {"gradients": "rsvi"},
    "sharma-rationales/svm": {"model": "svm"},
    "sharma-rationales/bayes": {"model": "naive-bayes"},
}
ODD = [
    Record(),
    Record(text="?!"),
    Record(text="soup"),
    Record(text="火箭 🚀 İstanbul \ud800 zzzqq"),
    Record(title="orbit"),
]


@pytest.fixture(scope="module", params=[*PAPER_METHODS, *VARIANTS])
def case(request, tiny_encoder):
    """A method's name, and options that keep it quick."""
    name, options = request.param.partition("/")[0], dict(VARIANTS.get(request.param, {}))
    if name == "dual-encoder":
        options |= {"model": tiny_encoder, "rate": 1e-3}
    elif PAPER_METHODS[name].extra:
        options |= {"schedule": "quick"} | ({"passes": 5} if PAPER_METHODS[name].stochastic else {})
    return name, json.dumps(options)


def make(case, seed=0, brief=False):
    name, options = case
    return methods.make(
        name, seed, json.loads(options) | ({"epochs": 1} if brief and PAPER_METHODS[name].extra else {})
    )


@cache
def fitted(case):
    learner = make(case)
    learner.fit(*taught(24, 42))
    return learner


def assert_probabilities(found, documents, classes):
    assert found.shape == (documents, classes)
    assert (found >= 0).all()
    np.testing.assert_allclose(found.sum(axis=1), 1, atol=1e-6)


def test_it_learns_and_predicts_another_corpus(case):
    records, labels, _ = documents(60, seed=1)
    found = fitted(case).predict_proba(Corpus(records))
    assert_probabilities(found, 60, 3)
    assert np.mean(np.array(CLASSES)[found.argmax(axis=1)] == labels) > 0.6  # chance is 0.33


def test_a_prediction_does_not_depend_on_the_other_documents(case):
    records = [*documents(5, seed=2)[0], *ODD]
    learner, rows = fitted(case), np.array([7, 2, 5])
    together = learner.predict_proba(Corpus(records))
    assert_probabilities(together, len(records), 3)
    np.testing.assert_allclose(learner.predict_proba(Corpus(records), rows), together[rows], atol=1e-4)
    for row in rows:
        np.testing.assert_allclose(learner.predict_proba(Corpus([records[row]]))[0], together[row], atol=1e-4)
    assert learner.predict_proba(Corpus(records), rows[:0]).shape == (0, 3)


def test_explanations_are_spans_of_the_document_for_its_predicted_class(case):
    corpus, learner = Corpus([*documents(6, seed=3)[0], *ODD]), fitted(case)
    predicted = learner.predict_proba(corpus).argmax(axis=1)
    found = [learner.explain(corpus, row) for row in range(len(corpus))]
    assert all(found[:6]) and found[6] == []
    for record, spans, label in zip(corpus.records, found, predicted, strict=True):
        assert all(
            getattr(record, s.field)[s.start : s.end] == s.text and s.label == CLASSES[label] for s in spans
        )
        assert [s.weight for s in spans] == sorted((s.weight for s in spans), reverse=True)
    assert set(learner.top_words(corpus, 3)) == set(CLASSES)


def test_its_state_is_plain_data_and_restores_it(case):
    corpus, learner, copy = Corpus(documents(6, seed=4)[0]), fitted(case), make(case)
    state = learner.state()
    arrays = {name: value for name, value in state.items() if isinstance(value, np.ndarray)}
    assert all(array.dtype != object for array in arrays.values())
    copy.restore(json.loads(json.dumps({name: state[name] for name in state.keys() - arrays})) | arrays)
    np.testing.assert_array_equal(copy.predict_proba(corpus), learner.predict_proba(corpus))
    assert copy.explain(corpus, 0) == learner.explain(corpus, 0)


def test_it_can_be_sampled_exactly_if_the_table_says_so(case):
    learner, corpus = fitted(case), Corpus(documents(6, seed=5)[0])
    assert isinstance(learner, Stochastic) == PAPER_METHODS[case[0]].stochastic
    if isinstance(learner, Stochastic):
        passes = learner.sample_proba(corpus)
        assert passes.shape[1:] == (6, 3) and passes.std(axis=0).max() > 0
        np.testing.assert_array_equal(learner.sample_proba(corpus), passes)


def test_the_outcome_depends_on_the_lesson_and_the_seed_alone(case):
    corpus, lesson = taught(6, 12)
    used, fresh = make(case, brief=True), make(case, brief=True)
    used.fit(*taught(3, 5))
    used.fit(corpus, replace(lesson, examples=lesson.examples[::-1]))
    fresh.fit(*taught(6, 12))
    np.testing.assert_array_equal(used.predict_proba(corpus), fresh.predict_proba(corpus))


@pytest.mark.parametrize(
    "rows", [(), (0, 3), (0, 1), (0, 1, 6)], ids=["none", "one class", "two of three", "an empty text"]
)
def test_it_works_with_next_to_no_examples(case, rows):
    corpus = Corpus([*documents(6)[0], *ODD])
    learner, copy = make(case, brief=True), make(case, brief=True)
    learner.fit(corpus, Lesson("classify", CLASSES, tuple(Example(row, (CLASSES[row % 3],)) for row in rows)))
    copy.restore(learner.state())
    assert_probabilities(copy.predict_proba(corpus), len(corpus), 3)
    assert isinstance(copy.explain(corpus, 0), list)


def test_screening_starts_from_the_keywords_and_goes_on_with_a_model(case):
    records, labels, _ = documents(15)
    keywords = tuple(Keyword(word, "relevant") for word in SIGNS["space"])
    loop = Loop(
        Corpus(records), case[0], options=make(case, brief=True).options.model_dump(exclude_unset=True)
    )
    lesson = Lesson("screen", SCREENING_CLASSES, keywords=keywords)
    loop.teach(lesson)
    assert {labels[row] for row in loop.choose(np.arange(15), 3)} == {"space"}
    loop.teach(replace(lesson, examples=(Example(0, ("irrelevant",)), Example(1, ("relevant",)))))
    assert loop.choose(np.arange(2, 15), 1) == 2 + loop.probabilities()[2:, 1].argmax()


def test_what_cannot_work_is_refused(case):
    corpus, lesson = taught()
    with pytest.raises(InputError, match="one class"):
        make(case).fit(corpus, replace(lesson, multilabel=True))
    with pytest.raises(InputError, match="Unknown option 'colour'"):
        methods.make(case[0], 0, {"colour": "red"})

import numpy as np
import pytest

from highlit import Classifier, Highlight, Record, demo
from highlit.learn.default import calibration
from highlit.learn.loop import Loop
from highlit.learn.protocol import Example, Lesson
from highlit.text.corpus import Corpus


def confidence_and_accuracy(distance, seed):
    """Two normal classes that lie `distance` apart, and ten examples to calibrate on."""
    rng = np.random.default_rng(seed)
    truth = np.arange(2010) % 2
    lead = distance * (truth - 0.5) + rng.normal(size=len(truth))
    scores = np.outer(lead / lead.std(), [-1, 1]) / np.sqrt(2)
    slope = calibration.slope(scores[:10], truth[:10], np.zeros(2), calibration.usual_slope(scores[10:]))
    chances = calibration.softmax(slope * scores[10:])
    return chances.max(axis=1).mean(), (chances.argmax(axis=1) == truth[10:]).mean()


@pytest.mark.parametrize("distance", [1, 2, 3, 4])
def test_ten_examples_and_the_pool_give_fair_probabilities(distance):
    confidence, accuracy = np.mean([confidence_and_accuracy(distance, seed) for seed in range(20)], axis=0)
    assert -0.12 < confidence - accuracy < 0.03


def test_a_handful_of_unlabelled_documents_says_little_of_clarity():
    clear = np.array([[1.0, -1], [-1, 1]])
    none, few, many = (calibration.usual_slope(np.tile(clear, (count, 1))) for count in (0, 1, 500))
    assert none < few < 1.2 * none < many / 3


def test_highlights_of_one_class_teach_attention_more_cautiously():
    filler = "The shop opens at nine and closes at six. The street outside is quiet most days. " * 2
    opinions = ["The bread was wonderful and fresh. ", "The soup was horrible and cold. "]
    corpus = Corpus([Record(text=opinions[i % 2] + filler * (2 + i % 3)) for i in range(12)])

    def attention(*marked):
        spans = {label: (Highlight(0, 30),) * (label in marked) for label in "ab"}
        loop = Loop(corpus)
        loop.teach(
            Lesson("classify", ("a", "b"), tuple(Example(i, (c,), spans[c]) for i, c in enumerate("abab")))
        )
        assert loop.probabilities().argmax(axis=1).tolist() == [0, 1] * 6
        space = loop.learner.model.space
        return space.passages(corpus, [4]).attention(space.salience).data[0]

    assert attention() < attention("a") < attention("a", "b")


@pytest.mark.parametrize("stock_label", [None, "blank"])
def test_many_copies_of_a_stock_answer_do_not_spoil_the_rest(stock_label):
    messages, stock = demo.messages()[:200], "No comment."
    texts, labels = [one.text for one in messages], [one.labels[0] for one in messages]
    taught = [*zip(texts[:20], labels[:20], strict=True), *[(stock, stock_label)] * bool(stock_label)]

    def accuracy(copies):
        model = Classifier(encoder="none").fit(
            *zip(*taught, strict=True), unlabelled=texts + [stock] * copies
        )
        assert not stock_label or model.predict([stock])[0] == stock_label
        return np.mean(np.array(model.predict(texts)) == labels)

    assert accuracy(1000) > accuracy(1) - 0.02

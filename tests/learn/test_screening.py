import numpy as np
import pytest
import tiny_encoder
from scipy.sparse import csr_array

from highlit import Highlight, Record
from highlit.learn.default import pile, weighing
from highlit.learn.default.hints import inclusion_statements
from highlit.learn.loop import Loop
from highlit.learn.protocol import Example, Lesson
from highlit.records import SCREENING_CLASSES, Keyword
from highlit.text.corpus import Corpus

TOPICS = ["otter", "heron", "beaver", "salmon", "newt"]
ALL = np.arange(300)


@pytest.fixture(scope="module")
def corpus():
    rng = np.random.default_rng(0)
    filler = [f"word{i}" for i in range(400)]
    return Corpus([Record(text=" ".join([TOPICS[i % 5], *rng.choice(filler, 8)])) for i in ALL])


def taught(corpus, *examples, **lesson):
    loop = Loop(corpus)
    loop.teach(Lesson("screen", SCREENING_CLASSES, examples, **lesson))
    return loop


def topics(rows):
    return {TOPICS[row % 5] for row in rows}


def labelled(count):
    return [Example(row, ("irrelevant" if row % 5 else "relevant",)) for row in range(count)]


@pytest.mark.parametrize(
    "lesson",
    [
        {"keywords": (Keyword("heron", "relevant"),)},
        {"criteria": "Studies of the heron are included. We excluded all work on the otter or the newt."},
    ],
)
def test_the_first_records_follow_keywords_or_criteria(corpus, lesson):
    assert topics(taught(corpus, **lesson).choose(ALL, 20)) == {"heron"}


def test_one_highlight_is_enough(corpus):
    loop = taught(corpus, Example(0, ("relevant",), (Highlight(0, 5),)))
    assert np.mean(loop.choose(ALL[1:], 30) % 5 == 0) > 0.5  # a fifth by chance
    assert next(e.text for e in loop.explain(5) if e.label == "relevant").startswith("otter")


def test_highlights_against_count_against(corpus):
    def share_of_herons(count):
        against = (Highlight(0, 5, label="irrelevant"),)
        examples = [Example(row, ("relevant",), against * (row < 5 * count)) for row in range(1, 20, 5)]
        chances = taught(corpus, *examples).probabilities()[20:, 1]
        return chances[1::5].sum() / chances.sum()

    assert share_of_herons(0) > share_of_herons(1) > 0.2 > share_of_herons(4)


def test_one_careless_highlight_does_not_outweigh_the_criteria(corpus):
    slip = Example(1, ("irrelevant",), (Highlight(0, 5),))
    loop = taught(corpus, Example(6, ("relevant",)), slip, criteria="Include the heron.")
    assert np.mean(loop.choose(ALL[7:], 20) % 5 == 1) > 0.8


def test_the_wording_of_criteria_is_not_their_subject():
    texts = ["inclusion criteria were included", "the heron", "a newt", "an otter"]
    chances = taught(Corpus([Record(text=text) for text in texts]), criteria="Inclusion criteria: heron")
    assert chances.choose(np.arange(4), 1).tolist() == [1]


def test_words_such_as_back_and_computer_are_shown_as_evidence():
    texts = ["the back", "a computer", "of a newt", "an otter"]
    loop = taught(Corpus([Record(text=text) for text in texts]), criteria="Include the back, or a computer")
    assert [[one.text for one in loop.explain(row)] for row in (0, 1)] == [["back"], ["computer"]]


def test_a_pile_of_two_is_sure_of_nothing():
    loop = taught(Corpus([Record(text="an otter"), Record(text="the heron")]))
    chances = loop.learner.predict_proba(Corpus([Record(text="a newt"), Record(text="otter")]))[:, 1]
    assert ((chances > 0) & (chances < 0.5)).all()


def test_labels_teach_and_a_struck_word_is_forgotten(corpus):
    loop = taught(corpus, *labelled(60))
    assert topics(loop.choose(ALL[60:], 10)) == {"otter"}
    assert loop.top_words(1)["relevant"][0][0] == "otter"
    struck = taught(corpus, *labelled(60), keywords=(Keyword("Otter", None),))
    assert "otter" not in dict(struck.top_words(50)["relevant"])
    assert len(topics(struck.choose(ALL[60:], 10))) > 1


def test_an_unusual_find_lifts_its_kind_more_than_an_equal_weight_would(monkeypatch):
    kinds = ["otter in a holt"] * 20 + ["heron on the wing"] * 2 + ["salmon up river"] * 20
    corpus = Corpus([Record(text=f"{kind} {row}") for row, kind in enumerate(kinds)])
    examples = [Example(row, ("relevant" if row < 21 else "irrelevant",)) for row in range(41) if row != 21]

    def heron_lead():
        heron, salmon = taught(corpus, *examples).learner.model.scores(corpus)[[21, 41]]
        return heron - salmon

    weighted = heron_lead()
    monkeypatch.setattr(weighing, "UNUSUAL", 0)
    assert weighted > 1.1 * heron_lead() > 0


def test_a_find_s_profile_counts_towards_being_unusual_up_to_a_limit():
    profiles = np.repeat(np.eye(2, dtype=np.float32), [49, 1], axis=0)
    noise = weighing.noise(np.ones(50, bool), csr_array((50, 3), dtype=np.float32), profiles)
    assert 3 < noise[0] / noise[-1] < 4


def test_finds_that_are_all_alike_weigh_the_same():
    rows, truth = csr_array(np.full((9, 7), 7**-0.5, np.float32)), np.arange(9) < 6
    noise = weighing.noise(truth, rows, np.zeros((9, 0), np.float32))
    assert noise[:6] == pytest.approx(np.full(6, noise[0]), rel=1e-3)
    assert (1 / noise[truth]).sum() == pytest.approx(10 * (1 / noise[~truth]).sum())


def test_a_large_pile_is_ranked_alike_through_a_shortlist(corpus, monkeypatch):
    exact = taught(corpus, *labelled(60)).choose(ALL[60:], 3)
    monkeypatch.setattr(pile, "SHORTLIST", 24)
    monkeypatch.setattr(pile, "SHORTLIST_EACH", 2)
    loop = taught(corpus, *labelled(60))
    model = loop.learner.model
    assert len(model.pile.shortlist(ALL[60:], 3, model.weights, model.deep)) == 30
    assert loop.choose(ALL[60:], 3).tolist() == exact.tolist()


@pytest.fixture(params=["none", "deep"])
def encoder(request, tmp_path):
    return str(tiny_encoder.write(tmp_path / "tiny")) if request.param == "deep" else "none"


def test_other_records_are_scored_as_the_pile_s_own(corpus, encoder):
    (own := Corpus(corpus.records, profiled=True)).prepare(encoder)
    loop = taught(own, *labelled(20), criteria="otters")
    assert loop.learner.model.deep.any() == (encoder != "none")
    np.testing.assert_allclose(
        loop.learner.predict_proba(corpus), loop.probabilities(), atol=1e-5 if encoder == "none" else 1e-3
    )


def test_finds_overrule_criteria_that_they_do_not_fit(corpus):
    def share_of_herons(count):
        loop = taught(corpus, *labelled(count), criteria="Include the heron.")
        return np.mean(loop.choose(ALL[200:], 20) % 5 == 1)

    assert (share_of_herons(0), share_of_herons(200)) == (1, 0)


@pytest.mark.parametrize("texts", [[""], ["", "?"], ["one"], ["same", "same"]])
def test_piles_with_next_to_nothing_in_them(texts, encoder):
    (corpus := Corpus([Record(text=text) for text in texts], profiled=True)).prepare(encoder)
    for examples in (), (Example(0, ("irrelevant",)),):
        loop = taught(corpus, *examples, criteria="otters")
        assert len(loop.choose(np.arange(len(texts)), 5)) == len(texts)
        assert np.isfinite(loop.probabilities()).all()
        assert all(evidence.text in texts for evidence in loop.explain(0))


def test_criteria_under_an_exclusion_heading_are_left_out():
    criteria = "Exclusion criteria:\n- mice\n\nInclusion criteria:\n- adults\nRats were excluded.\n- trials"
    assert inclusion_statements(criteria) == ["Inclusion criteria:", "- adults", "- trials"]


def test_criteria_outweigh_the_centre_of_a_pile_about_something_else():
    texts = [f"{'soil nitrogen and crop yield' if i % 5 else 'sleep in adults'} {i}" for i in range(40)]
    chances = taught(Corpus([Record(text=text) for text in texts]), criteria="sleep").probabilities()[:, 1]
    assert chances[::5].min() > np.delete(chances, slice(None, None, 5)).max()


def test_it_looks_elsewhere_when_the_centre_holds_nothing():
    corpus = Corpus([Record(text=f"{'iron rust' if i % 7 else 'tea sleep'} {i}") for i in range(210)])
    read = []
    while not read or read[-1] % 7:
        loop = taught(corpus, *(Example(row, ("irrelevant",)) for row in read))
        read.append(int(loop.choose(np.setdiff1d(np.arange(210), read), 1)[0]))
    assert len(read) < 50

import numpy as np
import pytest
import tiny_encoder
from hypothesis import given, settings
from hypothesis import strategies as st

from highlit import Record
from highlit.text import deep, profiler
from highlit.text.corpus import Corpus
from highlit.text.embedding import unit
from highlit.text.profiler import Profiler

ANIMALS = ["otter", "heron", "beaver", "salmon", "newt"]
FILLER = "The survey ran for many years. Its volunteers walked along the banks, and wrote down all they saw. "


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return str(tiny_encoder.write(tmp_path_factory.mktemp("tiny")))


@pytest.fixture
def records():
    return [Record(title=f"The {ANIMALS[i % 5]} at site {i}", text=FILLER * (i % 4)) for i in range(60)]


def test_a_profile_does_not_depend_on_its_batch(model):
    texts = [[animal, *[FILLER] * i] for i, animal in enumerate(ANIMALS)]
    fitted = Profiler.fitted(model, texts)
    again = Profiler.restored(model, fitted.learnt)
    np.testing.assert_allclose(fitted(texts), [again([own])[0] for own in texts], atol=1e-4)
    np.testing.assert_allclose(fitted(texts).mean(axis=0), 0, atol=1e-4)


def test_sentences_that_cancel_out_in_a_mean_still_tell_records_apart(monkeypatch):
    directions = {"!": [1, 0], "?": [-1, 0], "+": [0, 1], "-": [0, -1]}  # not words, so only vectors count
    monkeypatch.setattr(profiler, "embed", lambda _, texts: np.float32([directions[text] for text in texts]))
    texts = [["!", "?"], ["+", "-"]] * 10
    one, other, same = Profiler.fitted("invented", texts)(texts[:3])
    assert one @ same > 0.99 and one @ other < 0


def test_records_without_an_abstract_lie_with_their_subject_and_not_with_each_other(model, records):
    corpus = Corpus(records * 4, profiled=True)
    corpus.prepare(model)
    vectors = unit(corpus.deep.profiles.vectors[:60].astype(np.float32))
    rows = np.arange(60)
    brief, same = rows % 4 == 0, rows[:, None] % 5 == rows % 5
    cosines, same = (vectors @ vectors.T)[brief], same[brief]
    assert cosines[same & ~brief].mean() > cosines[~same & brief].mean() + 0.2


@settings(max_examples=40)
@given(st.lists(st.lists(st.text(max_size=30), min_size=1, max_size=3), min_size=1, max_size=6))
def test_any_pile_has_finite_profiles(model, texts):
    found = Profiler.fitted(model, texts)([*texts, [""]])
    assert len(found) == len(texts) + 1 and np.isfinite(found).all()


def test_a_later_run_takes_the_profiles_from_the_cache(model, records, monkeypatch):
    first, later = (Corpus(records, key="animals", profiled=True) for _ in range(2))
    first.prepare(model)
    vectors = first.deep.profiles.vectors
    monkeypatch.setattr(deep, "passage_texts", lambda _: pytest.fail("it read the records again"))
    assert later.attach(model)
    assert np.array_equal(later.deep.profiles.vectors, vectors)
    assert np.array_equal(*(one.deep.profiles.profiler([["a newt"]]) for one in (first, later)))


def test_profiles_cover_what_is_encoded_so_far(records, tmp_path, monkeypatch):
    monkeypatch.setattr(deep, "CHUNK", 1)
    monkeypatch.setattr(deep, "FIRST_USE", 20)
    corpus, states = Corpus(records, profiled=True), {}
    model = str(tiny_encoder.write(tmp_path / "unused"))
    corpus.prepare(model, lambda *_: states.setdefault(corpus.deep), range(30, 60))
    filled = [np.flatnonzero(state.profiles.vectors.any(axis=1)).tolist() for state in states if state]
    assert filled == [[*range(30, 50)], [*range(10), *range(30, 60)], [*range(60)]]

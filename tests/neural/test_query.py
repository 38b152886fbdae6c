import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from neural.toy import taught
from scipy.sparse import csr_array
from scipy.special import rel_entr

from highlit.errors import InputError
from highlit.learn import query
from highlit.learn.baselines.density import density, log_density
from highlit.learn.loop import Loop
from highlit.records import Record
from highlit.text.corpus import Corpus

# Passes that agree and are sure, agree and are unsure, and are sure but disagree.
PASSES = np.array([[[1, 0], [0.5, 0.5], [1, 0]], [[1, 0], [0.5, 0.5], [0, 1]]], float)


def test_bald_tells_disagreement_from_noise_and_entropy_does_not():
    np.testing.assert_allclose(query.entropy(PASSES), [0, np.log(2), np.log(2)])
    np.testing.assert_allclose(query.bald(PASSES), [0, 0, np.log(2)])


@given(st.integers(0, 1000), st.integers(2, 5), st.integers(2, 9))
def test_scores_keep_to_their_definitions(seed, classes, count):
    passes = np.random.default_rng(seed).dirichlet(np.ones(classes), (count, 8))
    np.testing.assert_allclose(query.bald(passes), rel_entr(passes, passes.mean(0)).sum(2).mean(0))
    against = [count - np.bincount(votes).max() for votes in passes.argmax(2).T]
    expected = np.lexsort((-passes.max(2).mean(0), against))
    assert query.variation_ratio(passes).argsort().tolist() == expected.tolist()


@given(st.integers(0, 1000))
def test_the_linear_time_density_equals_the_mean_over_all_pairs(seed):
    counts = np.random.default_rng(seed).poisson(0.7, (7, 9)).astype(float)
    counts[0], counts[1, 0] = 0, 1
    own, overall = counts / counts.sum(1, keepdims=True).clip(1), counts.sum(0) / counts.sum()
    slow = [-3 * rel_entr(own[own.any(1)], 0.8 * row + 0.2 * overall).sum(1).mean() for row in own]
    np.testing.assert_allclose(log_density(csr_array(counts)), np.array(slow) - slow[0], atol=1e-9)


def test_an_outlier_is_less_dense_and_an_empty_text_least():
    found = density(Corpus([Record(text=text) for text in ["red fox", "red fox", "red hen", "quasar", ""]]))
    assert found[0] == 1 and found[0] > found[2] > found[3] > found[4]


@pytest.mark.parametrize("name", [name for name in query.STRATEGIES if name != "auto"])
def test_every_strategy_chooses_among_the_candidates(name, monkeypatch):
    corpus, lesson = taught()
    loop = Loop(corpus, "nb-em-qbc", name)
    loop.teach(lesson)
    chosen = loop.choose(np.arange(12, 30), 5).tolist()
    assert len(set(chosen) & set(range(12, 30))) == 5
    monkeypatch.setattr(query, "PROBABILITIES_AT_ONCE", 12)
    assert loop.choose(np.arange(12, 30), 5).tolist() == chosen


@pytest.mark.parametrize("name", ["bald", "variation-ratio", "density-bald"])
@pytest.mark.parametrize("method", ["default", "dual-cnn", "nb-em"])
def test_sampling_a_deterministic_model_is_refused(name, method):
    with pytest.raises(InputError, match=r"deterministic.*mc-dropout-cnn"):
        query.check(name, method)


def test_naming_methods_and_using_the_baselines_need_no_pytorch():
    code = (
        "import sys; from highlit.learn import methods, query; query.check('bald', 'bbb-cnn'); "
        "assert not {'sklearn', 'scipy'} & {*sys.modules}; "
        "methods.make('nb-em'); assert 'torch' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0

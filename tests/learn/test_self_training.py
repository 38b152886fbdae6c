from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array

from highlit.learn.default.linear import Linear, Points
from highlit.learn.default.self_training import SelfTraining
from highlit.text.embedding import unit


def two_groups(share, seed):
    """They differ along the first axis, and the model points mostly elsewhere."""
    rng = np.random.default_rng(seed)
    truth = rng.random(600) < share
    vectors = rng.normal(size=(600, 40)).astype(np.float32)
    vectors[:, 0] += 4 * truth
    pool = Points(csr_array((600, 0), dtype=np.float32), unit(vectors - vectors.mean(axis=0)))
    rough = np.float32([2, *rng.normal(scale=0.6, size=39)])
    return pool, truth, replace(Linear.zero(pool, 2), dense=np.outer(rough, np.float32([-1, 1])))


@pytest.mark.parametrize("seed", range(5))
def test_a_rough_direction_turns_towards_the_groups_in_the_pool(seed):
    pool, truth, model = two_groups(0.5, seed)
    before, after = (
        np.mean(one(pool).argmax(axis=1) == truth) for one in (model, SelfTraining(pool)(model, 0.6))
    )
    assert after > before + 0.02


def test_a_rare_class_is_not_made_common():
    pool, _, model = two_groups(0.05, 0)
    model = model.shifted(np.float32([1, -1]))
    before, after = model(pool), SelfTraining(pool)(model, 0.25)(pool)
    np.testing.assert_allclose(after.mean(axis=0), before.mean(axis=0), atol=1e-4)
    assert 0 < after.argmax(axis=1).mean() < before.argmax(axis=1).mean() + 0.02 < 0.15


@pytest.mark.parametrize("seed", range(3))
def test_among_many_classes_one_that_is_seldom_guessed_does_not_fade(seed):
    rng = np.random.default_rng(seed)
    vectors = rng.normal(size=(600, 40)).astype(np.float32)
    vectors[np.arange(600), np.arange(600) % 20] += 4
    pool = Points(csr_array((600, 0), dtype=np.float32), unit(vectors - vectors.mean(axis=0)))
    model = replace(Linear.zero(pool, 20), dense=np.eye(40, 20, dtype=np.float32))
    model = model.shifted(-0.4 * (np.arange(20) == 0))
    before, after = model(pool).std(axis=0), SelfTraining(pool)(model, 0.25)(pool).std(axis=0)
    assert after[0] > 0.9 * before[0]


def test_a_model_that_knows_nothing_learns_nothing():
    pool, _, _ = two_groups(0.5, 0)
    assert np.abs(SelfTraining(pool)(Linear.zero(pool, 3), 0.6)(pool)).max() < 1e-4

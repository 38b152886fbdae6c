import numpy as np
import pytest
from scipy.sparse import csr_array

from highlit.learn.default import calibration
from highlit.learn.default.ridge import Ridge
from highlit.learn.default.variety import herd


@pytest.mark.parametrize(("count", "width"), [(8, 20), (60, 5)])
def test_ridge_agrees_with_the_direct_solution(count, width):
    rng = np.random.default_rng(0)
    sparse = (rng.random((count, 3000)) < 0.01).astype(np.float32) / 6
    dense, noise = rng.normal(size=(count, width)).astype(np.float32) / 3, rng.uniform(0.5, 3, count)
    targets = rng.normal(size=(count, 3))
    inverse = np.linalg.inv(sparse @ sparse.T + dense @ dense.T + np.diag(noise))
    ridge = Ridge(csr_array(sparse), dense, noise)
    alpha = ridge.solve(targets)
    np.testing.assert_allclose(alpha, inverse @ targets, atol=5e-3)
    exact = targets - inverse @ targets / np.diag(inverse)[:, None]
    assert np.abs(ridge.held_out(targets, alpha) - exact).mean() < 0.05


def test_calibration_finds_the_true_slope():
    rng = np.random.default_rng(0)
    scores = rng.normal(size=(3000, 3))
    truth = (2 * scores + rng.gumbel(size=scores.shape)).argmax(axis=1)
    assert calibration.slope(scores, truth, np.zeros(3), usual=5) == pytest.approx(2, rel=0.1)
    happened = rng.random(3000) < calibration.sigmoid(2 * scores[:, 0] - 1)
    line = calibration.platt(scores[:, 0], happened, np.array([1.5, -3.5]), np.array([0.6, 1.5]))
    assert line == pytest.approx([2, -1], abs=0.15)


def test_herding_visits_each_unread_cluster_once():
    clusters = np.repeat(np.arange(4), [20, 10, 5, 3])
    vectors = np.eye(4, dtype=np.float32)[clusters]
    assert clusters[herd(vectors, vectors[:1], np.ones(len(vectors), np.float32), 3)].tolist() == [1, 2, 3]

import numpy as np
import pytest

from highlit.text import landmarks
from highlit.text.embedding import unit


def placed(vectors, pile):
    found = landmarks.among(pile)
    return landmarks.likeness(vectors, found) @ landmarks.axes(found).T


@pytest.mark.parametrize(("size", "copies"), [(1, 1), (1, 50), (30, 1), (30, 9), (3000, 1)])
def test_products_are_the_likeness_even_if_records_repeat(size, copies):
    pile = np.repeat(unit(np.random.default_rng(0).normal(size=(size, 4)).astype(np.float32)), copies, axis=0)
    places = placed(pile, pile)
    assert places.dtype == np.float32 and places.shape[1] <= landmarks.WIDTH
    np.testing.assert_allclose(places @ places.T, landmarks.likeness(pile, pile), atol=0.02)


def test_a_line_can_pick_two_opposite_regions():
    angles = np.random.default_rng(0).uniform(0, 2 * np.pi, 300)
    vectors = np.float32([np.cos(angles), np.sin(angles)]).T
    truth = np.abs(vectors[:, 0]) > 0.8

    def accuracy(places):
        places = np.column_stack([places, np.ones(300)])
        weights = np.linalg.solve(places[:200].T @ places[:200] + np.eye(places.shape[1]), places[:200].T)
        return np.mean((places[200:] @ weights @ truth[:200] > 0.5) == truth[200:])

    assert accuracy(vectors) < 0.7 and accuracy(placed(vectors, vectors[:200])) > 0.95

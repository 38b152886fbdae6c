import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from stopping.curves import CURVES, estimates

from highlit import InputError
from highlit.learn.accuracy import Check, estimate, offer
from highlit.learn.lots import draw_lots


def first(candidates, count):
    return candidates[:count]


@pytest.mark.parametrize("labels", [30, 100, 500])
@pytest.mark.parametrize("curve", CURVES)
def test_the_interval_covers_the_accuracy_of_the_current_model(curve, labels):
    truth = CURVES[curve](labels)
    assert np.mean([one.low <= truth <= one.high for one in estimates(curve, labels)]) >= 0.91


def test_a_plateau_is_announced_on_a_flat_curve_and_seldom_on_a_steep_one():
    assert np.mean([one.plateau for one in estimates("nearly perfect", 300)]) > 0.6
    assert np.mean([one.plateau for one in estimates("steep", 300)]) < 0.04
    assert not estimate([Check(5 * i, True) for i in range(20)]).plateau
    assert "stopped helping" in estimate([Check(5 * i, True) for i in range(40)]).summary


def test_the_interval_is_wilsons_on_the_later_half():
    result = estimate([Check(5 * i, i < 50 or i % 5 > 0) for i in range(100)], confidence=0.9)
    interval = binomtest(40, 50).proportion_ci(0.9, method="wilsoncc")
    assert (result.accuracy, result.checks) == (0.8, 50)
    assert (result.low, result.high) == pytest.approx((interval.low, interval.high))
    assert [point.labels for point in result.curve][:: len(result.curve) - 1] == [20, 495]


def test_too_few_checks_give_no_figure():
    result = estimate([Check(4, True)])
    assert (result.accuracy, result.low, result.high, result.curve) == (None, 0, 1, ())
    with pytest.raises(InputError):
        estimate([], confidence=95)


@given(st.lists(st.booleans(), min_size=5, max_size=300))
def test_every_point_lies_within_its_interval(outcomes):
    curve = estimate([Check(5 * i, correct) for i, correct in enumerate(outcomes)]).curve
    assert curve and all(0 <= point.low <= point.accuracy <= point.high <= 1 for point in curve)


@given(st.integers(0, 40), st.integers(0, 30), st.integers(0, 100))
def test_every_fifth_document_is_drawn_and_the_others_follow_the_ranking(size, count, decided):
    candidates = np.arange(size) * 2
    rows, drawn = offer(first, candidates, count, lots=draw_lots(0, np.arange(80)), decided=decided)
    assert len(set(rows)) == min(size, count) and np.isin(rows, candidates).all()
    assert drawn.tolist() == [(decided + i + 1) % 5 == 0 for i in range(len(rows))]
    assert rows[~drawn].tolist() == np.setdiff1d(candidates, rows[drawn])[: (~drawn).sum()].tolist()


def test_a_drawn_document_is_any_undecided_one_with_equal_chance():
    rows = np.arange(4)
    draws = [offer(first, rows, 1, lots=draw_lots(seed, rows), decided=4)[0][0] for seed in range(1000)]
    assert np.bincount(draws).min() > 210

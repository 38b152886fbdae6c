"""The guarantee: a stop below the recall target has at most the stated chance."""

from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom
from stopping.hard_cases import CASES, Screening, Spiteful, play, play_ranked

from highlit import InputError
from highlit.learn.editions import STEPS
from highlit.learn.stopping import Target
from highlit.learn.stopping.target import chance_of_more

RUNS = 300
TOO_MANY = binom.ppf(0.999, RUNS, 0.05) / RUNS


@pytest.mark.parametrize("name", CASES)
def test_hard_cases_miss_the_target_no_more_often_than_stated(name):
    missed, _ = play(CASES[name], size=1000, runs=RUNS, batch=40)
    assert missed <= TOO_MANY


def test_the_cases_are_hard_enough_to_catch_a_looser_rule(monkeypatch):
    case = CASES["Hidden cluster: 4 of 61 ranked last"]
    assert play_ranked(case, size=1000, runs=20) > 0.9
    shares = np.array([0.2 ** (1 / 4), 0])  # what would be right for 80% confidence
    monkeypatch.setattr(Target, "spared_shares", lambda target, found: shares)
    assert play(case, size=1000, runs=RUNS, batch=40)[0] > TOO_MANY


@pytest.mark.parametrize("kind", [Screening, Spiteful])
def test_the_exact_chance_of_a_miss_comes_close_to_the_stated_risk_and_stays_under_it(kind):
    """Sums over every way in which the lots of the hidden records can fall, asking after each record.

    With nine relevant records a miss means stopping at five or six, so only those thresholds matter.
    """
    target, easy, hidden, size = Target(0.75, 0.8), 5, [32, 34, 35, 37], 38
    edges = np.unique([1, *target.spared_shares(5), *target.spared_shares(6)])
    truth, chance = np.isin(np.arange(size), [*range(easy), *hidden]), 0
    for bins in product(pairwise(edges), repeat=len(hidden)):
        lots = np.full(size, 0.99)
        lots[hidden] = np.mean(bins, axis=1)
        screening = kind(truth, -np.arange(size, dtype=float), lots)
        screening.step(31)
        chance += np.prod(np.diff(bins)) * (screening.finish(1, target).recall < target.recall)
    assert 0.15 < chance <= 0.2


def test_the_chance_of_sparing_too_many_matches_a_walk_with_coins():
    shares, rng = np.array([0.6, 0.4, 0.2, 0]), np.random.default_rng(0)
    level, spared = np.zeros((2, 40_000), int)
    for _ in range(12):
        lucky = rng.random(len(level)) < shares[level]
        spared, level = spared + lucky, np.minimum(level + ~lucky, len(shares) - 1)
    assert chance_of_more(4, shares) == pytest.approx((spared > 4).mean(), abs=0.006)


targets = st.builds(Target, st.floats(0.5, 1), st.floats(0.01, 0.9999), st.sampled_from(list(STEPS)))


@given(targets, st.integers(0, 5000), st.integers(0, 200))
def test_shares_fall_with_each_later_find_and_grow_with_the_number_found(target, found, more):
    shares, later = target.spared_shares(found), target.spared_shares(found + more)
    assert (np.diff(shares) < 0).all() and shares[-1] == 0
    assert len(later) >= len(shares) and (later[: len(shares)] >= shares).all()
    assert chance_of_more(target.may_miss(found), shares) <= 1 - target.confidence + 1e-12


@given(st.integers(1, 100), st.integers(0, 10_000))
def test_the_misses_allowed_are_exact(percent, found):
    misses = Target(percent / 100).may_miss(found)
    assert 100 * found >= percent * (found + misses)
    assert 100 * found < percent * (found + misses + 1)


def test_with_no_miss_allowed_the_share_spared_is_the_risk():
    assert Target(0.95, 0.95).spared_shares(18) == pytest.approx([0.05, 0], abs=1e-4)
    assert Target(1, 0.9).spared_shares(500) == pytest.approx([0.1, 0], abs=1e-4)


@pytest.mark.parametrize(("edition", "shares"), [(1, [0.521, 0.386, 0.145, 0]), (2, [0.560, 0.330, 0])])
def test_a_released_edition_never_changes(edition, shares):
    assert Target(edition=edition).spared_shares(100) == pytest.approx(shares, abs=1e-3)


@pytest.mark.parametrize(
    ("recall", "confidence"), [(0, 0.9), (95, 0.9), (float("nan"), 0.9), ("0.9", 0.9), (0.9, 1), (0.9, None)]
)
def test_impossible_targets_are_refused(recall, confidence):
    with pytest.raises(InputError):
        Target(recall, confidence)

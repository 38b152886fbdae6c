import json
from dataclasses import asdict, replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from stopping.hard_cases import TARGET, Case, Screening, play

from highlit.learn.lots import draw_lots
from highlit.learn.stopping import Review, Target


@pytest.fixture
def finished():
    return Case(60, 0).start(1000, seed=0).finish(5)


def test_a_perfect_model_saves_nearly_the_most_that_any_valid_rule_can():
    ceiling = 0.05 ** (1 / 4) * (1 - 60 / 1000)
    _, saved = play(Case(60, 0), size=1000, runs=40, batch=5)
    assert 0.95 * ceiling < saved < ceiling


def test_while_finds_come_often_the_ranking_is_followed_exactly():
    screening = Case(60, 0).start(1000, seed=0)
    for _ in range(8):
        best = screening.rank(np.flatnonzero(screening.unread), 10)
        assert screening.next(10).tolist() == best.tolist()
        screening.step(10)


def test_records_are_passed_over_soon_after_finds_have_dried_up():
    screening = Case(60, 0).start(1000, seed=0)
    for _ in range(60 + 30):
        screening.step(1)
    assert 80 <= screening.unread[screening.reached].tolist().index(True) < 90


def test_the_reading_still_needed_is_exact_when_nothing_more_is_found():
    screening = Case(60, 0).start(1000, seed=1)
    for _ in range(30):
        screening.step(5)
    before = screening.review().verdict(TARGET)
    after = screening.finish(1).review().verdict(TARGET)
    assert not before.safe and before.at_most_left is None
    assert after.safe and after.read == before.read + before.to_read


def test_the_verdict_is_plain_data_and_says_what_it_found(finished):
    verdict = finished.review().verdict(TARGET)
    assert json.loads(json.dumps(asdict(verdict)))["found"] == 60
    assert (verdict.records, verdict.at_most_left, verdict.to_read) == (1000, 3, 0)
    assert verdict.estimated_left < 2
    assert verdict.summary.startswith("You can stop") and "at most 3" in verdict.summary
    assert f"Of 1,000 records, {verdict.read} had been screened and 60" in verdict.statement
    assert "less than 95% recall is at most 5%" in verdict.statement


@pytest.mark.parametrize("stricter", [Target(0.99, 0.95), Target(0.95, 0.99)])
def test_a_stricter_target_needs_more_reading(finished, stricter):
    verdict = finished.review().verdict(stricter)
    assert not verdict.safe and f"another {verdict.to_read} records" in verdict.summary
    assert finished.finish(5, stricter).review().verdict(stricter).safe


def test_a_find_by_search_or_import_calls_back_records_that_were_passed_over(finished):
    review = finished.review()
    added = replace(
        review,
        lots=draw_lots(0, np.arange(1001)),
        unread=np.append(review.unread, False),
        irrelevant=np.append(review.irrelevant, False),
        relevant=np.append(review.relevant, True),
    )
    assert added.verdict(TARGET).to_read > 100
    assert added.offer(finished.rank, np.flatnonzero(added.unread), 1, TARGET).reached[0] == 1000


def test_added_records_reopen_a_finished_review(finished):
    truth, scores = np.append(finished.truth, np.zeros(100, bool)), np.append(finished.scores, np.zeros(100))
    grown = Screening(truth, scores, draw_lots(0, np.arange(1100)))
    grown.unread[:1000], grown.reached = finished.unread, finished.reached
    assert 40 < grown.review().verdict(TARGET).to_read < 75


def test_an_undone_decision_counts_as_unread(finished):
    finished.unread[np.where(finished.unread, 0, finished.lots).argmax()] = True
    assert finished.review().verdict(TARGET).to_read == 1


def test_a_skipped_record_must_be_settled_whatever_its_lot(finished):
    skipped = np.arange(1000) == np.where(finished.unread, finished.lots, 1).argmin()
    verdict = finished.review(pending=skipped).verdict(TARGET)
    assert (verdict.safe, verdict.to_read, verdict.to_settle) == (False, 1, 1)
    assert "1 skipped" in verdict.summary


def test_merged_rows_are_not_counted(finished):
    review = finished.review()
    kept = np.arange(1000) < 900
    verdict = replace(review, unread=review.unread & kept, irrelevant=review.irrelevant & kept).verdict(
        TARGET
    )
    assert verdict.safe and verdict.records == 900


def test_imported_decisions_are_no_evidence_about_the_rest():
    screening = Case(60, 0).start(1000, seed=0)
    screening.unread[:900] = False
    verdict = screening.review().verdict(TARGET)
    assert verdict.to_read > 40 and verdict.estimated_left is None


def test_an_empty_review_is_not_safe_and_a_fully_read_one_is():
    none, rows = np.zeros(0, bool), np.zeros(0, int)
    assert not Review(np.zeros(0), none, none, none, rows).verdict(TARGET).safe
    screening = Case(0, 0).start(5, seed=0)
    screening.step(5)
    verdict = screening.review().verdict(TARGET)
    assert (verdict.safe, verdict.at_most_left, verdict.estimated_left) == (True, 0, 0)


def test_there_is_no_estimate_until_the_rate_of_finds_has_fallen():
    rows = np.arange(2000)
    screening = Screening((rows < 100) & (rows % 4 == 0), -rows, draw_lots(0, rows))
    screening.step(100)
    assert "too early to estimate" in screening.review().verdict(TARGET).summary
    screening.step(100)
    assert screening.review().verdict(TARGET).estimated_left < 10


def test_the_estimate_is_near_the_truth_for_a_useless_model():
    ratios = []
    for seed in range(30):
        screening = Case(0, 200).start(1000, seed)
        screening.step(500)
        ratios.append(screening.review().verdict(TARGET).estimated_left / screening.unread[:200].sum())
    assert 0.6 < np.median(ratios) < 1.3


@given(st.integers(0, 10**6), st.integers(1, 200), st.integers(1, 60))
def test_offers_are_full_or_all_that_is_needed_and_repeatable_and_logged_once(seed, size, count):
    screening = Case(size // 4, size // 20).start(size, seed)
    while screening.unread.any():
        rows, needed = screening.next(count), np.flatnonzero(screening.review().needed(TARGET))
        assert 0 < len(set(rows)) == len(rows)
        assert len(rows) == min(count, screening.unread.sum()) or sorted(rows) == needed.tolist()
        assert screening.unread[rows].all() and np.isin(rows, screening.reached).all()
        assert screening.next(count).tolist() == rows.tolist()
        screening.unread[rows] = False
    assert sorted(screening.reached) == list(range(size))


@pytest.mark.parametrize("count", [7, 50, 100])
def test_the_last_batch_holds_no_record_that_could_stay_unread(count):
    screening = Case(60, 0).start(1000, seed=0)
    screening.step(100)
    to_read = screening.review().verdict(TARGET).to_read
    assert to_read % count and screening.finish(count).unread.sum() == 900 - to_read
    assert len(screening.next(count)) == count


def test_asking_for_every_record_gives_them_all_with_the_needed_ones_first():
    screening = Case(60, 0).start(1000, seed=0)
    screening.step(100)
    rows, needed = screening.next(900), screening.review().needed(TARGET)
    assert sorted(rows) == np.flatnonzero(screening.unread).tolist()
    assert 0 < needed.sum() < 900 and needed[rows[: needed.sum()]].all()


@given(st.integers(0, 10**6), st.integers(1, 30))
def test_lots_never_change_the_order_in_which_records_are_reached(seed, count):
    screening = Case(40, 5).start(300, seed).finish(count)
    assert screening.reached.tolist() == screening.rank(np.arange(300), len(screening.reached)).tolist()


def test_a_record_keeps_its_lot_whatever_else_is_in_the_pile():
    lots = draw_lots(7, np.arange(10_000))
    assert draw_lots(7, np.array([42, 3])).tolist() == [lots[42], lots[3]]
    assert np.abs(np.sort(lots) - np.linspace(0, 1, 10_000)).max() < 0.02
    assert abs(np.corrcoef(lots, draw_lots(8, np.arange(10_000)))[0, 1]) < 0.04

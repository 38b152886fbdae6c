import json
import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import f1_score, roc_auc_score

from highlit import Highlight, InputError
from highlit.learn.loop import Loop
from highlit.records import Record
from highlit.simulate import (
    Job,
    Pile,
    Protocol,
    Report,
    Run,
    Setup,
    Split,
    classifying,
    replay,
    screening,
    simulate,
)
from highlit.simulate.expert import Expert

FILLER = ["table", "river", "window", "garden", "paper", "bridge", "yellow", "market", "winter", "pocket"]
TOPICS = {"relevant": "sleep nap", "irrelevant": "diet bread", "cats": "purr", "dogs": "bark", "fish": "swim"}


def invent(**sizes):
    """Sorted by label. Each text starts with a word of its class, which is highlighted."""
    rng, records = np.random.default_rng(0), []
    for label, size in sizes.items():
        for _ in range(size):
            word = str(rng.choice(TOPICS[label].split()))
            text = " ".join([word, *rng.choice(FILLER, 6)])
            records.append(Record(f"{label}{len(records)}", "", text, (label,), (Highlight(0, len(word)),)))
    return records


PETS, REVIEW = invent(cats=40, dogs=40, fish=20), invent(relevant=40, irrelevant=260)


@pytest.fixture
def lessons(monkeypatch):
    """Every corpus and lesson that a loop is given."""
    seen, teach = [], Loop.teach
    monkeypatch.setattr(Loop, "teach", lambda loop, own: (seen.append((loop.corpus, own)), teach(loop, own)))
    return seen


def test_a_learning_curve_runs_from_the_start_to_the_budget():
    (run,) = simulate(PETS, seeds=1, start=2, batch=7, budget=25, highlight_effort=3).runs
    assert [point["documents"] for point in run.curve] == [6, 13, 20, 25]
    assert run.scores["effort"] == 75 and run.scores["macro_f1"] > 0.8


def test_screening_finds_the_relevant_records_sooner_than_random_order():
    ranked, random = simulate(REVIEW, [Setup(), Setup(query="random")], seeds=2, batch=10).table()
    assert ranked["loss"] < 0.1 < 0.35 < random["loss"]
    assert random["gain"] == pytest.approx(random["wss95"] - ranked["wss95"])


@pytest.mark.parametrize("records", [PETS, REVIEW])
def test_the_learner_is_given_only_texts_and_the_labels_that_it_asked_for(records, lessons):
    (run,) = simulate(records, seeds=1, batch=5, budget=20).runs
    corpus, lesson = lessons[-1]
    assert all(record == Record(text=record.text) for record in corpus.records)
    taught = [(corpus.records[one.row].text, one.labels) for one in lesson.examples]
    assert taught == [(records[row].text, records[row].labels) for row in run.order]
    assert len(set(run.order)) == 20


def test_labels_that_were_never_asked_for_change_nothing():
    split = Split(np.arange(0, 100, 2), np.arange(1, 100, 2), np.array([0, 40, 80]))
    job = Job(Pile(PETS), protocol=Protocol(batch=4, budget=15), split=split)
    run = replay(job)
    unseen = set(split.pool) - set(run.order)
    flipped = [replace(record, labels=("fish",)) if i in unseen else record for i, record in enumerate(PETS)]
    assert replay(replace(job, pile=Pile(flipped))) == run


@pytest.mark.parametrize(
    ("pool", "test", "start", "message"),
    [
        ([0, 50, 90], [1, 50], [0], "Row 50 is both"),
        ([0, 50], [1], [2], "Row 2 is to be read first"),
        ([0, 50], [100], [0], "only 100 records"),
        ([0, 0, 50], [1], [0], "each once"),
        (np.arange(100) < 50, [99], [0], "row numbers"),
    ],
)
def test_a_split_that_would_mislead_is_refused(pool, test, start, message):
    with pytest.raises(InputError, match=message):
        Job(Pile(PETS), split=Split(pool, test, start))


def test_in_a_grid_an_option_goes_to_the_methods_that_take_it():
    setups = Setup.grid(["default", "nb-em"], ["auto"], ["file", "none"], {"unlabelled_weight": 0})
    assert [setup.options for setup in setups] == [{}] * 2 + [{"unlabelled_weight": 0}] * 2
    with pytest.raises(InputError, match="colour"):
        simulate(PETS, Setup.grid(["default", "nb-em"], ["auto"], ["auto"], {"colour": 0}))


def test_nothing_runs_if_a_later_setup_cannot(lessons):
    with pytest.raises(InputError, match="no highlights"):
        simulate([replace(r, highlights=()) for r in PETS], [Setup(), Setup(highlights="file")])
    assert not lessons


def test_every_method_is_told_the_encoder(lessons):
    simulate(PETS, [Setup("nb-em")], seeds=1, budget=3, encoder="none")
    assert lessons[-1][0].setting == "none"


def test_a_file_sorted_by_label_gives_nothing_away():
    same = [replace(record, text="the same words", highlights=()) for record in REVIEW]
    assert 0.35 < simulate(same, seeds=1, batch=50).runs[0].scores["loss"] < 0.65


def test_setups_with_one_seed_share_their_split_and_their_first_documents():
    tests, pile = [], Pile(PETS)
    runs = [
        replay(
            Job(pile, Setup(query=query), Protocol(budget=3), seed),
            lambda _, rows: tests.append(set(rows)) or {},
        )
        for seed, query in [(0, "auto"), (0, "random"), (1, "auto")]
    ]
    assert tests[0] == tests[1] != tests[2] and not tests[0] & set(runs[0].order)
    assert runs[0].order == runs[1].order != runs[2].order
    assert sum(PETS[row].labels == ("fish",) for row in tests[0]) == 5


@pytest.mark.parametrize(("name", "test"), [("split", "test"), ("Split", "Test ")])
def test_a_files_own_test_set_is_used_and_watched(name, test):
    marked = [replace(r, fields={name: "train" if i % 10 else test}) for i, r in enumerate(PETS)]
    run = replay(Job(Pile(marked), protocol=Protocol(budget=3)), lambda _, rows: {"sum": int(rows.sum())})
    assert run.scores["sum"] == sum(range(0, 100, 10))


@pytest.mark.parametrize(
    ("setup", "highlighted"),
    [
        (Setup(), 10),
        (Setup(highlights="none"), 0),
        (Setup(highlighted=4), 4),
        (Setup(highlights="expert"), 10),
    ],
)
def test_highlights_come_from_the_named_source_and_cost_effort(setup, highlighted, lessons):
    (run,) = simulate(PETS, [setup], seeds=1, budget=10).runs
    assert sum(bool(example.highlights) for example in lessons[-1][1].examples) == highlighted
    assert run.scores["effort"] == 10 + highlighted


@pytest.mark.parametrize("rationales", [[[0, 4]], "[[0, 4]]"])
def test_a_rationales_field_holds_highlights(rationales):
    pile = Pile(replace(record, highlights=(), fields={"rationales": rationales}) for record in PETS)
    assert pile.records[0].highlights == (Highlight(0, 4),)


def test_the_expert_keeps_the_best_words_and_marks_every_occurrence():
    expert, rng = Expert(PETS), np.random.default_rng(0)
    assert expert.words == {"cats": {"purr"}, "dogs": {"bark"}, "fish": {"swim"}}
    record = Record(title="Purr", text="🙂 purr, purring, bark", labels=("cats",))
    assert expert.highlights(record, rng) == (Highlight(0, 4, "title"), Highlight(2, 6))
    assert expert.highlights(replace(record, labels=("fish",)), rng) == ()


def test_the_stopping_rule_fires_and_is_scored():
    (run,) = simulate(REVIEW, seeds=1, batch=10, stop=True).runs
    assert run.scores["stopped_at"] == len(run.order) and 0.15 < run.scores["saved"] < 0.4
    assert (run.scores["recall_at_stop"], run.scores["missed"]) == (1, 0)


def test_a_budget_that_ends_the_search_leaves_its_figures_unknown():
    (row,) = simulate(REVIEW, seeds=2, budget=12, batch=5, stop=True).table()
    assert row["documents"] == 12 and row["recall"] < 0.3
    assert row["loss"] is row["x95"] is row["saved"] is None


def test_random_checks_estimate_the_accuracy():
    (run,) = simulate(PETS, seeds=1, checks=True).runs
    assert run.curve[0]["estimate"] is None
    assert 0.4 < run.scores["low"] <= run.scores["accuracy"] <= run.scores["high"]


def test_documents_may_have_several_labels():
    both = [Record(text=f"purr bark {word}", labels=("cats", "dogs")) for word in FILLER]
    (run,) = simulate(PETS + both, [Setup(highlights="expert")], seeds=1, budget=50).runs
    assert run.scores["auc"] > 0.9


def test_screening_figures_match_a_worked_example():
    scores = screening.score([1, 3, 6], size=10, relevant=3, given=2)
    assert scores == pytest.approx({"recall": 1, "loss": 2 / 12, "x95": 0.6, "wss95": 0.35})


def test_classification_figures_match_scikit_learn():
    pile = Pile(invent(cats=10, dogs=30))
    cats, truth = np.random.default_rng(0).random(40), np.arange(40) < 10
    scores = classifying.score(np.c_[cats, 1 - cats], pile.labels, pile, positive=0)
    assert scores == pytest.approx(
        {
            "accuracy": np.mean((cats > 0.5) == truth),
            "macro_f1": f1_score(truth, cats > 0.5, average="macro"),
            "positive_f1": f1_score(truth, cats > 0.5),
            "auc": roc_auc_score(truth, cats),
        }
    )


def test_margins_are_t_intervals_and_gains_are_paired():
    runs = [
        Run(name, seed, [], [], [], {"documents": 9, "wss95": seed / 10 + lead})
        for seed in range(3)
        for name, lead in (("a", 0), ("b", 0.05))
    ]
    row = Report("screen", 9, runs).table()[1]
    assert row["wss95_margin"] == pytest.approx(4.3027 * 0.1 / 3**0.5, abs=1e-4)
    assert (row["gain"], row["gain_margin"]) == pytest.approx((0.05, 0))


def test_runs_in_another_process_equal_local_ones():
    calls = []
    local = simulate(PETS, seeds=2, budget=15, progress=lambda *call: calls.append(call))
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert simulate(PETS, seeds=2, budget=15, mapper=pool.map) == local
    assert calls == [(0, 2), (1, 2), (2, 2)]


def test_a_job_travels_without_its_features():
    job = Job(Pile(PETS), protocol=Protocol(budget=3))
    size = len(pickle.dumps(job))
    replay(job)
    assert len(pickle.dumps(job)) == size


@pytest.mark.parametrize("records", [PETS, REVIEW])
def test_a_report_is_json_and_a_picture(records, tmp_path):
    report = simulate(records, [Setup(name=r"costs $\5 or $6")], seeds=2, batch=40, stop=records is REVIEW)
    assert json.loads(json.dumps(report.data(), allow_nan=False))["table"] == report.table()
    report.plot(tmp_path / "curves.svg")
    assert r"costs $\5 or $6" in (tmp_path / "curves.svg").read_text(encoding="utf-8")
    for path in ("curves.txt", "nowhere/curves.png"):
        with pytest.raises(InputError):
            report.plot(tmp_path / path)


def test_decisions_as_people_type_them_can_be_screened():
    typed = [replace(r, labels=("1" if r.labels == ("relevant",) else "0",)) for r in REVIEW]
    assert Pile(typed).task == "classify"
    assert Pile(typed, "screen").labels == Pile(REVIEW).labels


@pytest.mark.parametrize(
    ("records", "options", "message"),
    [
        ([], {}, "two classes"),
        (PETS[:5], {}, "two classes"),
        (PETS[39:41], {}, "too few"),
        ([*PETS, Record(text="new")], {}, "1 of 101 have none. The first is record 101"),
        ([Record(text="new")], {}, "label=NAME"),
        (["a text"], {}, "takes records"),
        ([*PETS, Record("x", "", "a", ("cats",), fields={"rationales": [[0, 9]]})], {}, "Record x"),
        (PETS, {"task": "screen"}, "cats"),
        (PETS, {"task": "rank"}, "rank"),
        (PETS, {"batch": 0}, "batch"),
        (PETS, {"budget": 2.5}, "budget"),
        (PETS, {"test_share": 1}, "test share"),
        (PETS, {"seeds": 0}, "seeds"),
        (PETS, {"seeds": [1, 1]}, "twice"),
        (PETS, {"positive": "birds"}, "birds"),
        (PETS, {"setups": [Setup(), Setup()]}, "twice"),
        (PETS, {"setups": ["nb-em"]}, "Setup"),
        (PETS, {"keywords": {"cats": ["purr"]}}, "Keyword"),
        (PETS, {"setups": [Setup(options={"colour": 1})]}, "colour"),
    ],
)
def test_bad_input_is_refused_with_its_cause(records, options, message):
    with pytest.raises(InputError, match=message):
        simulate(records, **options)


def test_setups_that_differ_only_in_how_many_are_highlighted_can_be_compared():
    titles = [Setup(highlighted=count).title for count in (None, 0, 5)]
    assert titles == ["default", "default, highlights on the first 0", "default, highlights on the first 5"]


def test_true_is_no_number():
    with pytest.raises(InputError, match="whole number"):
        Protocol(budget=True)

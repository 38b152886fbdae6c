from dataclasses import asdict
from json import dumps

import pytest
from project.piles import contents, exported, ids, is_relevant, labels, records, truth

from highlit import Highlight, InputError, Project, Record
from highlit.project.answers import Stale
from highlit.project.stored import log


def test_screening_finds_the_relevant_records_first(create):
    project = create(rows=records(100))
    project.label("d0", "relevant", ["sleep"])
    project.label("d1", "irrelevant")
    for _ in range(19):
        (document,) = project.next()
        assert is_relevant(document.id)
        project.label(document.id, "relevant")
    assert project.recall_curve() == [1, *range(1, 21)]
    assert project.status().classes == {"irrelevant": 1, "relevant": 20}


@pytest.mark.parametrize("task", ["screen", "classify"])
def test_next_is_repeatable_also_after_changes_and_reopening(create, task):
    project = create(task, records(60), labels=["irrelevant", "relevant"])
    for _ in range(12):
        (document,) = project.next()
        project.label(document.id, truth(document.id))
    project.label(document.id, "relevant")
    project.undo()
    offered = ids(project.next(7))
    assert ids(project.next(7)) == offered and len(set(offered)) == 7
    with Project.open(project.path) as again:
        assert ids(again.next(7)) == offered


def test_following_next_reaches_a_safe_stop_before_the_end(create):
    rows = [row for row in records(700) if not is_relevant(row["id"]) or int(row["id"][1:]) < 400]
    project = create(rows=rows, criteria="sleep")
    while not project.stopping().safe:
        for document in project.next(40):
            project.label(document.id, truth(document.id))
    verdict = project.stopping()
    assert verdict.found == 80 and verdict.unread > 0
    assert not project.stopping(recall=1).safe
    project.maybe(project.search(decision="undecided").documents[0].id)
    assert not project.stopping().safe


def test_a_skipped_record_is_unread_and_not_offered_again(create):
    project = create(rows=records(3))
    project.skip("d0")
    project.maybe("d1", ["soil"], note="ask")
    assert ids(project.next(5)) == ["d2"]
    project.label("d2", "irrelevant")
    assert project.next() == [] and project.stopping().unread == 2 and not project.stopping().safe
    assert labels(project) == {"d0": None, "d1": None, "d2": ("irrelevant",)}
    assert project.document("d1").note == "ask"
    assert ids(project.next(5, reviewer="other")) == ["d0"]


def test_undo_steps_back_through_changes_and_keeps_the_log(review):
    review.label("d0", "relevant", ["sleep"])
    review.label("d1", "irrelevant", reviewer="other")
    review.label("d0", "irrelevant")
    assert review.document("d0").highlights == ()
    assert review.undo().id == "d0"
    assert review.document("d0").label == "relevant" and review.document("d0").highlights
    review.undo()
    assert review.document("d0").state == "undecided" and review.document("d1").label == "irrelevant"
    with pytest.raises(InputError, match="nothing to undo"):
        review.undo()
    assert [(entry.action, entry.undone) for entry in review.log(id="d0")] == [
        *[("label", True)] * 2,
        *[("undo", False)] * 2,
    ]


def test_undoing_an_overruled_decision_changes_nothing(review):
    for reviewer, label in [("a", "relevant"), ("b", "relevant"), ("c", "irrelevant")]:
        review.label("d0", label, reviewer=reviewer)
    review.undo(reviewer="b")
    assert review.document("d0").label == "irrelevant"


def test_a_retry_stores_once(review):
    first = review.label("d0", "relevant", token="t1")
    review.label("d1", "irrelevant", token="t2")
    assert review.label("d0", "relevant", token="t1") == first
    assert review.undo(token="t3") == review.undo(token="t3")
    assert len(list(review.log())) == 3 and review.status().decided == 1
    with pytest.raises(InputError, match="token"):
        review.label("d2", "relevant", token="t1")


def test_the_log_says_how_each_record_was_drawn(create):
    project = create("classify", [*records(30), {"id": "given", "text": "soil", "label": "irrelevant"}])
    project.add_class("relevant")
    project.label("d0", "relevant")
    for _ in range(3):
        (document,) = project.next()
        project.label(document.id, truth(document.id))
    project.undo()
    project.label(document.id, "relevant")
    project.label(document.id, "irrelevant")
    drawn = [entry.drawn for entry in project.log() if entry.action == "label"]
    assert drawn == ["imported", "chosen", "ranked", "ranked", "random", "random", "random"]


def test_accuracy_rests_on_what_was_predicted_before_reading(create):
    project = create("classify", records(120), labels=["irrelevant", "relevant"])
    assert project.accuracy().accuracy is None
    for _ in range(12):
        for document in project.next(5):
            project.label(document.id, truth(document.id))
    honest = project.accuracy()
    assert honest.checks >= 10 and honest.accuracy > 0.7 and project.learning_curve() == honest.curve
    for entry in list(project.log()):
        project.label(entry.id, "irrelevant" if is_relevant(entry.id) else "relevant")
    assert project.accuracy().accuracy == pytest.approx(1 - honest.accuracy)


def test_highlights_keep_their_offsets(create):
    text = "😀 one\r\ntwo \0 Ｔhree two"
    project = create(rows=[Record("x", "Two titles", text)])
    project.label("x", "relevant", ["two", (0, 1), Highlight(2, 5, label="irrelevant", accepted=True)])
    (row,) = exported(project)
    assert row["text"] == text
    assert [row[one["field"]][one["start"] : one["end"]] for one in row["highlights"]] == [
        *("Two", "two", "two", "😀", "one")
    ]
    assert project.document("x").highlights[-1] == Highlight(2, 5, "text", "irrelevant", accepted=True)


@pytest.mark.parametrize(
    ("method", "arguments", "options", "cause"),
    [
        ("label", ("nope", "relevant"), {}, "nope"),
        ("label", ("d0", "relevent"), {}, "relevent"),
        ("label", ("d0", None), {}, "label"),
        ("label", ("d0", ["relevant", "irrelevant"]), {}, "exactly one"),
        ("label", ("d0", "relevant", ["absent"]), {}, "absent"),
        ("label", ("d0", "relevant", [(0, 10_000)]), {}, "outside"),
        ("label", ("d0", "relevant", [Highlight(0, 2, label="against")]), {}, "against"),
        ("label", ("d0", "relevant"), {"note": "\ud83d"}, "Unicode"),
        ("label", ("d0", "relevant"), {"note": "x" * 100_001}, "limit"),
        ("label", ("d0", "relevant"), {"reviewer": " "}, "reviewer"),
        ("label", ("d0", "relevant"), {"stage": "full_text"}, "not started"),
        ("resolve", ("d0", "relevant"), {}, "nothing to resolve"),
        ("not_retrieved", ("d0",), {}, "full-text"),
        ("next", (-1,), {}, "whole number"),
        ("add_keywords", ("spam", ["x"]), {}, "spam"),
        ("add_keywords", ("relevant", ["x", ""]), {}, "blank"),
        ("remove_keywords", (["x"],), {}, "not a keyword"),
        ("add_class", ("third",), {}, "classify"),
        ("configure", (), {"seed": 1, "recall": 95}, "recall"),
        ("configure", (), {"seed": 1, "query": "magic"}, "magic"),
        ("configure", (), {"options": {"no_such_option": 1}}, "no_such_option"),
        ("configure", (), {"criteria": "\ud800"}, "Unicode"),
        ("configure", (), {"task": "classify"}, "setting"),
        ("search", (), {"decision": "perhaps"}, "perhaps"),
        ("accuracy", (), {}, "classify"),
        ("unmerge", ("d0",), {}, "not been merged"),
        ("undo_import", (7,), {}, "no import"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(review, method, arguments, options, cause):
    before = contents(review)
    with pytest.raises(InputError, match=cause) as refusal:
        getattr(review, method)(*arguments, **options)
    assert "\n" not in str(refusal.value) and contents(review) == before


def test_renaming_a_class_carries_everything_along(create):
    project = create("classify", records(10), labels={"rest": "About sleep", "farm": ""})
    project.add_keywords("rest", "bedtime")
    project.label("d0", "rest")
    project.label("d1", "farm", [Highlight(0, 4, label="rest")])
    project.next()
    project.rename_class("rest", "sleep")
    project.add_class("rest", "Breaks")
    project.label("d2", "rest")
    assert project.classes == ("sleep", "farm", "rest")
    assert project.descriptions == {"sleep": "About sleep", "rest": "Breaks"}
    assert project.status().classes == {"sleep": 1, "farm": 1, "rest": 1}
    assert project.document("d1").highlights[0].label == project.keywords()[0].label == "sleep"
    assert tuple(project.predict("d5")[0].probabilities) == project.classes
    with pytest.raises(InputError, match="already"):
        project.rename_class("farm", "sleep")


def test_a_document_may_have_several_classes_or_none(create):
    project = create("classify", records(10), labels=["a", "b", "c"], multilabel=True)
    project.label("d0", ["c", "a"])
    project.label("d1", [])
    assert [row["label"] for row in exported(project)[:3]] == [["a", "c"], [], None]
    assert len(project.next(20)) == 8
    with pytest.raises(InputError, match="must stay on"):
        project.configure(multilabel=False)


def test_a_keyword_has_one_meaning_at_a_time(review):
    review.add_keywords("relevant", ["Soil", "sleep"])
    review.add_keywords("irrelevant", "soil")
    review.strike_out("trial")
    review.remove_keywords("SLEEP")
    assert [(one.text, one.label) for one in review.keywords()] == [("soil", "irrelevant"), ("trial", None)]


def test_a_step_reads_only_the_new_lines_of_the_log(review, monkeypatch):
    for number in range(30):
        review.label(f"d{number}", truth(f"d{number}"))
    (document,) = review.next()
    unpacked, unpack = [], log._unpack
    monkeypatch.setattr(log, "_unpack", lambda *stored: unpacked.append(1) or unpack(*stored))
    review.label(document.id, "irrelevant")
    review.next(), review.status(), review.stopping()
    assert len(unpacked) == 1


def test_answers_are_plain_data(review):
    review.label("d0", "relevant", ["sleep"])
    for answer in (review.status(), review.document("d0"), review.settings, review.search(order="score")):
        assert dumps(asdict(answer))


@pytest.mark.parametrize("task", ["screen", "classify"])
def test_an_empty_project_answers(create, task):
    project = create(task)
    assert project.next() == project.mistakes() == project.conflicts() == exported(project) == []
    assert project.status().documents == project.search("x", order="score").total == 0
    assert project.accuracy().checks == 0 if task == "classify" else not project.stopping().safe
    project.prepare()


def test_a_decision_from_a_stale_page_is_refused_but_its_retry_is_not(review):
    for _ in range(2):
        review.label("d0", "relevant", expect="undecided", token="first tab")
    with pytest.raises(Stale, match="decided"):
        review.label("d0", "irrelevant", expect="undecided")
    assert review.document("d0").label == "relevant"


def test_a_transaction_is_all_or_nothing(review):
    review.status()
    with pytest.raises(InputError), review.transaction():
        review.label("d0", "relevant")
        assert review.status().decided == 1
        review.label("d1", "wrong")
    assert review.status().decided == 0
    with review.transaction():
        review.add(records(2, start=40), deduplicate=False)
        assert review.add(records(40)).repeated
    assert review.status().records == len(contents(review)["records"]) == 42


def test_reading_can_start_before_there_are_classes(create):
    project = create("classify", records(10))
    assert len(project.next(6)) == 6 and exported(project)[0]["prediction"] is None
    for name in ("first", "second"):
        project.add_class(name)
        project.label(project.next()[0].id, name)
    assert exported(project)[0]["probabilities"].keys() == {"first", "second"}


def test_the_lesson_follows_changes_in_the_order_of_deciding(review):
    def lesson(project):
        with project._loop(project._seen()) as loop:
            return [(example.row, *example.labels) for example in loop.lesson.examples]

    for id in ("d7", "d3", "d5", "d1"):
        review.label(id, "irrelevant")
    review.label("d7", "relevant")
    review.unlabel("d5")
    assert lesson(review) == [(3, "irrelevant"), (1, "irrelevant"), (7, "relevant")]
    review.undo(), review.undo()
    with Project.open(review.path) as fresh:
        assert lesson(review) == lesson(fresh) == [(row, "irrelevant") for row in (7, 3, 5, 1)]

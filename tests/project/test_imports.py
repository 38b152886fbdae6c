import pytest
from project.piles import contents, exported, ids, labels, paper, records

from highlit import Highlight, InputError, Record
from highlit.project.stored import intake


def test_an_import_says_what_it_found(create, tmp_path):
    file = tmp_path / "refs.csv"
    file.write_text("id,title,abstract,included,shelf\n1,One,First text,1,a\n2,Two,,0,b\n3,Three,Third,,c\n")
    project = create()
    summary = project.add(file)
    assert (summary.name, summary.records, summary.missing_text) == ("refs.csv", 3, 1)
    assert summary.labels == {"relevant": 1, "irrelevant": 1} and summary.columns["text"] == "abstract"
    assert project.imports() == [summary] and project.document("2").sources == ("refs.csv",)
    assert [(row["label"], row["shelf"]) for row in exported(project)] == [
        *(("relevant", "a"), ("irrelevant", "b"), (None, "c"))
    ]
    assert ids(project.next(3)) == ["3"]


def test_a_file_s_classes_are_spelt_as_in_the_project(create, tmp_path):
    file = tmp_path / "labels.csv"
    file.write_text("text,label\nOne,US\nTwo,us\nThree,Billing\n")
    project = create(task="classify", labels=["US", "us", "billing"])
    project.add(file)
    assert [row["label"] for row in exported(project)] == ["US", "us", "billing"]


def test_the_same_records_twice_add_nothing(review):
    before = contents(review)
    assert review.add(records(40)).repeated and contents(review) == before


def test_colliding_and_missing_ids_lose_no_record(create):
    project = create("classify", [Record("1", text="a"), Record("1", text="b"), Record(text="c")])
    assert project.add([Record("1", text="d"), Record("r3", text="e")]).renamed_ids == 2
    rows = exported(project)
    assert [row["text"] for row in rows] == list("abcde") and len({row["id"] for row in rows}) == 5
    assert rows[0]["id"] == "1" and [row.get("original_id") for row in rows] == [None, "1", None, "1", "r3"]


@pytest.mark.parametrize(
    ("last", "cause"),
    [
        (Record(text="x", labels=("c",)), "Unknown label 'c'"),
        (Record(text="x", highlights=(Highlight(0, 9),)), "outside"),
        (Record(text="x" * 2_000_001), "limit"),
        (Record(text=None), "must be text"),
    ],
)
def test_a_fault_in_the_last_record_leaves_nothing(create, monkeypatch, last, cause):
    monkeypatch.setattr(intake, "BATCH", 2)
    project = create("classify", records(3), labels=["a", "b"])
    before = contents(project)
    with pytest.raises(InputError, match=cause):
        project.add([*(Record(text=f"text {n}", labels=("a",)) for n in range(9)), last])
    assert contents(project) == before and project.status().records == 3


def test_classes_and_their_number_come_from_imports_unless_given(create):
    rows = [Record("1", text="x", labels=("b",)), Record("2", text="y", labels=())]
    project = create("classify", rows)
    assert (project.classes, project.multilabel, labels(project)["2"]) == (("b",), False, None)
    several = [Record("3", text="z", labels=("c", "a")), Record("4", text="w", labels=())]
    project.add(several)
    assert (project.classes, project.multilabel, labels(project)["4"]) == (("b", "a", "c"), True, ())
    with pytest.raises(InputError, match="exactly one"):
        create("classify", several, multilabel=False)


def test_imported_highlights_are_kept(create):
    person = Highlight(0, 3, label="PERSON")
    rows = [
        Record("1", text="Ann ran", highlights=(person,)),
        Record("2", "", "Bo sat", ("a",), (Highlight(3, 6),)),
    ]
    project = create("classify", rows)
    project.add_class("b")
    assert project.document("1").highlights == (person,) and exported(project)[0]["highlights"]
    project.label("1", "a")
    project.label("2", "b")
    assert project.document("1").highlights == (person,)
    assert project.document("2").highlights == (Highlight(3, 6, label="a"),)
    project.label("1", "a", [person, "ran"])
    assert len(project.document("1").highlights) == 2
    project.label("1", "a", ["ran"])
    assert set(project.document("1").highlights) == {person, Highlight(4, 7)}


def test_an_imported_decision_can_be_changed_but_is_not_undone(create):
    project = create(rows=[Record("1", text="x", labels=("relevant",))])
    project.unlabel("1")
    assert ids(project.next()) == ["1"]
    project.undo()
    assert project.document("1").label == "relevant"
    with pytest.raises(InputError, match="nothing to undo"):
        project.undo(reviewer="imported")


def test_undoing_an_import_takes_back_the_classes_that_only_it_called_for(create):
    project = create("classify", [Record("1", text="x", labels=("a",)), Record("2", text="y")])
    project.add_class("own")
    project.add([Record("3", text="z", labels=("a", "own", "unused", "used", "keyed"))])
    project.label("2", "used")
    project.add_keywords("keyed", "word")
    project.undo_import()
    assert (project.classes, project.multilabel) == (("a", "own", "keyed", "used"), False)
    assert [row["label"] for row in exported(project)] == ["a", "used"]
    assert exported(project)[0]["probabilities"].keys() == {*project.classes}


def test_undoing_an_import_in_the_middle(review):
    extra = [row | {"label": "relevant"} for row in records(5, start=40)]
    middle = review.add(extra, deduplicate=False)
    review.add(records(5, start=45), deduplicate=False)
    review.label("d46", "irrelevant")
    review.label("d41", "irrelevant")
    review.next(50), review.search("d41")
    with pytest.raises(InputError, match="force"):
        review.undo_import(middle.id)
    assert review.undo_import(middle.id, force=True) == middle
    assert list(labels(review)) == [f"d{n}" for n in [*range(40), *range(45, 50)]]
    assert len(review.next(50)) == 44 and review.search("d41").total == 0 and review.search("d47").total == 1
    assert [entry.id for entry in review.log()] == ["d46", ""] and review.undo().id == "d46"
    assert review.add(extra, deduplicate=False).records == 5 and review.status().decided == 5


def test_a_merge_keeps_the_fullest_record_with_every_source_and_decision(create):
    project = create()
    project.add([paper("a", abstract="Walks improved sleep.", doi="", shelf="A1"), *records(3)], name="first")
    project.label("a", "relevant", ["improved sleep", "Walks improved sleep."])
    assert project.add([paper("b")], name="second").duplicates == 1
    document = project.document("a")
    assert (document.id, document.merged_ids, document.sources) == ("b", ("a",), ("second", "first"))
    assert document.label == "relevant" and document.fields["shelf"] == "A1"
    assert [document.text[one.start : one.end] for one in document.highlights] == ["improved sleep"]
    assert len(project.next(9)) == 3 and project.status().documents == 4
    assert [(row["id"], row["merged_ids"]) for row in exported(project)][-1] == ("b", ["a"])
    project.unmerge("a")
    assert len(project.document("a").highlights) == 2 and project.document("b").state == "undecided"
    project.add([paper("c")])
    assert project.document("a").id != project.document("b").id


def test_undoing_an_import_restores_the_record_that_it_replaced(create):
    project = create(rows=[paper("a", abstract="")])
    project.label("a", "relevant")
    project.add([paper("b")])
    project.undo_import()
    assert labels(project) == {"a": ("relevant",)} and project.status().duplicates == 0


def test_duplicates_decided_differently_are_a_conflict(review):
    review.label("d0", "relevant")
    review.label("d1", "irrelevant")
    review.merge_records("d0", "d1")
    (conflict,) = review.conflicts()
    assert labels(review)[conflict.id] is None and len(review.merged_records("d1")) == 2
    review.label(conflict.id, "relevant")
    assert not review.conflicts()
    review.undo()
    review.unmerge("d1")
    assert (labels(review)["d0"], labels(review)["d1"]) == (("relevant",), ("irrelevant",))


@pytest.mark.parametrize(("answer", "documents"), [("merge_records", 1), ("keep_apart", 2)])
def test_a_doubtful_pair_is_asked_once(create, answer, documents):
    project = create()
    other = paper("b", abstract="", pages="301-309", doi="")
    assert project.add([paper("a"), other]).doubtful == project.status().doubtful == 1
    (pair,) = project.doubtful_pairs()
    getattr(project, answer)(pair.first.id, pair.second.id)
    project.add(records(1))
    assert not project.doubtful_pairs() and project.status().documents == documents + 1


def test_identical_texts_are_asked_once_and_each_gets_its_prediction(create):
    project = create("classify", labels=["a", "b"])
    project.add([{"id": n, "text": text, "n": n} for n, text in enumerate(["yes", "no", "yes"])])
    project.add([{"id": 3, "text": "yes", "n": 3}])
    assert sorted(ids(project.next(9))) == ["0", "1"]
    project.label("2", "a", ["yes"])
    rows = exported(project)
    assert [(row["n"], row["label"], len(row["highlights"])) for row in rows] == [
        *((0, "a", 1), (1, None, 0), (2, "a", 1), (3, "a", 1))
    ]
    assert all(row["prediction"] and sum(row["probabilities"].values()) == pytest.approx(1) for row in rows)


def test_identical_texts_keep_the_labels_that_they_came_with(create):
    project = create("classify")
    project.add([{"id": label, "text": "same", "label": label} for label in "ab"])
    assert labels(project) == {"a": ("a",), "b": ("b",)} and project.status().conflicts == 1
    project.label("a", "b")
    assert labels(project) == {"a": ("b",), "b": ("b",)}


def test_an_export_tells_decisions_from_predictions(review):
    assert {row["prediction"] for row in exported(review)} == {None}
    review.label("d0", "relevant", reviewer="Zoë", note="good")
    review.label("d1", "irrelevant", reason="Wrong topic")
    first, second, third, *_ = review.results()
    assert (first.reviewers, first.note, second.reason) == (("Zoë",), "good", "Wrong topic")
    assert (third.record.labels, third.reviewers, third.prediction) == (None, (), ("irrelevant",))
    assert list(labels(review, decision="relevant")) == ["d0"]
    assert review.export(review.path.with_name("a.ris"), decision=["irrelevant", "undecided"]) == 39


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "xlsx", "ris", "bib", "parquet"])
def test_an_export_that_comes_back_is_recognised_however_little_its_records_hold(create, tmp_path, suffix):
    titles = ["Evening walks and the sleep of older adults", "Editorial"]
    project = create()
    project.add([{"title": title} for title in [*titles, titles[0]]] + [{"text": "Tea,\nand sleep"}])
    project.add([paper("a"), paper("b", abstract=""), paper("r1", title="Wheat", doi="", pages="7")])
    project.keep_apart("r1", "r3")
    project.label("r1", "relevant")
    before = labels(project)
    project.export(tmp_path / f"out.{suffix}", predictions=False)
    summary = project.add(tmp_path / f"out.{suffix}")
    assert (summary.records, summary.duplicates, summary.doubtful) == (6, 6, 0)
    assert labels(project) == before


def test_a_shared_id_and_heading_do_not_merge_different_papers(create):
    project = create()
    project.add([{"id": "1", "title": "Editorial", "year": "2001"}, {"id": "2", "title": "Editorial"}])
    summary = project.add([{"id": "1", "title": "Editorial", "year": "2020"}, {"id": "2", "title": "News"}])
    assert summary.duplicates == 0

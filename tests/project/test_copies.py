from contextlib import ExitStack

import pytest
from project.piles import contents, ids, labels, paper, records

from highlit import InputError, Project


@pytest.fixture
def copy_of(tmp_path):
    with ExitStack() as stack:

        def copy_of(project):
            project.backup(tmp_path / "copy.highlit")
            return stack.enter_context(Project.open(tmp_path / "copy.highlit"))

        yield copy_of


def test_votes_cast_offline_meet_and_a_second_merge_changes_nothing(team, copy_of):
    copy = copy_of(team)
    for id, ours, theirs in [("d0", "relevant", "relevant"), ("d1", "relevant", "irrelevant")]:
        team.label(id, ours, reviewer="a")
        copy.label(id, theirs, [(0, 4)], reviewer="b")
    copy.next(3, reviewer="b")
    copy.add_keywords("relevant", "sleep")
    copy.attach("d0", pdf=b"%PDF-1.7")
    copy.merge_records("d8", "d9")
    merged = team.merge(copy.path)
    assert (merged.records, merged.decisions, merged.keywords, merged.conflicts) == (0, 2, 1, 1)
    assert team.document("d0").label == "relevant" and team.document("d0").highlights and team.pdf("d0")
    assert team.status().duplicates == 1
    before = contents(team)
    copy.merge(team.path)
    for path in (copy.path, team.path):
        assert team.merge(path).decisions == 0 and contents(team) == before
    assert labels(copy) == labels(team) and ids(copy.conflicts()) == ["d1"]


def test_a_change_overrules_what_it_saw_and_nothing_else(review, copy_of):
    for id in ("d0", "d1", "d2"):
        review.label(id, "relevant")
    review.merge_records("d8", "d9")
    review.add_keywords("relevant", "soil")
    copy = copy_of(review)
    copy.undo()
    copy.label("d0", "irrelevant")
    copy.label("d3", "irrelevant")
    copy.unmerge("d9")
    copy.remove_keywords("soil")
    review.label("d3", "relevant")
    review.merge(copy.path)
    assert list(labels(review).values())[:4] == [("irrelevant",), ("relevant",), None, None]
    assert ids(review.conflicts()) == ["d3"] and not review.status().duplicates and not review.keywords()


def test_records_and_classes_added_to_either_copy_are_kept(create, copy_of):
    project = create("classify", records(3), labels=["a", "b"])
    copy = copy_of(project)
    project.add([{"id": "new", "text": "ours"}])
    project.rename_class("a", "first")
    copy.add([{"id": "new", "text": "theirs"}, {"id": "more", "text": "given", "label": "b"}])
    copy.add_class("c")
    copy.label("new", "c", ["theirs"])
    copy.label("d0", "a")
    assert project.merge(copy.path).records == 2
    by_text = {one.record.text: one.record.labels for one in project.results(predictions=False)}
    assert [by_text[text] for text in ("ours", "theirs", "given")] == [None, ("c",), ("b",)]
    assert project.classes == ("first", "b", "c") and project.document("d0").label == "first"
    assert project.merge(copy.path).records == 0 and copy.merge(project.path).records == 1


def test_an_undone_import_does_not_come_back(review, copy_of):
    review.add(records(2, start=40))
    copy = copy_of(review)
    review.undo_import()
    assert review.merge(copy.path).records == 0 and review.status().records == 40


def test_projects_made_from_the_same_records_are_copies_and_others_are_not(review, create):
    twin, stranger = create(rows=records(40)), create(rows=records(41))
    twin.label("d0", "relevant")
    assert review.merge(twin.path).decisions == 1
    before = contents(review)
    with pytest.raises(InputError, match="not a copy"):
        review.merge(stranger.path)
    assert contents(review) == before


@pytest.mark.parametrize(("deduplicate", "merged_ids"), [(True, ("theirs",)), (False, ())])
def test_duplicates_between_the_imports_of_two_copies_are_found(review, copy_of, deduplicate, merged_ids):
    copy = copy_of(review)
    review.add([paper("ours")])
    copy.add([paper("theirs")], deduplicate=deduplicate)
    review.merge(copy.path)
    assert review.document("ours").merged_ids == merged_ids
    before = contents(review)
    review.merge(copy.path)
    assert contents(review) == before

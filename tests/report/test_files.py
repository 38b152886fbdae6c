import csv
import io

import pytest
from report.reviews import review

import highlit
from highlit import InputError, Project, report


def log(project, reviewer=None):
    text = report.render(project, "decisions.csv", reviewer).decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text, newline="")))


def test_the_log_keeps_changes_of_mind_and_quotes_highlights(tmp_path):
    with review(tmp_path) as project:
        project.label("r1", "relevant", highlights=["volunteers"], note='Größe,\n"two" lines')
        project.undo()
        project.label("r1", "irrelevant", reason="Coffee")
        first, second, third = log(project)
    assert (first["highlights"], first["note"]) == ("text 19-29: volunteers", 'Größe,\n"two" lines')
    assert [row["undone"] for row in (first, third)] == ["yes", "no"]
    assert (second["action"], third["label"], third["reason"]) == ("undo", "irrelevant", "Coffee")


def test_a_highlight_is_quoted_from_the_record_that_was_read(tmp_path):
    with review(tmp_path) as project:
        project.label("r1", "relevant", highlights=["volunteers"])
        project.add([{"id": "full", "title": "Tea", "text": "A much longer abstract. " * 30}])
        project.merge_records("r1", "full")
        assert log(project)[0]["highlights"] == "text 19-29: volunteers"


def test_no_cell_is_a_formula(tmp_path):
    with Project.create(tmp_path / "p.highlit", task="screen") as project:
        project.add([{"id": "=1+1", "title": "@SUM(A1)", "text": "tea"}])
        project.label("=1+1", "irrelevant", reviewer="+ann", note="-2+3", reason="=A1")
        (row,) = log(project)
    assert row["title"] == "'@SUM(A1)"
    assert not [cell for cell in row.values() if cell.startswith(tuple("=+-@"))]


@pytest.mark.parametrize("reader", ["bo", None])
@pytest.mark.parametrize("votes", [2, 3])
def test_an_open_vote_changes_nothing_for_anyone_else(tmp_path, votes, reader):
    reports = []
    for label in ("relevant", "irrelevant", None):
        with review(tmp_path / str(label), votes=votes) as project:
            for reviewer in ("ann", "bo", "cy")[:votes]:
                project.label("r0", "relevant", reviewer=reviewer)
            if votes == 3:
                project.label("r1", "relevant", reviewer="cy")
            if label:
                project.label("r1", label, highlights=["sleep"], note="secret", reviewer="ann")
            else:
                project.maybe("r1", reviewer="ann")
            files = [report.render(project, name, reader) for name in ("prisma.svg", "methods.txt")]
            reports.append((files, [row | {"time": ""} for row in log(project, reader)]))
            assert "r1" in [row["id"] for row in log(project, "ann")]
    assert reports[0] == reports[1] == reports[2]


def test_the_methods_name_version_model_seed_rule_and_agreement(tmp_path):
    with review(tmp_path, votes=2, seed=7, criteria="Trials of tea") as project:
        for n, (ann, bo) in enumerate(["rr", "rr", "ri", "ii"]):
            for reviewer, vote in (("ann", ann), ("bo", bo)):
                project.label(f"r{n}", "relevant" if vote == "r" else "irrelevant", reviewer=reviewer)
        text = report.methods(project)
        assert project.stopping().statement in text
    for fact in (
        f"highlit {highlit.__version__}",
        "13 records from 2 sources and removed 3 duplicates",
        "2 independent votes",
        "75.0% of 4 records (Cohen's kappa 0.50)",
        'method "default"',
        "random seed 7",
        "eligibility criteria",
    ):
        assert fact in text


def test_a_classification_is_reported_with_its_classes(tmp_path):
    with Project.create(tmp_path / "p.highlit", task="classify", labels=["spam", "ham"]) as project:
        project.add([{"id": "1", "text": "win a prize"}, {"id": "2", "text": "see you"}])
        project.label("1", "spam")
        methods, _ = report.write(project, tmp_path / "out")
    assert "1 of 2 documents" in methods.read_text("utf-8")
    assert "spam (1), ham (0)" in methods.read_text("utf-8")


def test_an_empty_project_has_a_whole_report(tmp_path):
    with Project.create(tmp_path / "p.highlit", task="screen") as project:
        files = report.write(project, tmp_path / "new" / "é report")
    assert sorted(files[0].parent.iterdir()) == sorted(files)
    assert [file.name for file in files] == list(report.FILES)


def test_bad_names_are_refused(tmp_path):
    with review(tmp_path) as project:
        with pytest.raises(InputError, match="Cannot write the report"):
            report.write(project, project.path)
        with pytest.raises(InputError, match="Unknown report file"):
            report.render(project, "../prisma.svg")


def test_the_methods_count_only_those_who_voted_and_agree_with_the_diagram(tmp_path):
    with review(tmp_path, votes=2) as project:
        for id, bo in (("r0", "relevant"), ("r1", "irrelevant")):
            project.label(id, "relevant", reviewer="ann")
            project.label(id, bo, reviewer="bo")
        project.resolve("r1", "relevant")
        project.label("r2", "relevant", reviewer="ann")
        project.label("r3", "relevant", reviewer="a typo")
        project.undo(reviewer="a typo")
        text = report.methods(project)
    assert "2 reviewers voted" in text
    assert "diagram's 3 screened include 1 record still awaiting" in text


def test_the_paragraph_gives_each_stage_its_own_number_of_votes(tmp_path):
    with review(tmp_path, votes=2) as project:
        for reviewer in ("ann", "bo"):
            project.label("r1", "relevant", reviewer=reviewer)
        project.start_full_text()
        project.configure(votes=1)
        project.label("r1", "relevant", reviewer="ann")
        paragraph = report.methods(project)
    assert "Each record needed 2 independent votes" in paragraph
    assert "Each report needed 1 vote; 1 reviewer voted." in paragraph


def test_those_who_read_only_full_texts_are_not_said_to_have_screened(tmp_path):
    with review(tmp_path) as project:
        project.label("r1", "relevant", reviewer="ann")
        project.start_full_text()
        project.configure(votes=2)
        for reviewer in ("bo", "cy"):
            project.label("r1", "relevant", reviewer=reviewer)
        paragraph = report.methods(project)
    assert "One reviewer did the reading." in paragraph
    assert "Each report needed 2 votes; 2 reviewers voted." in paragraph

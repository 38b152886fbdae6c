import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from project.piles import contents, labels, records

from highlit import InputError, Project
from highlit.project.stored import schema


def test_decisions_and_settings_are_there_after_reopening(review):
    review.configure(criteria="Sleep", recall=0.9, reasons=["Wrong age"])
    review.add_keywords("relevant", ["good  sleep"])
    review.label("d0", "relevant", ["sleep"], note="clear")
    before = review.settings, review.keywords(), review.document("d0"), list(review.log())
    review.close()
    with Project.open(review.path) as again:
        assert (again.settings, again.keywords(), again.document("d0"), list(again.log())) == before
        assert again.keywords()[0].text == "good sleep"


def test_after_closing_the_one_file_is_the_whole_project(review):
    review.label(review.next()[0].id, "relevant")
    review.search("sleep")
    review.close()
    assert list(review.path.parent.iterdir()) == [review.path]
    with pytest.raises(InputError, match="closed"):
        review.status()


def test_a_script_that_forgets_to_close_leaves_one_file_and_status_loads_no_model(review):
    review.close()
    script = """import sys, highlit
project = highlit.Project.open(sys.argv[1])
project.label("d0", "relevant", ["sleep"])
assert project.status().decided == 1 and not project.stopping().safe
assert not {"sklearn", "scipy", "torch", "onnxruntime"} & sys.modules.keys()"""
    subprocess.run([sys.executable, "-c", script, review.path], check=True)
    assert list(review.path.parent.iterdir()) == [review.path]


def test_screening_from_criteria_does_not_wait_for_scikit_learn(create):
    project = create(rows=records(20), criteria="sleep")
    script = """import sys, highlit
project = highlit.Project.open(sys.argv[1])
(document,) = project.next()
assert "sleep" in document.text and project.explain(document.id) and "sklearn" not in sys.modules"""
    subprocess.run([sys.executable, "-c", script, project.path], check=True)


def test_create_leaves_an_existing_file_alone(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("mine")
    with pytest.raises(InputError, match="exists already"):
        Project.create(path)
    assert path.read_text() == "mine"


@pytest.mark.parametrize(
    "settings",
    [
        {"task": "sort"},
        {"task": "screen", "labels": ["a", "b"]},
        {"task": "screen", "multilabel": True},
        {"labels": ["a", " "]},
        {"votes": 0},
        {"method": "magic"},
        {"colour": "red"},
    ],
)
def test_a_refused_create_leaves_no_file(tmp_path, settings):
    with pytest.raises(InputError):
        Project.create(tmp_path / "p.highlit", **settings)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("content", [b"", b"id,text\n1,hello\n" * 100, None])
def test_other_files_are_refused_untouched(tmp_path, content):
    path = tmp_path / "other"
    if content is None:
        with closing(sqlite3.connect(path)) as other:
            other.execute("CREATE TABLE t (x)")
    else:
        path.write_bytes(content)
    before = path.read_bytes()
    with pytest.raises(InputError, match="not a highlit project"):
        Project.open(path)
    assert path.read_bytes() == before and list(tmp_path.iterdir()) == [path]


def test_a_missing_project_is_not_created(tmp_path):
    with pytest.raises(InputError, match="no project"):
        Project.open(tmp_path / "missing.highlit")
    assert not list(tmp_path.iterdir())


def test_a_truncated_project_is_reported(review):
    review.close()
    os.truncate(review.path, 40_000)
    with pytest.raises(InputError, match="damaged"), Project.open(review.path) as project:
        project.status()


def test_a_newer_format_is_refused_untouched(review):
    review._db.run("PRAGMA user_version = 99")
    review.close()
    before = review.path.read_bytes()
    with pytest.raises(InputError, match="newer highlit"):
        Project.open(review.path)
    assert review.path.read_bytes() == before and list(review.path.parent.iterdir()) == [review.path]


def test_an_older_format_is_migrated_whole_or_not_at_all(review, monkeypatch):
    review.label("d0", "relevant")
    review.close()
    before, known = review.path.read_bytes(), schema.MIGRATIONS
    monkeypatch.setattr(schema, "MIGRATIONS", [*known, ("CREATE TABLE later (x)", "SELECT nothing_there()")])
    with pytest.raises(sqlite3.OperationalError):
        Project.open(review.path)
    assert review.path.read_bytes() == before
    monkeypatch.setattr(schema, "MIGRATIONS", [*known, ("CREATE TABLE later (x)",)])
    for _ in range(2):
        with Project.open(review.path) as project:
            assert contents(project)["later"] == [] and labels(project)["d0"] == ("relevant",)


def test_the_log_cannot_be_rewritten(review):
    review.label("d0", "relevant")
    for statement in ("UPDATE log SET note = 'x'", "DELETE FROM log"):
        with pytest.raises(sqlite3.IntegrityError, match="append-only"):
            review._db.run(statement)


def test_a_backup_of_an_open_project_is_whole(review, tmp_path):
    review.label("d0", "relevant")
    review.backup(tmp_path / "copy.highlit")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["copy.highlit", review.path.parent.name]
    with Project.open(tmp_path / "copy.highlit") as copy:
        assert contents(copy) == contents(review)
        with pytest.raises(InputError, match="in use"):
            review.backup(copy.path)
    with pytest.raises(InputError, match="Cannot write"):
        review.backup(tmp_path / "no folder" / "copy.highlit")


def test_a_backup_replaces_only_an_earlier_one(review, tmp_path):
    copy, notes = tmp_path / "copy.highlit", tmp_path / "notes.txt"
    for id in ("d0", "d1"):
        review.label(id, "relevant")
        review.backup(copy)
    with Project.open(copy) as other:
        assert other.status().decided == 2
        other.label("d2", "relevant")
    notes.write_text("mine")
    for target in (copy, notes):
        before = target.read_bytes()
        with pytest.raises(InputError, match="exists"):
            review.backup(target)
        assert target.read_bytes() == before


def test_nothing_is_written_over_the_project(review, tmp_path):
    os.link(review.path, alias := tmp_path / "alias.jsonl")
    for target in (review.path, alias, f"{review.path}-wal"):
        for write in (review.backup, lambda path: review.export(path, format="jsonl")):
            with pytest.raises(InputError, match="project itself"):
                write(target)
    assert review.status().records == 40


def test_one_object_sees_what_another_writes(review):
    first = review.next()[0].id
    with Project.open(review.path) as other:
        other.label(first, "irrelevant")
        other.add(records(5, start=40), deduplicate=False)
        other.add_keywords("relevant", "sleep")
    assert (review.status().decided, review.status().records) == (1, 45)
    assert len(offered := review.next(50)) == 44 and first not in {document.id for document in offered}
    assert "sleep" in offered[0].text


def tampered(project, script):
    project.close()
    with closing(sqlite3.connect(project.path)) as other:
        other.executescript(script)
    return project.path.read_bytes()


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("CREATE TRIGGER t BEFORE INSERT ON log BEGIN SELECT RAISE(IGNORE); END", "trigger 't'"),
        ("CREATE TRIGGER search_t AFTER INSERT ON log BEGIN DELETE FROM records; END", "trigger"),
        ("DROP TRIGGER log_is_never_changed", "trigger"),
        ("DROP TABLE revisions; CREATE VIEW revisions AS SELECT 1 setup, 2 pile", "table 'revisions'"),
        ("ALTER TABLE log ADD COLUMN x AS (length(note))", "table 'log'"),
        ("""REPLACE INTO settings VALUES ('options', '["model"]')""", "damaged"),
        ("""REPLACE INTO settings VALUES ('stage', '"third"')""", "damaged"),
        ("REPLACE INTO settings VALUES ('votes', '{')", "damaged"),
        ("UPDATE imports SET count = 1000000000000", "damaged"),
    ],
)
def test_a_file_that_another_program_has_altered_is_refused_untouched(review, script, cause):
    before = tampered(review, script)
    with pytest.raises(InputError, match=cause):
        Project.open(review.path)
    assert review.path.read_bytes() == before and list(review.path.parent.iterdir()) == [review.path]


def test_a_person_may_add_tables_views_and_indexes_of_their_own(review):
    own = "CREATE TABLE mine (x); CREATE VIEW notes AS SELECT note FROM log; CREATE INDEX i ON log (time)"
    tampered(review, f"{own}; ANALYZE; VACUUM")
    with Project.open(review.path) as project:
        project.label(project.next()[0].id, "relevant")
        assert project.status().decided == 1

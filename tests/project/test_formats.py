"""Files of every format must open for ever. Add a pair for each new format, and never remake an old one."""

import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from project.piles import ids, labels, records

from highlit import Highlight, InputError, Project
from highlit.learn.stopping import Target
from highlit.project.stored.schema import MIGRATIONS
from highlit.project.stored.setup import store_settings
from highlit.records import Keyword

FORMATS = range(1, len(MIGRATIONS) + 1)
SCHEMA = "SELECT name, sql FROM sqlite_schema WHERE name NOT LIKE 'search_%' ORDER BY name"


def opened(folder, name):
    path = folder / f"{name}.highlit"
    path.write_bytes(
        gzip.decompress(Path(__file__).with_name("formats").joinpath(f"{path.name}.gz").read_bytes())
    )
    return Project.open(path)


@pytest.mark.parametrize("format", FORMATS)
def test_an_old_review_opens(tmp_path, create, format):
    with opened(tmp_path, f"{format}-screen") as project:
        assert project._db.all(SCHEMA) == create()._db.all(SCHEMA)
        settings = project.settings
        assert (settings.votes, settings.seed, settings.stage) == (2, 7, "full_text")
        assert project.keywords() == [Keyword("sleep", "relevant"), Keyword("trial", None)]
        assert [one.name for one in project.imports()] == ["first.csv", "second.ris"]
        decided = labels(project, stage="abstract", decision="decided")
        assert decided == dict.fromkeys(("d0", "b"), ("relevant",)) | dict.fromkeys(
            ("d1", "old"), ("irrelevant",)
        )
        work = project.document("a", stage="abstract")
        assert (work.id, work.fields["shelf"], work.citation.year, len(work.highlights)) == (
            "b",
            "A1",
            "2019",
            2,
        )
        assert [one.text for one in project.search("睡眠", stage="abstract").documents] == ["😀 soil\r\n睡眠"]
        assert (
            len(list(project.log(unblind=True))) == 12 and project.agreement(stage="abstract").documents == 3
        )
        assert project.exclusion_reasons() == {"Wrong age": 1} and project.pdf("b") == b"%PDF-1.7"
        assert ids(project.next(reviewer="Bo")) == ["b"] and project.stopping().found == 2


def test_a_review_that_stopped_under_the_first_edition_of_the_rule_stays_stopped(tmp_path):
    with opened(tmp_path, "1-stopped") as project:
        verdict = project.stopping()
        assert (verdict.safe, verdict.read, verdict.found) == (True, 575, 104)
        with project._db.writing():
            store_settings(project._db, stopping_edition=2)
        assert not project.stopping().safe


def test_a_file_whose_tables_need_no_upgrade_is_left_as_it_is(tmp_path):
    """So it can be write-protected, or shared with someone who has the release that made it."""
    opened(tmp_path, "1-stopped").close()
    with closing(sqlite3.connect(tmp_path / "1-stopped.highlit")) as file:
        assert file.execute("PRAGMA user_version").fetchone() == (1,)


@pytest.mark.parametrize(("begun", "edition"), [(False, 1), (True, 2)])
def test_a_merge_keeps_the_edition_under_which_screening_began(tmp_path, create, begun, edition):
    with opened(tmp_path, "1-stopped") as old:
        before = old.stopping()
    rows = [{"id": f"d{n}", "text": f"{'sleep' if n < 98 else 'soil'} {n}"} for n in range(600)]
    project = create()
    project.add(rows, deduplicate=False)
    if begun:
        project.next()
    project.merge(old.path)
    assert project._setup().stopping_edition == edition
    assert (project.stopping() == before) == (not begun)


def test_a_new_review_keeps_the_latest_edition_and_a_later_one_is_refused(create):
    project = create(rows=records(3))
    assert project._setup().stopping_edition == Target().edition
    with project._db.writing():
        store_settings(project._db, stopping_edition=Target().edition + 1)
    for call in project.stopping, project.next:
        with pytest.raises(InputError, match="needs a newer highlit"):
            call()


@pytest.mark.parametrize("format", FORMATS)
def test_an_old_classification_opens(tmp_path, format):
    with opened(tmp_path, f"{format}-classify") as project:
        assert project.descriptions == {"sleep": "About sleep"}
        assert labels(project, decision="decided") == {
            "d0": ("sleep", "farm"),
            "d1": (),
            "twin": ("sleep", "farm"),
        }
        assert project.document("d0").highlights == (Highlight(0, 5, label="sleep", accepted=True),)
        assert [project.document(id).state for id in ("d2", "d3")] == ["maybe", "skipped"]
        assert sorted(ids(project.next(9))) == ["d4", "d5"]

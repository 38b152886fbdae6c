"""Kills and full disks. HIGHLIT_KILLS=200 runs that many kills."""

import os
import random
import re
import subprocess
import sys
import time
from pathlib import Path

import httpx2
import pytest
from project import victim
from project.piles import contents, records

from highlit import InputError, Project
from highlit.project.stored import schema

WORK = ["label", "add", "merge", "migrate", "encode"]
KILLS = int(os.environ.get("HIGHLIT_KILLS", 10))


def start(project, work):
    command = [sys.executable, "-m", "project.victim", project.path, work]
    return subprocess.Popen(command, cwd=Path(__file__).parents[1], stdout=subprocess.PIPE, text=True)


@pytest.mark.parametrize("seed", range(KILLS))
def test_a_kill_loses_nothing_acknowledged_and_leaves_nothing_half_done(create, fake, monkeypatch, seed):
    project, work = create(rows=records(victim.BATCH)), WORK[seed % len(WORK)]
    project.close()
    with start(project, work) as process:
        assert process.stdout.readline() == "0\n"
        time.sleep(random.Random(seed).uniform(0, 0.3))
        assert process.poll() is None
        process.kill()
        acknowledged = 1 + process.stdout.read().count("\n")
    if work == "migrate":
        steps = map(victim.migration, range(acknowledged + 1))
        monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, *steps])
    with Project.open(project.path) as again:
        assert again._db.all("PRAGMA integrity_check") == [("ok",)]
        tables, status = contents(again), again.status()
        notes = [entry.note for entry in again.log() if entry.note]
        imports = [one.name for one in again.imports()[1:]]
        again.label("d0", "irrelevant")
        again.prepare()
        assert again.encoder_status().state == ("ready" if work == "encode" else "off")
    assert len(tables["records"]) == status.records == victim.BATCH * (1 + len(imports))
    done = {"label": notes, "add": imports, "merge": notes, "encode": imports}.get(work)
    if work == "migrate":
        assert all({row[3] for row in tables[f"step_{n}"]} == {"done"} for n in range(acknowledged + 1))
    else:
        assert done in ([str(n) for n in range(acknowledged + extra)] for extra in (0, 1))
        assert status.classes["irrelevant"] == (
            victim.BATCH * len(imports) if work in ("add", "encode") else 0
        )
        assert work != "merge" or imports == notes
    assert not Path(f"{project.path}-wal").exists()


def test_two_processes_write_to_one_project(create):
    project = create(rows=records(victim.BATCH))
    with start(project, "add") as process:
        for number in range(3):
            process.stdout.readline()
            project.label(f"d{number}", "relevant")
            assert project.status().records >= victim.BATCH * (number + 2)
        process.kill()
    assert project.status().classes["relevant"] == 3


def test_a_full_database_refuses_an_import_whole(review):
    review.label("d0", "relevant")
    before = contents(review)
    with review._db._pool:
        review._db.run(f"PRAGMA max_page_count = {review._db.one('PRAGMA page_count')[0] + 2}")
        with pytest.raises(InputError, match="disk is full"), review.transaction():
            review.add(records(2000, start=40), deduplicate=False)
    assert contents(review) == before and review.status().records == 40


def test_when_files_cannot_grow_every_acknowledged_decision_survives(review):
    pytest.importorskip("resource")
    review.close()
    script = """import resource, sys, highlit
project = highlit.Project.open(sys.argv[1])
resource.setrlimit(resource.RLIMIT_FSIZE, (800_000, 800_000))
try:
    for number in range(1000):
        project.label("d0", "relevant", note=f"{number} " + "x" * 20_000)
except highlit.InputError as error:
    print(number, error)"""
    said = subprocess.run([sys.executable, "-c", script, review.path], capture_output=True, text=True).stdout
    assert "disk is full" in said
    with Project.open(review.path) as project:
        assert len(list(project.log())) == int(said.split()[0]) > 0
        project.label("d1", "irrelevant")


def test_a_merge_or_backup_that_finds_no_room_changes_nothing(review, tmp_path):
    pytest.importorskip("resource")
    review.backup(copy := tmp_path / "copy.highlit")
    review.backup(earlier := review.path.with_name("earlier.highlit"))
    with Project.open(copy) as other:
        other.add([{"text": f"{n} " * 1000} for n in range(500)])
    review.label("d0", "relevant")
    before = contents(review), earlier.read_bytes()
    review.close()
    script = """import resource, sys, highlit
project = highlit.Project.open(sys.argv[1])
resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))
for work, path in [(project.merge, sys.argv[2]), (project.backup, sys.argv[3])]:
    try:
        work(path)
    except highlit.InputError as error:
        print(error)"""
    command = [sys.executable, "-c", script, review.path, copy, earlier]
    assert subprocess.run(command, capture_output=True, text=True).stdout.count("disk is full") == 2
    with Project.open(review.path) as project:
        assert (contents(project), earlier.read_bytes()) == before
    assert sorted(review.path.parent.iterdir()) == [earlier, review.path]


def test_a_cache_that_cannot_be_written_is_reported(review, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("HIGHLIT_CACHE", str(tmp_path / "file" / "cache"))
    with pytest.raises(InputError, match="cache"):
        review.configure(encoder="some/model")
    assert review.settings.encoder == "auto"


def test_the_server_and_the_command_line_work_on_one_project(review, tmp_path):
    def highlit(*arguments):
        command = [sys.executable, "-m", "highlit", *map(str, arguments)]
        env = os.environ | {"XDG_STATE_HOME": str(tmp_path)}
        return subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=env)

    review.close()
    path = review.path.rename(tmp_path / "review.highlit")
    (tmp_path / "more.csv").write_text("id,title\nlate,Sleep on a night train\n")
    with highlit("serve", path, "--port", 0, "--no-browser") as server:
        try:
            origin = re.search(r"http://[\d.:]+", server.stdout.readline())[0]
            with httpx2.Client(base_url=f"{origin}/api/projects/review/", timeout=60, trust_env=False) as api:
                jobs = (
                    highlit("label", path, "d0", "relevant"),
                    highlit("import", path, tmp_path / "more.csv"),
                )
                for number in range(1, 30):
                    api.post(
                        "decisions", json={"id": f"d{number}", "labels": ["irrelevant"]}
                    ).raise_for_status()
                assert all(job.communicate() and job.returncode == 0 for job in jobs)
                offered = {sheet["document"]["id"] for sheet in api.get("next?count=50").json()}
        finally:
            server.kill()
    assert offered == {"late", *(f"d{number}" for number in range(30, 40))}
    with Project.open(path) as project:
        assert project.status().classes == {"irrelevant": 29, "relevant": 1}

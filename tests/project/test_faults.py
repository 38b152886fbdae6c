"""Kills and full disks. HIGHLIT_KILLS=200 runs that many kills."""

import os
import random
import subprocess
import sys
import time
from pathlib import Path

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

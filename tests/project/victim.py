"""Works on a project until it is killed, and prints each piece of work once it has been acknowledged."""

import sys
from itertools import count
from pathlib import Path

from project.piles import records

from highlit import Project
from highlit.project.stored import schema

BATCH = 300


def label(project, number):
    project.label(f"d{number % BATCH}", "relevant", [(0, 4)], note=str(number))


def add(project, number):
    rows = [row | {"label": "irrelevant"} for row in records(BATCH, start=BATCH * (number + 1))]
    project.add(rows, name=str(number))


def merge(project, number):
    path = project.path.with_name(f"copy {number}.highlit")
    with Project.create(path, "screen") as copy:
        copy.add(records(BATCH), deduplicate=False)
        copy.add(records(BATCH, start=BATCH * (number + 1)), name=str(number), deduplicate=False)
        label(copy, number)
    project.merge(path)
    path.unlink()


def encode(project, number):
    from project.stand_in import MODEL, Encoder

    from highlit.text import encoder

    encoder._load = Encoder().load
    project.configure(encoder=MODEL)
    add(project, number)
    project.prepare()


def migration(number):
    return (
        f"CREATE TABLE step_{number} AS SELECT * FROM records",
        f"UPDATE step_{number} SET title = 'done'",
    )


def migrate(project, number):
    schema.MIGRATIONS.append(migration(number))
    Project.open(project.path).close()


if __name__ == "__main__":
    work = globals()[sys.argv[2]]
    with Project.open(Path(sys.argv[1])) as project:
        for number in count():
            work(project, number)
            print(number, flush=True)

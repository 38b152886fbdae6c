"""Two small corpora to try highlit on.

Everything here is invented. A language model wrote the texts, the labels and the highlights, and no
abstract describes a real study.
"""

import csv
import io
import json
from dataclasses import replace
from importlib.resources import files
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from highlit.errors import InputError
from highlit.records import IRRELEVANT, RELEVANT, Record, Result, Task
from highlit.text.spans import locate

if TYPE_CHECKING:
    from highlit.project import Project

CRITERIA = """\
Does exercise improve sleep in adults? (A demo: a language model invented every abstract.)

Include randomised trials in adults that test an exercise programme, such as walking, strength training, \
yoga or tai chi, and report sleep quality, sleep duration or insomnia.

Exclude studies of children or animals, observational studies, reviews and protocols.
"""
KEYWORDS = {
    RELEVANT: ["exercise", "randomised", "sleep quality", "insomnia"],
    IRRELEVANT: ["children", "mice", "rats", "cohort", "review", "protocol"],
}
CLASSES = {
    "billing": "charges, refunds, invoices and prices",
    "delivery": "parcels, couriers, tracking and shipping",
    "account": "signing in, passwords, profiles and personal data",
}


def abstracts() -> list[Record]:
    """100 abstracts, labelled by `CRITERIA`. A fifth are relevant, and many of the rest are near misses."""
    return _load("abstracts.jsonl")


def messages() -> list[Record]:
    """72 messages to a shop's help desk, labelled with `CLASSES`."""
    return _load("messages.jsonl")


def create(path: str | PathLike[str], task: Task = "screen") -> "Project":
    """A new project in which nothing is decided yet. It uses no deep encoder, so nothing is downloaded."""
    from highlit.project import Project

    if task == "classify":
        project = Project.create(path, task=task, labels=CLASSES, encoder="none")
        project.add(_undecided(messages()))
        return project
    project = Project.create(path, task=task, criteria=CRITERIA, encoder="none")
    project.add(_undecided(abstracts()))
    for label, keywords in KEYWORDS.items():
        project.add_keywords(label, keywords)
    return project


def write(folder: str | PathLike[str]) -> list[Path]:
    """Write each corpus twice, undecided to import and labelled to simulate on, and the criteria."""
    contents = {Path(folder, name): content for name, content in _files().items()}
    for path, content in contents.items():
        if path.exists() and not (path.is_file() and path.read_bytes() == content):
            raise InputError(f"{path} exists already. Choose another folder.")
    Path(folder).mkdir(parents=True, exist_ok=True)
    for path, content in contents.items():
        path.write_bytes(content)
    return list(contents)


def _files() -> dict[str, bytes]:
    from highlit import formats

    corpora = {
        "abstracts.ris": _undecided(abstracts()),
        "abstracts-labelled.jsonl": abstracts(),
        "messages-labelled.jsonl": messages(),
    }
    with TemporaryDirectory() as folder:
        for name, records in corpora.items():
            formats.write(map(Result, records), Path(folder, name))
        written = {name: Path(folder, name).read_bytes() for name in corpora}
    table = io.StringIO()  # as a user's file, not as an export
    csv.writer(table).writerows([("id", "text"), *((record.id, record.text) for record in messages())])
    return written | {"messages.csv": table.getvalue().encode("utf-8-sig"), "criteria.txt": CRITERIA.encode()}


def _load(name: str) -> list[Record]:
    records = []
    for row in map(json.loads, (files(__name__) / name).read_bytes().splitlines()):
        record = Record(row["id"], row.get("title", ""), row["text"], (row["label"],))
        records.append(replace(record, highlights=locate(record, row["highlights"])))
    return records


def _undecided(records: list[Record]) -> list[Record]:
    return [replace(record, labels=None, highlights=()) for record in records]

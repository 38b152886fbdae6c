"""Invented records for the tests of projects."""

import json
import random

SLEEP = ["sleep", "insomnia", "exercise", "bedtime", "melatonin", "rest", "walking"]
SOIL = ["soil", "nitrogen", "harvest", "tractor", "wheat", "drainage", "compost"]
COMMON = ["the", "study", "of", "and", "results", "we", "measured", "with", "in", "a", "trial"]


def is_relevant(id):
    return int(id.lstrip("d")) % 5 == 0


def truth(id):
    return "relevant" if is_relevant(id) else "irrelevant"


def records(count, start=0):
    """Every fifth is about sleep, the rest about soil."""
    made = []
    for number in range(start, start + count):
        rng = random.Random(number)
        topic = SLEEP if number % 5 == 0 else SOIL
        words = [*rng.choices(topic, k=6), *rng.choices(COMMON, k=10)]
        rng.shuffle(words)
        title = " ".join(f"{rng.getrandbits(32):x}" for _ in range(3))
        made.append({"id": f"d{number}", "title": title, "text": f"{topic[0]} {' '.join(words)}."})
    return made


def paper(id, **changes):
    """One published work, as a database might export it."""
    return {
        "id": id,
        "title": "Evening walks and sleep quality in older adults: a randomised trial",
        "abstract": "Evening walks improved sleep quality in a trial of older adults.",
        "authors": "Okafor, N.; Lindqvist, P.",
        "year": "2019",
        "journal": "Journal of Invented Sleep",
        "volume": "12",
        "pages": "101-109",
        "doi": "10.1000/walks.12",
    } | changes


def exported(project, **options):
    path = project.path.with_name("out.jsonl")
    project.export(path, **options)
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def labels(project, **options):
    return {one.record.id: one.record.labels for one in project.results(predictions=False, **options)}


def contents(project):
    """Every row of every table."""
    tables = project._db.all("SELECT name FROM sqlite_schema WHERE type = 'table'")
    return {name: project._db.all(f"SELECT * FROM {name}") for (name,) in tables}


def ids(documents):
    return [document.id for document in documents]

"""Timings of the library. Each function runs in a process of its own and returns seconds by name."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import highlit
from benchmarks import timing
from benchmarks.timing import Row, Timings, seconds
from highlit import Project


class Screener:
    def __init__(self, project: Project) -> None:
        self.project = project

    def next(self, count: int) -> list[str]:
        return [document.id for document in self.project.next(count)]

    def label(self, id: str, label: str) -> None:
        self.project.label(id, label)


def screen_records(pile: str, truth: str, decisions: str, encoder: str = "none") -> Timings:
    """From records in memory: their import into an empty project is on the clock."""
    rows = timing.read(pile)
    with _project(encoder="none") as project:  # loads the libraries
        timing.screen(lambda: _filled(project, rows[:100]), truth, 10)
    with _project(encoder=encoder) as project:
        return timing.screen(lambda: _filled(project, rows), truth, int(decisions))


def screen_project(path: str, truth: str) -> Timings:
    with Project.open(path) as project:
        return timing.screen(lambda: Screener(project), truth)


def features(path: str) -> Timings:
    """Each read twice: the first time may build an index."""
    from highlit import report

    with Project.open(path) as project, TemporaryDirectory() as folder:
        (document,) = project.next()
        word, copy = max(document.title.split() or ["the"], key=len), Path(folder, "copy.highlit")
        once = {
            "first search": partial(project.search, word),
            "back up": partial(project.backup, copy),
            "merge a copy": partial(project.merge, copy),
            "report": partial(report.write, project, folder),
        }
        often = {
            "search": partial(project.search, word),
            "explain": partial(project.explain, document.id),
            "stopping verdict": project.stopping,
            "likely mistakes": project.mistakes,
            "words relied on": project.top_words,
            "suggest keywords": project.suggest_keywords,
            "decide and undo": lambda: (project.label(document.id, "relevant"), project.undo()),
        }
        return {name: seconds(work) for name, work in once.items()} | {
            name: seconds(work, 3) for name, work in often.items()
        }


def refit(pile: str, labelled: str, encoder: str) -> Timings:
    """In a prepared project: store one more label, learn it, and predict for every document."""
    *examples, last = timing.read(labelled)
    rows = timing.read(pile)
    ids = [row["id"] for row in rows]
    with _project("classify", labels=["irrelevant", "relevant"], encoder=encoder) as project:
        _filled(project, [*examples, last | {"label": None}, *rows])
        project.predict(ids)
        return {"refit": seconds(lambda: (project.label(last["id"], last["label"]), project.predict(ids)))}


def fit(pile: str, labelled: str, method: str) -> Timings:
    pool, examples = [row["text"] for row in timing.read(pile)], timing.read(labelled)
    texts, labels = [f"{row['title']}\n{row['text']}" for row in examples], [row["label"] for row in examples]
    model = highlit.Classifier(method, encoder="none")
    highlights = [[(0, min(40, len(text)))] for text in texts]
    return {"fit": seconds(lambda: model.fit(texts, labels, highlights, unlabelled=pool).predict(pool))}


def encode(passages: str, model: str) -> Timings:
    from highlit.text.encoder import compute

    texts = json.loads(Path(passages).read_bytes())
    compute(model, texts[:8])
    return {"encode": seconds(lambda: compute(model, texts))}


@contextmanager
def _project(task: Any = "screen", **settings: Any) -> Iterator[Project]:
    with (
        TemporaryDirectory() as folder,
        Project.create(Path(folder, "p.highlit"), task, **settings) as project,
    ):
        yield project


def _filled(project: Project, rows: list[Row]) -> Screener:
    project.add(rows, deduplicate=False)
    if project.settings.encoder != "none":
        project.prepare()
    return Screener(project)


if __name__ == "__main__":
    timing.main(globals())

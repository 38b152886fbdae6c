from contextlib import ExitStack
from itertools import count

import pytest
from project.piles import records
from project.stand_in import Encoder

from highlit import Project
from highlit.text import deep, encoder


@pytest.fixture
def create(tmp_path):
    """Makes projects, at a path with spaces, accents and URL syntax, and closes them afterwards."""
    folder = tmp_path / "my réview #1 100%"
    folder.mkdir()
    numbers = count()
    with ExitStack() as stack:

        def create(task="screen", rows=None, **settings):
            path = folder / f"étude {next(numbers)}.highlit"
            project = stack.enter_context(Project.create(path, task, **settings))
            if rows:
                project.add(rows, deduplicate=False)
            return project

        yield create


@pytest.fixture
def review(create):
    return create(rows=records(40))


@pytest.fixture
def team(create):
    return create(rows=records(40), votes=2)


@pytest.fixture
def fake(monkeypatch, tmp_path):
    """A stand-in for the encoder, with a cache of its own."""
    fake = Encoder()
    monkeypatch.setenv("HIGHLIT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(encoder, "_load", fake.load)
    monkeypatch.setattr(deep, "CHUNK", 8)
    return fake

"""What every part of a project shares: the file, and what has been read from it."""

import threading
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from highlit.errors import InputError
from highlit.project import checks
from highlit.project.answers import Labels
from highlit.project.database import Database
from highlit.project.pile import Pile
from highlit.project.setup import Settings, Setup
from highlit.records import Task

if TYPE_CHECKING:
    from highlit.project.models import Models

_REVISIONS = "SELECT setup, pile FROM revisions"


class Base:
    def __init__(self, db: Database, *, background: bool) -> None:
        self._db = db
        self._background = background
        self._lock = threading.RLock()
        self._held: tuple[tuple[int, int], Setup, Pile] | None = None
        self._loaded_models: Models | None = None

    @property
    def path(self) -> Path:
        return self._db.path

    @property
    def settings(self) -> Settings:
        return self._setup().settings

    @property
    def task(self) -> Task:
        return self.settings.task

    @property
    def multilabel(self) -> bool:
        return self.settings.multilabel

    @property
    def classes(self) -> Labels:
        return self._setup().classes

    @property
    def descriptions(self) -> dict[str, str]:
        return dict(self._setup().descriptions)

    def _setup(self) -> Setup:
        return self._state()[0]

    def _pile(self) -> Pile:
        return self._state()[1]

    def _state(self) -> tuple[Setup, Pile]:
        """Both parts as the file has them now. One query tells that nothing has changed."""
        held = self._held
        if not held or held[0] != self._db.one(_REVISIONS):
            with self._lock, self._db.reading():
                revisions, held = self._db.one(_REVISIONS), self._held
                setup = held[1] if held and held[0][0] == revisions[0] else Setup(self._db)
                pile = held[2] if held and held[0][1] == revisions[1] else Pile(self._db, setup)
                held = self._held = revisions, setup, pile
        return held[1], held[2]

    def _works(self, ids: str | Iterable[str]) -> tuple[Setup, Pile, list[int]]:
        """The works of some records, with the state that they belong to."""
        with self._db.reading():
            setup, pile = self._state()
            return setup, pile, [pile.work(pile.shelf.find(id)) for id in checks.several(ids)]

    def _models(self) -> "Models":
        from highlit.project.models import Models

        with self._lock:
            self._loaded_models = self._loaded_models or Models(background=self._background)
            return self._loaded_models

    def _needs(self, task: Task, feature: str) -> None:
        if self.task != task:
            raise InputError(
                f"{feature} is for projects whose task is {task!r}; this one's is {self.task!r}."
            )

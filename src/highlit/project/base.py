"""What every part of a project shares: the file, and what has been read from it."""

import threading
from pathlib import Path
from typing import TYPE_CHECKING

from highlit.errors import InputError
from highlit.project.answers import Labels
from highlit.project.database import Database
from highlit.project.pile import Pile
from highlit.project.setup import Settings, Setup
from highlit.records import Task

if TYPE_CHECKING:
    from highlit.project.models import Models


class Base:
    def __init__(self, db: Database, *, background: bool) -> None:
        self._db = db
        self._background = background
        self._lock = threading.RLock()
        self._read_setup: tuple[int, Setup] | None = None
        self._read_pile: tuple[int, Pile] | None = None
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
        with self._lock, self._db.reading():
            (revision,) = self._db.one("SELECT setup FROM revisions")
            if not self._read_setup or self._read_setup[0] != revision:
                self._read_setup = revision, Setup(self._db)
            return self._read_setup[1]

    def _pile(self) -> Pile:
        with self._lock, self._db.reading():
            (revision,) = self._db.one("SELECT pile FROM revisions")
            if not self._read_pile or self._read_pile[0] != revision:
                self._read_pile = revision, Pile(self._db, self._setup())
            return self._read_pile[1]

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

"""What every part of a project shares: the file, and what has been read from it."""

import threading
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from highlit.errors import InputError, one_of
from highlit.project import checks
from highlit.project.answers import STAGES, Labels, Stage
from highlit.project.stored.database import Database
from highlit.project.stored.pile import Pile
from highlit.project.stored.setup import Settings, Setup
from highlit.project.viewpoint import Viewpoint
from highlit.records import Task

if TYPE_CHECKING:
    from highlit.project.learning.models import Models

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

    @property
    def votes(self) -> dict[Stage, int]:
        """How many votes a record gets at each stage."""
        return dict(self._setup().votes)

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

    def _seen(self, reviewer: str | None = None, stage: Stage | None = None) -> Viewpoint:
        """At the stage under way, unless another is named."""
        setup, pile = self._state()
        stage = setup.settings.stage if stage is None else one_of(STAGES, stage, "stage")
        return Viewpoint(setup, pile, stage, reviewer)

    def _works(self, ids: str | Iterable[str], reviewer: str | None) -> tuple[Viewpoint, list[int]]:
        """The works of some records, with the state that they belong to."""
        ids = checks.several(ids)
        with self._db.reading() if ids else nullcontext():
            seen = self._seen(reviewer)
            return seen, [seen.pile.find(id) for id in ids]

    def _models(self) -> "Models":
        from highlit.project.learning.models import Models

        with self._lock:
            self._loaded_models = self._loaded_models or Models(background=self._background)
            return self._loaded_models

    def _needs(self, task: Task, feature: str) -> None:
        if self.task != task:
            raise InputError(
                f"{feature} is for projects whose task is {task!r}; this one's is {self.task!r}."
            )

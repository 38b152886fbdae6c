"""The project as users see it: the parts of this package, put together over one file."""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from os import PathLike
from pathlib import Path
from typing import Any, Self, get_args

from highlit.errors import InputError, one_of
from highlit.learn import editions
from highlit.project import checks
from highlit.project.answers import Merged
from highlit.project.deciding import Deciding
from highlit.project.duplicates import Duplicates
from highlit.project.exporting import Exporting
from highlit.project.importing import Importing
from highlit.project.reading import Reading
from highlit.project.reporting import Reporting
from highlit.project.rules.line import new_uid
from highlit.project.searching import Searching
from highlit.project.stored.copies import Join
from highlit.project.stored.database import Database
from highlit.project.stored.setup import store_class, store_settings
from highlit.project.teaching import Teaching
from highlit.project.teamwork import Teamwork
from highlit.records import SCREENING_CLASSES, Task


class Project(Teaching, Importing, Reading, Deciding, Searching, Duplicates, Teamwork, Reporting, Exporting):
    """Records, decisions and settings in one SQLite file, and the model that learns from them.

    Threads may share a Project, and processes a file. Bad input raises InputError and changes nothing.
    """

    @classmethod
    def create(
        cls,
        path: str | PathLike[str],
        task: Task = "classify",
        *,
        labels: Iterable[str] | Mapping[str, str] | None = None,
        multilabel: bool | None = None,
        background: bool = False,
        **settings: Any,
    ) -> Self:
        """Make a project file. Without `labels` or `multilabel`, they come from the imported labels."""
        one_of(get_args(Task), task, "task")
        classes, file = _classes(task, labels), checks.path(path)
        inferred = ["classes"] * (not classes) + ["multilabel"] * (task == "classify")
        if multilabel is not None:
            settings["multilabel"] = multilabel
        _reserve(file)
        project = cls(Database(file), background=background)
        with ExitStack() as on_failure:
            on_failure.callback(file.unlink)
            on_failure.callback(project.close)
            project._db.start()
            with project._db.writing():
                project._db.migrate()
                store_settings(
                    project._db, task=task, uid=new_uid(), inferred=inferred, stopping_edition=editions.LATEST
                )
                for name, description in classes.items():
                    store_class(project._db, name, description)
                project.configure(**settings)
            on_failure.pop_all()
        return project

    @classmethod
    def open(cls, path: str | PathLike[str], *, background: bool = False) -> Self:
        """With `background`, slow methods train in a thread while the last model serves.

        Nor does a call then wait while lost parts of the cache are rebuilt: `prepare` does that.
        """
        file = checks.path(path)
        if not os.path.isfile(file):  # noqa: PTH113 (never raises)
            raise InputError(f"There is no project at {file}.")
        project = cls(Database(file), background=background)
        with ExitStack() as on_failure:
            on_failure.callback(project.close)
            project._db.check()
            if not project._is_whole():
                raise InputError(f"{file} is damaged; open a backup of it.")
            on_failure.pop_all()
        return project

    def _is_whole(self) -> bool:
        try:
            with self._db.reading():
                return (len(self._pile().shelf),) == tuple(self._db.one("SELECT count(*) FROM records"))
        except InputError:
            raise
        except (sqlite3.Error, ValueError, TypeError, KeyError, OverflowError):
            return False

    def close(self) -> None:
        """After this the one file is the whole project, unless another program has it open."""
        self._stop_encoding()
        self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Project.open({str(self.path)!r})"

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Make this thread's changes inside the block all or nothing. Other writers wait for it."""
        with self._db.writing():
            # So that what is read in here, which may be rolled back, is not kept in memory as fact.
            self._db.changed("pile")
            yield
        self._keep_prepared(wait=False)

    def merge(self, path: str | PathLike[str]) -> Merged:
        """Take in all that another copy of this project holds. Its settings are left behind."""
        with self.open(path) as other, other._db.reading(), self._db.writing():
            join = Join(self._db, other._db)
            join.run()
        self._keep_prepared(wait=False)
        return Merged(join.records, join.decisions, join.keywords, self.status().conflicts)


def _classes(task: Task, labels: Any) -> dict[str, str]:
    names = () if labels is None else checks.names(labels, "class name")
    described = labels.items() if isinstance(labels, Mapping) else ()
    about = {
        checks.name(name, "class name"): checks.prose(text or "", "description") for name, text in described
    }
    if task == "screen":
        if not {*names} <= {*SCREENING_CLASSES}:
            raise InputError(
                "Screening has the labels relevant and irrelevant. For others, use task='classify'."
            )
        names = SCREENING_CLASSES
    return {name: about.get(name, "") for name in names}


def _reserve(file: Path) -> None:
    try:
        file.touch(exist_ok=False)
    except FileExistsError:
        raise InputError(f"{file} exists already. Choose another name, or open it.") from None
    except OSError as error:
        raise InputError(f"Cannot create {file}: {error.strerror}.") from None

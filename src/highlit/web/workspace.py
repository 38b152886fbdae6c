"""The folder that is being served: its projects, kept open, and the files waiting to be imported."""

import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock

from starlette.exceptions import HTTPException

from highlit.errors import InputError
from highlit.project import Project

SUFFIX = ".highlit"
KEPT_UPLOADS = 100
_UNSAFE = re.compile(
    r'[\x00-\x1f<>:"/\\|?*]|^\.|[. ]$|^$|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))', re.IGNORECASE
)


def file_name(name: str) -> str:
    """The nearest name that means one file in one folder on every system."""
    return _UNSAFE.sub("_", name.encode("utf-8", "replace")[-200:].decode("utf-8", "ignore"))


class Workspace:
    """`chosen` is a project named on the command line, which may have any suffix."""

    def __init__(self, folder: Path, chosen: Path | None = None) -> None:
        self.folder = folder
        self._chosen = [chosen] if chosen else []
        self.opened: dict[str, Project] = {}
        self._uploads: dict[str, Path] = {}
        self._scratch = TemporaryDirectory(prefix="highlit-", ignore_cleanup_errors=True)
        self._lock = Lock()

    def paths(self) -> dict[str, Path]:
        return {path.stem: path for path in [*self.folder.glob(f"*{SUFFIX}"), *self._chosen]}

    def project(self, name: str) -> Project:
        with self._lock:
            if name not in self.opened:
                self.opened[name] = Project.open(self._path(name), background=True)
            return self.opened[name]

    def glancing_at(self, name: str) -> AbstractContextManager[Project]:
        """The project, which is closed again unless it was open before."""
        return nullcontext(self.opened[name]) if name in self.opened else Project.open(self._path(name))

    def _path(self, name: str) -> Path:
        if path := self.paths().get(name):
            return path
        raise HTTPException(404, f"There is no project {name!r} in this folder.")

    @contextmanager
    def drafting(self, name: str) -> Iterator[Path]:
        """Where to build a project. It is moved here if all goes well, so a failed import leaves nothing."""
        if name != file_name(name):
            raise InputError('A project needs a short name that a file can have: no < > : " / \\ | ? or *.')
        path = self.folder / (name + SUFFIX)
        taken = InputError(f"There is a project {name!r} already. Choose another name.")
        if name in self.paths() or path.exists():
            raise taken
        with TemporaryDirectory(prefix=".highlit-", dir=self.folder) as draft:
            yield Path(draft, path.name)
            with self._lock:
                if path.exists() or name in self.opened:
                    raise taken
                Path(draft, path.name).rename(path)

    def scratch(self, name: str) -> Path:
        """A path in a new folder of its own, which goes when the server stops at the latest."""
        path = Path(self._scratch.name, secrets.token_hex(16), file_name(name))
        path.parent.mkdir()
        return path

    def discard(self, path: Path) -> None:
        """Delete a scratch file. A user's own file, staged from the command line, stays."""
        if path.is_relative_to(self._scratch.name):
            shutil.rmtree(path.parent, ignore_errors=True)

    def stage(self, path: Path) -> str:
        key = secrets.token_hex(16)
        with self._lock:
            self._uploads[key] = path
            if len(self._uploads) > KEPT_UPLOADS:
                self.discard(self._uploads.pop(next(iter(self._uploads))))
        return key

    def offered(self) -> dict[str, str]:
        """The name of the file given on the command line, by its key, until it is imported."""
        own = {key: path for key, path in self._uploads.copy().items() if path.parent == self.folder}
        return {key: path.name for key, path in own.items()}

    def upload(self, key: str) -> Path:
        if key not in self._uploads:
            raise HTTPException(404, "This file is no longer on the server. Drop it again.")
        return self._uploads[key]

    def unstage(self, key: str) -> None:
        if path := self._uploads.pop(key, None):
            self.discard(path)

    def close(self) -> None:
        for project in self.opened.values():
            project.close()
        self.opened.clear()
        self._scratch.cleanup()

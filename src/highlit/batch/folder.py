"""A job's output folder. A file appears in it whole or not at all, so an interrupted job can resume."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any, Self
from uuid import uuid4

import highlit
from highlit.batch.inputs import Location, locate
from highlit.errors import InputError

JOB, SUCCESS, DRAFT = "_job.json", "_SUCCESS", ".draft-"


@dataclass(frozen=True)
class Folder:
    url: str

    @classmethod
    def claim(cls, target: Location, job: dict[str, Any]) -> Self:
        """The folder for a job: a new or empty one, or one in which this very job ran before."""
        job = {"version of highlit": highlit.__version__, **job}
        system, path = locate(target)
        if system.isfile(path):
            raise InputError(f"{target} is a file, and this job writes a folder.")
        system.makedirs(path, exist_ok=True)
        folder = cls(system.unstrip_protocol(path))
        names = {name for name in folder.names() if not name.startswith(DRAFT)}
        if JOB in names:
            earlier = json.loads(folder.read(JOB))
            if changed := [key for key, value in job.items() if earlier.get(key) != value]:
                raise InputError(f"{target} holds a job with another {changed[0]}. Choose a new folder.")
        elif names:
            raise InputError(f"{target} holds other files. Choose a new or empty folder.")
        else:
            folder.write(JOB, json.dumps(job, indent=2))
        return folder

    def names(self) -> set[str]:
        system, path = locate(self.url)
        system.invalidate_cache(path)
        return (
            {PurePosixPath(one).name for one in system.ls(path, detail=False)}
            if system.exists(path)
            else set()
        )

    def read(self, name: str) -> bytes:
        system, path = locate(self.url)
        return bytes(system.cat_file(f"{path}/{name}"))

    def write(self, name: str, text: str) -> None:
        with self.adding(name) as local:
            local.write_text(text, "utf-8")

    @contextmanager
    def adding(self, name: str) -> Iterator[Path]:
        """A local file to fill, which then moves into the folder."""
        system, path = locate(self.url)
        draft = f"{path}/{DRAFT}{uuid4().hex}"
        with TemporaryDirectory() as scratch:
            yield Path(scratch, name)
            system.put_file(str(Path(scratch, name)), draft)
        system.mv(draft, f"{path}/{name}")

    def finish(self) -> None:
        """Clear away what killed workers left, and mark the job as complete."""
        system, path = locate(self.url)
        for name in self.names():
            if name.startswith(DRAFT):
                system.rm_file(f"{path}/{name}")
        self.write(SUCCESS, "")

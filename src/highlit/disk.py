"""Write a file so that a failure leaves the old one, and know a project file when one is in the way."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

SQLITE_HEADER = b"SQLite format 3\0"


def is_database(path: Path) -> bool:
    """Whether the path is a SQLite file, as every project is, whatever its name."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(SQLITE_HEADER)) == SQLITE_HEADER


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A stream whose content takes the path's place once it is complete and on disk."""
    path = path.resolve()  # write through a link, not over it
    draft = path.with_name(f".highlit-{secrets.token_hex(6)}.part")
    try:
        with draft.open("xb") as stream:
            if path.exists():
                shutil.copymode(path, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)

"""Single connections to SQLite, and its faults in plain words."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from highlit.errors import InputError

PATIENCE_SECONDS = 120
FAULTS = {
    sqlite3.SQLITE_NOTADB: "is not a highlit project",
    sqlite3.SQLITE_CORRUPT: "is damaged; open a backup of it",
    sqlite3.SQLITE_FULL: "was not changed, because the disk is full",
    sqlite3.SQLITE_IOERR: "was not changed, because the disk is full or failing",
    sqlite3.SQLITE_BUSY: "was not changed, because a long change to it is under way; try again",
    sqlite3.SQLITE_READONLY: "is read-only, or its folder is",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened; check that you may write to it and to its folder",
    sqlite3.SQLITE_TOOBIG: "was not changed, because a value is larger than 1 GB",
}


def address(path: Path) -> str:
    """Never creates the file. SQLite wants a Windows share's host in the path, not before it."""
    place = path.resolve().as_uri().removeprefix("file://")
    return f"file://{'' if place.startswith('/') else '//'}{place}?mode=rw"


def connect(uri: str) -> sqlite3.Connection:
    connection = sqlite3.connect(
        uri, uri=True, timeout=PATIENCE_SECONDS, isolation_level=None, check_same_thread=False
    )
    try:
        for pragma in ("trusted_schema = OFF", "fullfsync = ON", f"journal_size_limit = {2**25}"):
            connection.execute(f"PRAGMA {pragma}")
    except sqlite3.Error:
        connection.close()
        raise
    return connection


@contextmanager
def savepoint(connection: sqlite3.Connection) -> Iterator[None]:
    connection.execute("SAVEPOINT part")
    try:
        yield
    except BaseException:
        if connection.in_transaction:  # a full disk has ended it already
            connection.execute("ROLLBACK TO part")
            connection.execute("RELEASE part")
        raise
    connection.execute("RELEASE part")


def close_all(connections: list[sqlite3.Connection]) -> None:
    with suppress(IndexError):  # another thread may be emptying the list too
        while True:
            connections.pop().close()


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        fault = FAULTS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
        if fault is None:
            raise
        raise InputError(f"{path} {fault}.") from error
    except UnicodeEncodeError as error:
        near = error.object[max(0, error.start - 20) : error.end]
        raise InputError(f"The text {near!a} holds half of a Unicode character.") from error

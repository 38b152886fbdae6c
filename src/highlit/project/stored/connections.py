"""Connections to SQLite for any number of threads, and its faults in plain words."""

import sqlite3
import time
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import get_ident

from highlit.errors import InputError

PATIENCE_SECONDS = 120
CLOSING_SECONDS = 5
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


def _connect(uri: str) -> sqlite3.Connection:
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


def _close_all(connections: list[sqlite3.Connection]) -> None:
    with suppress(IndexError):  # another thread may be emptying the list too
        while True:
            connections.pop().close()


def explain(error: BaseException, path: Path) -> None:
    """Raise an InputError in place of a fault that the user can do something about."""
    if isinstance(error, sqlite3.Error) and (
        fault := FAULTS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
    ):
        raise InputError(f"{path} {fault}.") from error
    if isinstance(error, UnicodeEncodeError):
        near = error.object[max(0, error.start - 20) : error.end]
        raise InputError(f"The text {near!a} holds half of a Unicode character.") from error


class Pool:
    """`with pool as connection` lends a thread one connection, the same in nested blocks."""

    def __init__(self, path: Path) -> None:
        self._path, self._uri = path, address(path)
        self._idle: list[sqlite3.Connection] = []
        self._lent: dict[int, list[sqlite3.Connection]] = {}  # by thread, once for each open block
        # Closing the last connection folds the write-ahead log into the file, so do it on exit too.
        self._finalizer = weakref.finalize(self, _close_all, self._idle)

    @property
    def in_use_here(self) -> bool:
        return get_ident() in self._lent

    def close(self) -> None:
        """Other threads get a moment to finish their statements; their connections close as they do."""
        self._finalizer()
        deadline = time.monotonic() + CLOSING_SECONDS
        while self._lent and not self.in_use_here and time.monotonic() < deadline:
            time.sleep(0.005)

    def __enter__(self) -> sqlite3.Connection:
        blocks = self._lent.get(get_ident())
        connection = blocks[0] if blocks else self._borrow()
        self._lent.setdefault(get_ident(), []).append(connection)
        return connection

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        blocks = self._lent[get_ident()]
        connection = blocks.pop()
        if not blocks:
            self._idle.append(connection)
            if not self._finalizer.alive:
                _close_all(self._idle)
            del self._lent[get_ident()]
        if error:
            explain(error, self._path)

    def _borrow(self) -> sqlite3.Connection:
        if not self._finalizer.alive:
            raise InputError(f"{self._path} has been closed.")
        with suppress(IndexError):
            return self._idle.pop()
        try:
            return _connect(self._uri)
        except sqlite3.Error as error:
            explain(error, self._path)
            raise

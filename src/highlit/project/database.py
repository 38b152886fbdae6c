"""The SQLite file: connections for any number of threads, transactions, and faults in plain words."""

import os
import sqlite3
import threading
import time
import weakref
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from highlit.errors import InputError
from highlit.project.schema import APPLICATION_ID, MIGRATIONS

PATIENCE_SECONDS = 120
CLOSING_SECONDS = 5
_FAULTS = {
    sqlite3.SQLITE_NOTADB: "is not a highlit project",
    sqlite3.SQLITE_CORRUPT: "is damaged; open a backup of it",
    sqlite3.SQLITE_FULL: "was not changed, because the disk is full",
    sqlite3.SQLITE_IOERR: "was not changed, because the disk is full or failing",
    sqlite3.SQLITE_BUSY: "was not changed, because a long change to it is under way; try again",
    sqlite3.SQLITE_READONLY: "is read-only, or its folder is",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened; check that you may write to it and to its folder",
    sqlite3.SQLITE_TOOBIG: "was not changed, because a value is larger than 1 GB",
}


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


class Database:
    """Statements made by one thread inside `reading` or `writing` share that transaction.

    Nothing but SQLite may open the file: on POSIX, closing any other handle to it drops SQLite's locks.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._uri = f"{path.resolve().as_uri()}?mode=rw"
        self._idle: list[sqlite3.Connection] = []
        self._lent: set[sqlite3.Connection] = set()
        self._thread = threading.local()
        # Writers queue here, because SQLite's own waiting sleeps and is unfair.
        self._writer = threading.Lock()
        # Closing the last connection folds the write-ahead log into the file, so do it on exit too.
        self._finalizer = weakref.finalize(self, _close_all, self._idle)

    def close(self) -> None:
        """Other threads get a moment to finish their statements; their connections close as they do."""
        self._finalizer()
        deadline = time.monotonic() + CLOSING_SECONDS
        while self._lent and not self.in_transaction and time.monotonic() < deadline:
            time.sleep(0.005)

    def all(self, sql: str, *values: Any) -> list[Any]:
        with self._connection() as connection:
            return connection.execute(sql, values).fetchall()

    def one(self, sql: str, *values: Any) -> Any:
        """The first row of the answer, or None."""
        return next(iter(self.all(sql, *values)), None)

    def run(self, sql: str, *values: Any) -> None:
        self.all(sql, *values)

    def run_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        with self._connection() as connection:
            connection.executemany(sql, rows)

    def changed(self, part: Literal["setup", "pile"]) -> None:
        self.run(f"UPDATE revisions SET {part} = random()")

    @contextmanager
    def reading(self) -> Iterator[None]:
        """See one state of the project throughout."""
        with self._connection() as connection:
            if connection.in_transaction:
                yield
            else:
                with connection:
                    connection.execute("BEGIN")
                    yield

    @contextmanager
    def writing(self, *, durable: bool = True) -> Iterator[None]:
        """All or nothing. A durable change is on the disk when the block ends."""
        with self._connection() as connection:
            if connection.in_transaction:
                with _savepoint(connection):
                    yield
                return
            with self._turn(), connection:
                connection.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
                connection.execute("BEGIN IMMEDIATE")
                yield

    @contextmanager
    def roomy(self) -> Iterator[None]:
        """A cache that holds the index of a million ids, which come in no order during an import."""
        with self._connection() as connection:
            (usual,) = connection.execute("PRAGMA cache_size").fetchone()
            connection.execute("PRAGMA cache_size = -131072")
            try:
                yield
            finally:
                connection.execute(f"PRAGMA cache_size = {int(usual)}")

    @property
    def in_transaction(self) -> bool:
        return getattr(self._thread, "connection", None) is not None

    def start(self) -> None:
        """Make an empty file ready for `migrate`."""
        self.run("PRAGMA page_size = 16384")
        self.run("PRAGMA journal_mode = WAL")

    def check(self) -> None:
        """Refuse, untouched, what this version cannot read, and bring an older format up to date."""
        (version,) = self.one("PRAGMA user_version")
        if self.one("PRAGMA application_id") != (APPLICATION_ID,) or version < 1:
            raise InputError(f"{self.path} is not a highlit project.")
        if version > len(MIGRATIONS):
            raise InputError(
                f"{self.path} was made by a newer highlit (format {version}). Upgrade to open it."
            )
        if version < len(MIGRATIONS):
            self.migrate()

    def migrate(self) -> None:
        with self.writing():
            (version,) = self.one("PRAGMA user_version")
            for migration in MIGRATIONS[version:]:
                for statement in migration:
                    self.run(statement)
            self.run(f"PRAGMA application_id = {APPLICATION_ID}")
            self.run(f"PRAGMA user_version = {len(MIGRATIONS)}")

    def copy_to(self, target: Path) -> None:
        """A consistent copy, which appears whole or not at all."""
        try:
            with TemporaryDirectory(prefix=".highlit-", dir=target.parent) as folder:
                draft = Path(folder) / "copy"
                with (
                    self._connection() as source,
                    _explained(target),
                    closing(sqlite3.connect(draft)) as copy,
                ):
                    source.backup(copy)
                draft.replace(target)
        except OSError as error:
            raise InputError(f"Cannot write {target}: {error.strerror}.") from error

    def owns(self, path: Path) -> bool:
        """Whether writing to a path would harm the project."""
        own = self.path.resolve()
        beside = path.resolve() in {Path(f"{own}-wal"), Path(f"{own}-shm")}
        return beside or (os.path.exists(path) and path.samefile(own))  # noqa: PTH110 (never raises)

    @contextmanager
    def _turn(self) -> Iterator[None]:
        if not self._writer.acquire(timeout=PATIENCE_SECONDS):
            raise InputError(f"{self.path} {_FAULTS[sqlite3.SQLITE_BUSY]}.")
        try:
            yield
        finally:
            self._writer.release()

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        if held := getattr(self._thread, "connection", None):
            with _explained(self.path):
                yield held
            return
        with _explained(self.path):
            connection = self._thread.connection = self._borrow()
            self._lent.add(connection)
            try:
                yield connection
            finally:
                self._thread.connection = None
                self._idle.append(connection)
                if not self._finalizer.alive:
                    _close_all(self._idle)
                self._lent.discard(connection)

    def _borrow(self) -> sqlite3.Connection:
        if not self._finalizer.alive:
            raise InputError(f"{self.path} has been closed.")
        try:
            return self._idle.pop()
        except IndexError:
            return _connect(self._uri)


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
def _savepoint(connection: sqlite3.Connection) -> Iterator[None]:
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


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        fault = _FAULTS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
        if fault is None:
            raise
        raise InputError(f"{path} {fault}.") from error
    except UnicodeEncodeError as error:
        near = error.object[max(0, error.start - 20) : error.end]
        raise InputError(f"The text {near!a} holds half of a Unicode character.") from error

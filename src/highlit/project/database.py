"""The SQLite file: transactions for any number of threads, and the format's version."""

import os
import sqlite3
import threading
import time
import weakref
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from highlit.errors import InputError
from highlit.project.connections import (
    FAULTS,
    PATIENCE_SECONDS,
    address,
    close_all,
    connect,
    explained,
    savepoint,
)
from highlit.project.schema import APPLICATION_ID, MIGRATIONS

CLOSING_SECONDS = 5


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


class Database:
    """Statements made by one thread inside `reading` or `writing` share that transaction.

    Nothing but SQLite may open the file: on POSIX, closing any other handle to it drops SQLite's locks.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._uri = address(path)
        self._idle: list[sqlite3.Connection] = []
        self._lent: set[sqlite3.Connection] = set()
        self._thread = threading.local()
        # Writers queue here, because SQLite's own waiting sleeps and is unfair.
        self._writer = threading.Lock()
        # Closing the last connection folds the write-ahead log into the file, so do it on exit too.
        self._finalizer = weakref.finalize(self, close_all, self._idle)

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

    def insert(self, sql: str, *values: Any) -> int:
        """Gives the new row's number."""
        with self._connection() as connection:
            return connection.execute(sql, values).lastrowid or 0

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
                with savepoint(connection):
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
                    explained(target),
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
            raise InputError(f"{self.path} {FAULTS[sqlite3.SQLITE_BUSY]}.")
        try:
            yield
        finally:
            self._writer.release()

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        if held := getattr(self._thread, "connection", None):
            with explained(self.path):
                yield held
            return
        with explained(self.path):
            connection = self._thread.connection = self._borrow()
            self._lent.add(connection)
            try:
                yield connection
            finally:
                self._thread.connection = None
                self._idle.append(connection)
                if not self._finalizer.alive:
                    close_all(self._idle)
                self._lent.discard(connection)

    def _borrow(self) -> sqlite3.Connection:
        if not self._finalizer.alive:
            raise InputError(f"{self.path} has been closed.")
        try:
            return self._idle.pop()
        except IndexError:
            return connect(self._uri)

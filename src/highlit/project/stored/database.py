"""The SQLite file: statements, transactions, copies, and the format's version."""

import os
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from highlit.errors import InputError
from highlit.project.stored import schema
from highlit.project.stored.connections import FAULTS, PATIENCE_SECONDS, Pool, explain, savepoint

AMONG = "IN (SELECT value FROM json_each(?))"
"""Takes `str` of a list of numbers, of any length."""


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


class Database:
    """Statements made by one thread inside `reading` or `writing` share that transaction.

    Nothing but SQLite may open the file: on POSIX, closing any other handle to it drops SQLite's locks.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._pool = Pool(path)
        # Writers queue here, because SQLite's own waiting sleeps and is unfair.
        self._writer = threading.Lock()

    def close(self) -> None:
        self._pool.close()

    def all(self, sql: str, *values: Any) -> list[Any]:
        with self._pool as connection:
            return connection.execute(sql, values).fetchall()

    def one(self, sql: str, *values: Any) -> Any:
        """The first row of the answer, or None."""
        return next(iter(self.all(sql, *values)), None)

    def run(self, sql: str, *values: Any) -> None:
        self.all(sql, *values)

    def insert(self, sql: str, *values: Any) -> int:
        """Gives the new row's number."""
        with self._pool as connection:
            return connection.execute(sql, values).lastrowid or 0

    def run_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        with self._pool as connection:
            connection.executemany(sql, rows)

    def changed(self, part: Literal["setup", "pile"]) -> None:
        self.run(f"UPDATE revisions SET {part} = random()")

    @contextmanager
    def reading(self) -> Iterator[None]:
        """See one state of the project throughout."""
        with self._pool as connection:
            if connection.in_transaction:
                yield
            else:
                with connection:
                    connection.execute("BEGIN")
                    yield

    @contextmanager
    def writing(self, *, durable: bool = True) -> Iterator[None]:
        """All or nothing. A durable change is on the disk when the block ends."""
        with self._pool as connection:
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
        with self._pool as connection:
            (usual,) = connection.execute("PRAGMA cache_size").fetchone()
            connection.execute("PRAGMA cache_size = -131072")
            try:
                yield
            finally:
                connection.execute(f"PRAGMA cache_size = {int(usual)}")

    @property
    def in_transaction(self) -> bool:
        return self._pool.in_use_here

    def start(self) -> None:
        """Make an empty file ready for `migrate`."""
        self.run("PRAGMA page_size = 16384")
        self.run("PRAGMA journal_mode = WAL")

    def check(self) -> None:
        """Refuse, untouched, what this version cannot read, and upgrade a format whose tables differ."""
        with self.reading():
            (version,) = self.one("PRAGMA user_version")
            if self.one("PRAGMA application_id") != (schema.APPLICATION_ID,) or version < 1:
                raise InputError(f"{self.path} is not a highlit project.")
            if version > len(schema.MIGRATIONS):
                raise InputError(
                    f"{self.path} was made by a newer highlit (format {version}). Upgrade to open it."
                )
            if change := schema.alteration(self.all(schema.PARTS), version):
                raise InputError(
                    f"{self.path} was not opened, because another program has changed its {change}."
                )
        if any(schema.MIGRATIONS[version:]):
            self.migrate()

    def migrate(self) -> None:
        with self.writing():
            (version,) = self.one("PRAGMA user_version")
            for statement in chain(*schema.MIGRATIONS[version:]):
                self.run(statement)
            self.run(f"PRAGMA application_id = {schema.APPLICATION_ID}")
            self.run(f"PRAGMA user_version = {len(schema.MIGRATIONS)}")

    def copy_to(self, target: Path) -> None:
        """A consistent copy, which appears whole or not at all."""
        try:
            with TemporaryDirectory(prefix=".highlit-", dir=target.parent) as folder, self._pool as source:
                draft = Path(folder) / "copy"
                try:
                    with closing(sqlite3.connect(draft)) as copy:
                        source.backup(copy)
                except sqlite3.Error as error:
                    explain(error, target)
                    raise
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

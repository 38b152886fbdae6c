"""The tables of a project file. A new format is one more entry in MIGRATIONS; old entries never change."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from itertools import chain

APPLICATION_ID = int.from_bytes(b"hlit", "big")

_FORMAT_1 = (
    # Each value is redrawn whenever its part changes, so that every process knows what to read again.
    "CREATE TABLE revisions (setup INTEGER NOT NULL, pile INTEGER NOT NULL)",
    "INSERT INTO revisions VALUES (random(), random())",
    "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    # Other tables name a class by its key, which outlives renaming.
    """CREATE TABLE classes (
        key TEXT PRIMARY KEY, name TEXT NOT NULL UNIQUE, description TEXT NOT NULL)""",
    """CREATE TABLE keywords (
        folded TEXT NOT NULL, reviewer TEXT NOT NULL, text TEXT NOT NULL, label TEXT,
        removed INTEGER NOT NULL, time TEXT NOT NULL, PRIMARY KEY (folded, reviewer))""",
    # An import owns the rows from `first` to `first + count - 1`. Rows are never used twice.
    """CREATE TABLE imports (
        id INTEGER PRIMARY KEY, digest TEXT NOT NULL, first INTEGER NOT NULL, count INTEGER NOT NULL,
        summary TEXT NOT NULL, undone INTEGER NOT NULL DEFAULT 0)""",
    """CREATE TABLE records (
        row INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, details TEXT,
        title TEXT NOT NULL, text TEXT NOT NULL)""",
    """CREATE TABLE pairs (
        low INTEGER NOT NULL, high INTEGER NOT NULL, verdict TEXT NOT NULL, why TEXT NOT NULL,
        time TEXT NOT NULL, PRIMARY KEY (low, high)) WITHOUT ROWID""",
    "CREATE TABLE duplicates (row INTEGER PRIMARY KEY, work INTEGER NOT NULL)",
    "CREATE INDEX duplicates_by_work ON duplicates (work)",
    """CREATE TABLE log (
        seq INTEGER PRIMARY KEY AUTOINCREMENT, uid TEXT NOT NULL UNIQUE, row INTEGER NOT NULL,
        stage TEXT NOT NULL, action TEXT NOT NULL, reviewer TEXT NOT NULL, time TEXT NOT NULL,
        labels TEXT, highlights TEXT, note TEXT NOT NULL, reason TEXT NOT NULL, drawn TEXT NOT NULL,
        predicted TEXT, trained_on INTEGER, replaces TEXT)""",
    "CREATE INDEX log_by_row ON log (row)",
    "CREATE INDEX log_by_reviewer ON log (reviewer)",
    """CREATE TRIGGER log_is_never_changed BEFORE UPDATE ON log
        BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END""",
    """CREATE TRIGGER log_keeps_what_people_did BEFORE DELETE ON log WHEN old.drawn != 'imported'
        BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END""",
    """CREATE TABLE offers (
        row INTEGER NOT NULL, stage TEXT NOT NULL, reviewer TEXT NOT NULL, drawn TEXT NOT NULL,
        predicted TEXT, trained_on INTEGER, until REAL NOT NULL,
        PRIMARY KEY (row, stage, reviewer)) WITHOUT ROWID""",
    "CREATE INDEX offers_by_time ON offers (until)",
    # The order in which the ranking came to each record, on which the stopping rule rests.
    # The reader is "" unless voting is blind.
    """CREATE TABLE reached (
        seq INTEGER PRIMARY KEY, reader TEXT NOT NULL, row INTEGER NOT NULL, UNIQUE (reader, row))""",
    """CREATE TABLE attachments (
        row INTEGER PRIMARY KEY, name TEXT NOT NULL, url TEXT NOT NULL, time TEXT NOT NULL, pdf BLOB)""",
    """CREATE VIRTUAL TABLE search USING fts5 (
        title, text, about, content='', tokenize='unicode61 remove_diacritics 2')""",
    "CREATE TABLE searchable (up_to INTEGER NOT NULL)",
    "INSERT INTO searchable VALUES (0)",
)

# The same tables. It keeps out the releases that would ignore the setting `stopping_edition`.
_FORMAT_2 = ()

MIGRATIONS: list[tuple[str, ...]] = [_FORMAT_1, _FORMAT_2]
"""The statements that turn format n into format n + 1. They all run in one transaction."""

# How SQLite words the search index's own tables varies with its version.
PARTS = "SELECT type, name, CASE WHEN name GLOB 'search_*' THEN '' ELSE sql END FROM sqlite_master"


def alteration(parts: Sequence[tuple[str, str, str]], version: int) -> str:
    """A part that is not as that format makes it, if any. People may add tables, views and indexes.

    A trigger, or a view in a table's place, is a stranger's SQL: it could drop decisions or never end.
    """
    with closing(sqlite3.connect(":memory:")) as blank:
        for statement in chain(*MIGRATIONS[:version]):
            blank.execute(statement)
        made = set(blank.execute(PARTS))
    odd = (made - {*parts}) | ({part for part in parts if part[0] == "trigger"} - made)
    return min((f"{kind} {name!r:.60}" for kind, name, _ in odd), default="")

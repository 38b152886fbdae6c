"""The full-text index. It is built on first use, in short transactions that let decisions through."""

import re

from highlit.project.stored.database import Database
from highlit.project.stored.shelf import Shelf
from highlit.records import Record

BATCH = 100
MAX_QUERY = 1000
SHORTEST_STEM = 3
# Scripts without spaces. Each character is indexed as a word, and a run of them is found as a phrase.
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
    "\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003134f]"
)
_PHRASE = re.compile(r'"([^"]*)"|([^\s"]+)')


def update(db: Database, shelf: Shelf) -> None:
    while (start := _indexed(db)) < shelf.end:
        stop = min(start + BATCH, shelf.end)
        rows = [(row, *map(_spaced, _columns(record))) for row, record in shelf.walk(start, stop)]
        with db.writing(durable=False):
            if _indexed(db) == start:
                db.run_many("INSERT INTO search (rowid, title, text, about) VALUES (?, ?, ?, ?)", rows)
                db.run("UPDATE searchable SET up_to = ?", stop)


def clear(db: Database) -> None:
    db.run("INSERT INTO search (search) VALUES ('delete-all')")
    db.run("UPDATE searchable SET up_to = 0")


def matches(db: Database, text: str) -> list[int]:
    """The rows that hold every word and "quoted phrase", best first."""
    found = _PHRASE.findall(text.replace("\0", " "))
    terms = [_term(quoted, word) for quoted, word in found if re.search(r"[^\W_]", quoted or word)]
    query = "SELECT rowid FROM search WHERE search MATCH ? ORDER BY bm25(search, 3, 1, 1), rowid"
    return [row for (row,) in db.all(query, " AND ".join(terms))] if terms else []


def _term(quoted: str, word: str) -> str:
    """Inside quotes nothing is syntax. A word also finds those that start with it, in any language."""
    phrase = f'"{_spaced(quoted or word)}"'
    return f"({phrase} OR {phrase}*)" if len(word) >= SHORTEST_STEM else phrase


def _indexed(db: Database) -> int:
    return int(db.one("SELECT up_to FROM searchable")[0])


def _columns(record: Record) -> tuple[str, str, str]:
    cited = record.citation
    return (
        record.title,
        record.text,
        " ".join([record.id, *cited.authors, cited.year, cited.journal, cited.doi]),
    )


def _spaced(text: str) -> str:
    return text if text.isascii() else _UNSPACED.sub(r" \g<0> ", text)

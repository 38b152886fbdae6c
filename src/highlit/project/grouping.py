"""Duplicates in the file. `pairs` holds what was found or said; `duplicates` is worked out from it."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Literal

from highlit.project.database import Database, now
from highlit.project.shelf import Shelf
from highlit.records import Task

Verdict = Literal["same", "apart", "doubtful"]


def store(db: Database, verdict: Verdict, pairs: Iterable[tuple[int, int, str]]) -> None:
    time = now()
    rows = ((min(a, b), max(a, b), verdict, why, time) for a, b, why in pairs)
    db.run_many("REPLACE INTO pairs VALUES (?, ?, ?, ?, ?)", rows)


def join(db: Database, rows: Sequence[int], why: str) -> None:
    store(db, "same", ((rows[0], row, why) for row in rows[1:]))


def groups(db: Database) -> list[list[int]]:
    """The rows of each work that has several, the kept one first."""
    found: dict[int, list[int]] = {}
    for row, work in db.all("SELECT row, work FROM duplicates"):
        found.setdefault(work, [work]).append(row)
    return list(found.values())


def find_duplicates(db: Database, shelf: Shelf, task: Task, first_new: int) -> None:
    """Compare the rows from `first_new` on with each other and with all before them."""
    (_find_works if task == "screen" else _find_twins)(db, shelf, first_new)
    regroup(db, shelf, task)


def regroup(db: Database, shelf: Shelf, task: Task) -> None:
    """Bring `duplicates` in line with `pairs`, and drop the doubts that this has answered."""
    kept = {frozenset(rows): rows[0] for rows in groups(db)}
    work_of: dict[int, int] = {}
    for rows in _components(db.all("SELECT low, high FROM pairs WHERE verdict = 'same'")):
        work = kept.get(frozenset(rows))
        work_of |= dict.fromkeys(rows, _keeper(shelf, task, rows) if work is None else work)
    db.run("DELETE FROM duplicates")
    db.run_many("INSERT INTO duplicates VALUES (?, ?)", sorted(p for p in work_of.items() if p[0] != p[1]))
    asked: set[frozenset[int]] = set()
    for low, high, verdict in db.all(
        "SELECT low, high, verdict FROM pairs WHERE verdict != 'same' ORDER BY 3"
    ):
        works = frozenset((work_of.get(low, low), work_of.get(high, high)))
        if verdict == "doubtful" and (len(works) == 1 or works in asked):
            db.run("DELETE FROM pairs WHERE low = ? AND high = ?", low, high)
        asked.add(works)
    db.changed("pile")


def _keeper(shelf: Shelf, task: Task, rows: Sequence[int]) -> int:
    if task == "classify":
        return rows[0]
    from highlit.dedup import fullest

    return rows[fullest([shelf.whole(row) for row in rows])]


def _components(edges: Iterable[tuple[int, int]]) -> list[list[int]]:
    group_of: dict[int, list[int]] = {}
    for a, b in edges:
        small, large = sorted((group_of.setdefault(row, [row]) for row in (a, b)), key=len)
        if small is not large:
            large += small
            group_of |= dict.fromkeys(small, large)
    return [sorted(rows) for row, rows in group_of.items() if row == rows[0]]


def _find_works(db: Database, shelf: Shelf, first_new: int) -> None:
    from highlit.dedup import find

    apart = db.all("SELECT low, high FROM pairs WHERE verdict = 'apart'")
    matches = find(
        [replace(record, fields={}) if record.fields else record for _, record in shelf.walk()],
        shelf.position(first_new),
        apart=[(shelf.position(a), shelf.position(b)) for a, b in apart],
        together=[[shelf.position(row) for row in rows] for rows in groups(db)],
    )
    for positions in matches.certain:
        join(db, [shelf.row(position) for position in positions], "found on import")
    store(db, "doubtful", ((shelf.row(i), shelf.row(j), why) for i, j, why in matches.doubtful))


def _find_twins(db: Database, shelf: Shelf, first_new: int) -> None:
    first_with: dict[bytes, int] = {}
    twins: dict[int, list[int]] = defaultdict(list)
    for position, record in enumerate(shelf):
        row = shelf.row(position)
        digest = hashlib.sha256(f"{len(record.title)} {record.title}{record.text}".encode()).digest()
        if (first := first_with.setdefault(digest, row)) != row >= first_new:
            twins[first].append(row)
    for first, rows in twins.items():
        join(db, [first, *rows], "same text")

"""Duplicates in the file. `pairs` holds what was found or said; `duplicates` is worked out from it."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

from highlit.project.stored.database import Database, now
from highlit.project.stored.setup import Setup, store_settings
from highlit.project.stored.shelf import Shelf, WholeShelf
from highlit.records import Task

Verdict = Literal["same", "apart", "doubtful"]
FOUND = "found on import"


def store(db: Database, verdict: Verdict, pairs: Iterable[tuple[int, int, str]]) -> None:
    time = now()
    rows = ((min(a, b), max(a, b), verdict, why, time) for a, b, why in pairs)
    db.run_many("REPLACE INTO pairs VALUES (?, ?, ?, ?, ?)", rows)


def join(db: Database, rows: Sequence[int], why: str) -> None:
    store(db, "same", ((rows[0], row, why) for row in rows[1:]))


def said(db: Database, verdict: Verdict) -> list[tuple[int, int]]:
    return db.all("SELECT low, high FROM pairs WHERE verdict = ?", verdict)


def doubts(db: Database, limit: int, offset: int) -> list[Any]:
    query = "SELECT low, high, why FROM pairs WHERE verdict = 'doubtful' ORDER BY low, high LIMIT ? OFFSET ?"
    return db.all(query, limit, offset)


def groups(db: Database) -> list[list[int]]:
    """The rows of each work that has several, the kept one first."""
    found: dict[int, list[int]] = {}
    for row, work in db.all("SELECT row, work FROM duplicates"):
        found.setdefault(work, [work]).append(row)
    return list(found.values())


def find_duplicates(db: Database, task: Task, first_new: int, renamed: Mapping[int, str]) -> None:
    """Compare the rows from `first_new` on with each other and with all before them.

    `renamed` holds the rows that came with an id which was taken.
    """
    shelf = Shelf(db)
    if task == "screen":
        _find_returned(db, shelf, renamed)
        _find_works(db, shelf, first_new)
    else:
        _find_twins(db, shelf, first_new)
    regroup(db, task)


def note_unmatched(db: Database, digest: str) -> None:
    """Remember that an import's duplicates were not wanted, so that a merge of copies leaves them too."""
    store_settings(db, unmatched=[*Setup(db).stored.get("unmatched", ()), digest])


def regroup(db: Database, task: Task) -> None:
    """Bring `duplicates` in line with `pairs`, and drop the doubts that this has answered."""
    from highlit.dedup import Partition

    shelf, kept = Shelf(db), {frozenset(rows): rows[0] for rows in groups(db)}
    work_of: dict[int, int] = {}
    for rows in map(sorted, Partition(said(db, "same")).members.values()):
        work = kept.get(frozenset(rows))
        work_of |= dict.fromkeys(rows, _keeper(shelf, task, rows) if work is None else work)
    db.run("DELETE FROM duplicates")
    db.run_many("INSERT INTO duplicates VALUES (?, ?)", sorted(p for p in work_of.items() if p[0] != p[1]))
    asked: set[frozenset[int]] = set()
    for verdict in ("apart", "doubtful"):
        for low, high in said(db, verdict):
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


def _find_returned(db: Database, shelf: Shelf, renamed: Mapping[int, str]) -> None:
    """A record that comes back from an export is known by its id and words, however little else it has."""
    from highlit.dedup import contradict

    apart = set(said(db, "apart"))
    for row, id in renamed.items():
        new, old = shelf.whole(row), shelf.whole(known := shelf.find(id))
        alike = new.title.split() == old.title.split() and new.text.split() == old.text.split()
        telling = new.title or new.text or new.citation == old.citation
        if alike and telling and (known, row) not in apart and not contradict(new, old):
            join(db, [known, row], FOUND)


def _find_works(db: Database, shelf: Shelf, first_new: int) -> None:
    from highlit.dedup import find

    def positions(groups: Iterable[Iterable[int]]) -> list[Any]:
        return [tuple(map(shelf.position, rows)) for rows in groups]

    apart, together = positions(said(db, "apart")), positions(said(db, "same"))
    matches = find(WholeShelf(shelf), shelf.position(first_new), apart, together)
    for group in matches.certain:
        join(db, [shelf.row(position) for position in group], FOUND)
    store(db, "doubtful", ((shelf.row(i), shelf.row(j), why) for i, j, why in matches.doubtful))


def _find_twins(db: Database, shelf: Shelf, first_new: int) -> None:
    first_with: dict[bytes, int] = {}
    twins: dict[int, list[int]] = defaultdict(list)
    for position, record in enumerate(shelf):
        row = shelf.row(position)
        digest = hashlib.sha256(f"{len(record.title)} {record.title}{record.text}".encode()).digest()
        first = first_with.setdefault(digest, row)
        if first != row and row >= first_new:
            twins[first].append(row)
    for first, rows in twins.items():
        join(db, [first, *rows], "same text")

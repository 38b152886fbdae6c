"""Which works are held for whom, and how each came to them."""

import time
from collections.abc import Iterable
from typing import NamedTuple

from highlit.project.answers import Drawn, Labels, Stage
from highlit.project.stored.database import AMONG, Database
from highlit.project.stored.log import Renaming, pack_labels, unpack_labels

HOLD_SECONDS = 30 * 60
_HOLD = """INSERT INTO offers VALUES (?, ?, ?, ?, ?, ?, ?)
    ON CONFLICT (row, stage, reviewer) DO UPDATE SET
    until = excluded.until,
    drawn = CASE drawn WHEN 'random' THEN drawn ELSE excluded.drawn END,
    predicted = coalesce(predicted, excluded.predicted),
    trained_on = coalesce(trained_on, excluded.trained_on)"""
_OWN = "FROM offers WHERE row = ? AND stage = ? AND reviewer = ?"
_OTHERS = "until > ? AND stage = ? AND reviewer != ?"


class Draw(NamedTuple):
    """The fields that a reviewer's line will take over."""

    drawn: Drawn = "ranked"
    predicted: Labels | None = None
    trained_on: int | None = None


def hold(
    db: Database, keys: Renaming, stage: Stage, reviewer: str, draws: Iterable[tuple[int, Draw]]
) -> None:
    until = time.time() + HOLD_SECONDS
    rows = (
        (work, stage, reviewer, drawn, pack_labels(predicted, keys), trained_on, until)
        for work, (drawn, predicted, trained_on) in draws
    )
    db.run_many(_HOLD, rows)


def end(db: Database, names: Renaming, stage: Stage, reviewer: str, work: int) -> Draw | None:
    """Forget an offer, now that the work is decided. None if there was none."""
    if not (found := db.one(f"SELECT drawn, predicted, trained_on {_OWN}", work, stage, reviewer)):
        return None
    db.run(f"DELETE {_OWN}", work, stage, reviewer)
    return Draw(found[0], unpack_labels(found[1], names), found[2])


def release(db: Database, reviewer: str) -> None:
    db.run("UPDATE offers SET until = 0 WHERE reviewer = ?", reviewer)


def held_by_others(db: Database, stage: Stage, reviewer: str, among: list[int] | None = None) -> list[int]:
    """A row for each hold that has not run out."""
    values = time.time(), stage, reviewer
    if among is None:
        found = db.all(f"SELECT row FROM offers INDEXED BY offers_by_time WHERE {_OTHERS}", *values)
    else:
        found = db.all(f"SELECT row FROM offers WHERE {_OTHERS} AND row {AMONG}", *values, str(among))
    return [row for (row,) in found]


def reach(db: Database, rows: Iterable[tuple[str, int]]) -> None:
    """Note that a reader's ranking has come to a row, unless it had before."""
    db.run_many("INSERT OR IGNORE INTO reached (reader, row) VALUES (?, ?)", rows)

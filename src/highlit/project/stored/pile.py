"""The large part of a project: its records, which of them are one work, and the log about them."""

import threading
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from highlit.project.answers import Stage
from highlit.project.rules import marks, voting
from highlit.project.rules.line import Line
from highlit.project.stored import log
from highlit.project.stored.database import Database
from highlit.project.stored.setup import Setup
from highlit.project.stored.shelf import Shelf
from highlit.project.stored.view import View
from highlit.records import RELEVANT, Highlight


class Pile:
    """A work is a group of duplicates, named by the row of the record that is kept.

    The log is read on first use, and after that only its new lines. A change to the records, the groups,
    the classes or the number of votes calls for a new Pile.
    """

    def __init__(self, db: Database, setup: Setup) -> None:
        self.db = db
        self._names = setup.names
        self.votes = setup.votes
        self.shelf = Shelf(db)
        self.merged: dict[int, int] = dict(db.all("SELECT row, work FROM duplicates"))
        self.doubtful: int = db.one("SELECT count(*) FROM pairs WHERE verdict = 'doubtful'")[0]
        self.reviewers: dict[str, None] = {}
        self.seq = 0
        self._lock = threading.RLock()
        self._lines: dict[tuple[Stage, int], list[Line]] = defaultdict(list)
        self._touched: list[int] = []
        self._views: dict[tuple[Stage, str | None], tuple[View, int]] = {}
        self._reached: dict[str | None, array[int]] = defaultdict(lambda: array("q"))
        self._reached_rows: set[int] = set()
        self._reached_seq = 0

    def work(self, row: int) -> int:
        return self.merged.get(row, row)

    def find(self, id: str) -> int:
        return self.work(self.shelf.find(id))

    def members(self, work: int) -> list[int]:
        """The rows of a work, the kept one first."""
        others = self.db.all("SELECT row FROM duplicates WHERE work = ?", work) if self.merged else ()
        return [work, *(row for (row,) in others)]

    def read(self, condition: str, *values: Any) -> list[Line]:
        return log.read(self.db, self._names, condition, *values)

    def lines_of(self, work: int, stage: Stage) -> list[Line]:
        """Straight from the file, so that one decision does not wait for the whole log."""
        rows = "SELECT ?1 UNION ALL SELECT row FROM duplicates WHERE work = ?1"
        return self.read(f"row IN ({rows}) AND stage = ?2 ORDER BY seq", work, stage)

    def included(self, abstract_lines: Sequence[Line]) -> bool:
        return voting.settle(voting.standing(abstract_lines), self.votes["abstract"]).labels == (RELEVANT,)

    def highlights(self, marked: Sequence[Line], row: int) -> tuple[Highlight, ...]:
        """What these lines highlight, as one set of offsets into one record."""
        by_reviewer: dict[str, list[Highlight]] = defaultdict(list)
        for line in marked:
            by_reviewer[line.reviewer] += self.placed(line, row)
        return marks.by_agreement(list(by_reviewer.values()))

    def placed(self, line: Line, row: int) -> tuple[Highlight, ...]:
        if line.row == row or not line.highlights:
            return line.highlights
        return marks.moved(line.highlights, self.shelf.whole(line.row), self.shelf.whole(row))

    @contextmanager
    def view(self, stage: Stage, viewer: str | None) -> Iterator[View]:
        """An up-to-date view, which stands still inside the block. Never write to the file in there."""
        with self._lock:
            self.catch_up()
            view, seen = self._views.get((stage, viewer)) or (self._blank(stage), 0)
            for work in dict.fromkeys(self._touched[seen:]):
                eligible = stage == "abstract" or self.included(self.history(work, "abstract"))
                outcome = voting.seen_by(self.live(work, stage), self.votes[stage], viewer)
                view.put(work, outcome if eligible else None)
            self._views[stage, viewer] = view, len(self._touched)
            yield view

    def catch_up(self) -> int:
        """Read the lines written since the last call, by any process. Gives the number of the last."""
        with self._lock:
            for line in self.read("seq > ? ORDER BY seq", self.seq):
                self.seq = line.seq
                if self.shelf.holds(line.row):
                    self._lines[line.stage, self.work(line.row)].append(line)
                    self._touched.append(self.work(line.row))
                    if not line.imported:
                        self.reviewers[line.reviewer] = None
            return self.seq

    def history(self, work: int, stage: Stage) -> Sequence[Line]:
        """A work's lines as of the last `view`."""
        return self._lines.get((stage, work), ())

    def live(self, work: int, stage: Stage) -> list[Line]:
        return voting.standing(self.history(work, stage))

    def all_live(self, stage: Stage) -> list[list[Line]]:
        """The lines that stand, for each work that has any history at this stage."""
        with self._lock:
            self.catch_up()
            return [voting.standing(history) for (at, _), history in self._lines.items() if at == stage]

    def reached(self, reader: str | None) -> "array[int]":
        """Positions in the order in which a reader's ranking came to them, or with None anyone's."""
        with self._lock:
            query = "SELECT seq, reader, row FROM reached WHERE seq > ? ORDER BY seq"
            for seq, name, row in self.db.all(query, self._reached_seq):
                self._reached_seq = seq
                if self.shelf.holds(row):
                    for whose in (name,) if row in self._reached_rows else (name, None):
                        self._reached[whose].append(self.shelf.position(row))
                    self._reached_rows.add(row)
            return self._reached[reader][:]

    def _blank(self, stage: Stage) -> View:
        view = View(self.shelf, everything=stage == "abstract")
        for row in self.merged:
            view.put(row, None)
        return view

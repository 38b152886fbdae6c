"""Join another copy of a project into this one, inside the caller's transaction.

Two copies know a record by the contents of its import and its place there, and a line of the log by its uid.
"""

from contextlib import closing, suppress
from pathlib import Path

from highlit.errors import InputError
from highlit.project.stored import grouping, log, offers
from highlit.project.stored.database import Database
from highlit.project.stored.intake import Intake
from highlit.project.stored.setup import Setup, store_class, store_settings
from highlit.project.stored.shelf import Shelf


def is_earlier_copy(path: Path, ours: Database) -> bool:
    """Whether a file is a copy of this project, with no import or decision that the project lacks."""
    marks = "SELECT value FROM settings WHERE name = 'uid' UNION ALL SELECT digest FROM imports"
    query = f"{marks} UNION ALL SELECT uid FROM log WHERE drawn != 'imported'"
    with closing(Database(path)) as theirs, suppress(InputError):
        theirs.check()
        return {*theirs.all(query)} <= {*ours.all(query)}
    return False


class Join:
    """The counts say what was new."""

    def __init__(self, ours: Database, theirs: Database) -> None:
        self._ours, self._theirs = ours, theirs
        self._setup, self._shelf = Setup(theirs), Shelf(theirs)
        self._shifts: dict[int, int] = {}
        self._keys: dict[str, str] = {}
        self._to_match: list[Intake] = []
        self.records = self.decisions = self.keywords = 0

    def run(self) -> None:
        diverged = not {*Shelf(self._ours).digests} <= {*self._shelf.digests}
        self._check()
        self._classes()
        self._imports()
        self._log()
        self._keywords()
        self._attachments()
        self._reached()
        if self._pairs():
            grouping.regroup(self._ours, self._setup.settings.task)
        if diverged:
            self._match_imports()

    def _check(self) -> None:
        ours, theirs = Setup(self._ours), self._setup
        shared = {*Shelf(self._ours).digests} & {*self._shelf.digests}
        related = shared or ours.stored["uid"] == theirs.stored["uid"]
        if not related or ours.settings.task != theirs.settings.task:
            raise InputError(f"{self._theirs.path} is not a copy of this project: they share no import.")
        if theirs.settings.multilabel and not ours.settings.multilabel:
            store_settings(self._ours, multilabel=True)
        if "lots" in theirs.stored and "lots" not in ours.stored:
            store_settings(self._ours, lots=theirs.stored["lots"])

    def _classes(self) -> None:
        """A class is known by its key, so that it may have been renamed in either copy."""
        ours = Setup(self._ours)
        for key, name in self._setup.names.items():
            if key in ours.names or name in ours.keys:
                self._keys[key] = key if key in ours.names else ours.keys[name]
            else:
                self._keys[key] = store_class(self._ours, name, self._setup.descriptions.get(name, ""), key)

    def _imports(self) -> None:
        """An import that was undone here stays undone."""
        known = self._ours.all("SELECT digest, first, undone FROM imports ORDER BY undone DESC")
        firsts = {digest: None if undone else first for digest, first, undone in known}
        for number, (digest, span) in enumerate(zip(self._shelf.digests, self._shelf.spans, strict=True)):
            if digest not in firsts:
                intake = Intake(self._ours, Shelf(self._ours).end)
                intake.take((record for _, record in self._shelf.walk(span.start, span.stop)), None)
                if intake.count != len(span):
                    raise InputError(f"{self._theirs.path} is damaged: it lacks some of its records.")
                intake.register(self._shelf.imports[number], digest)
                firsts[digest] = intake.first
                self.records += intake.count
                if digest in self._setup.stored.get("unmatched", ()):
                    grouping.note_unmatched(self._ours, digest)
                else:
                    self._to_match.append(intake)
            if (first := firsts[digest]) is not None:
                self._shifts[number] = first - span.start

    def _match_imports(self) -> None:
        """Each copy has imports that the other lacked, so nobody has looked for duplicates between them."""
        if self._to_match:
            renamed = {row: id for intake in self._to_match for row, id in intake.renamed.items()}
            grouping.find_duplicates(self._ours, self._setup.settings.task, self._to_match[0].first, renamed)

    def _row(self, row: int) -> int | None:
        shift = self._shifts.get(self._shelf.source(row)) if self._shelf.holds(row) else None
        return None if shift is None else row + shift

    def _log(self) -> None:
        known = {uid for (uid,) in self._ours.all("SELECT uid FROM log")}
        new = [
            line._replace(row=row)
            for line in log.read(self._theirs, self._keys, "1 ORDER BY seq")
            if line.uid not in known and (row := self._row(line.row)) is not None
        ]
        log.append(self._ours, {}, new)
        self.decisions = len(new)

    def _keywords(self) -> None:
        for folded, reviewer, text, key, removed, time in self._theirs.all("SELECT * FROM keywords"):
            if self._is_newer(time, "keywords WHERE folded = ? AND reviewer = ?", folded, reviewer):
                values = folded, reviewer, text, self._keys.get(key), removed, time
                self._ours.run("REPLACE INTO keywords VALUES (?, ?, ?, ?, ?, ?)", *values)
                self._ours.changed("setup")
                self.keywords += 1

    def _attachments(self) -> None:
        for theirs, time in self._theirs.all("SELECT row, time FROM attachments"):
            row = self._row(theirs)
            if row is not None and self._is_newer(time, "attachments WHERE row = ?", row):
                values = self._theirs.one("SELECT * FROM attachments WHERE row = ?", theirs)[1:]
                self._ours.run("REPLACE INTO attachments VALUES (?, ?, ?, ?, ?)", row, *values)

    def _reached(self) -> None:
        found = self._theirs.all("SELECT reader, row FROM reached ORDER BY seq")
        if found and not self._ours.one("SELECT 1 FROM reached"):
            self._take_edition()
        rows = ((reader, row) for reader, theirs in found if (row := self._row(theirs)) is not None)
        offers.reach(self._ours, rows)

    def _take_edition(self) -> None:
        """A review that was begun in the copy goes on under the rule that it began with."""
        if (edition := self._setup.stopping_edition) != Setup(self._ours).stopping_edition:
            self._ours.migrate()
            store_settings(self._ours, stopping_edition=edition)

    def _pairs(self) -> bool:
        """The later word on a pair holds, but a doubt never overrules an answer."""
        changed = False
        for a, b, verdict, why, time in self._theirs.all("SELECT * FROM pairs"):
            rows = sorted(row for row in map(self._row, (a, b)) if row is not None)
            rival = "" if verdict == "doubtful" else time
            if len(rows) == 2 and self._is_newer(rival, "pairs WHERE low = ? AND high = ?", *rows):
                self._ours.run("REPLACE INTO pairs VALUES (?, ?, ?, ?, ?)", *rows, verdict, why, time)
                changed = True
        return changed

    def _is_newer(self, time: str, place: str, *values: object) -> bool:
        found = self._ours.one(f"SELECT time FROM {place}", *values)
        return not found or time > found[0]

"""A person's say on duplicates. Nothing is deleted, so all of it can be reversed."""

from highlit.errors import InputError, whole
from highlit.project.answers import Pair
from highlit.project.base import Base
from highlit.project.stored import grouping
from highlit.project.stored.pile import Pile
from highlit.records import Record

BY_HAND = "said by a person"


class Duplicates(Base):
    def doubtful_pairs(self, *, reviewer: str | None = None, offset: int = 0, limit: int = 50) -> list[Pair]:
        """Works that may be the same, for `merge_records` or `keep_apart`."""
        page = whole(limit, "page size"), whole(offset, "offset")
        with self._db.reading():
            seen = self._seen(reviewer, "abstract")
            found = grouping.doubts(self._db, *page)
            shown = ((seen.documents(map(seen.pile.work, rows)), why) for *rows, why in found)
            return [Pair(first, second, why) for (first, second), why in shown]

    def merged_records(self, id: str) -> list[Record]:
        """The records of a work as they were imported, the kept one first."""
        with self._db.reading():
            pile = self._pile()
            return [pile.shelf.whole(row) for row in _group(pile, id)]

    def merge_records(self, id: str, other_id: str) -> None:
        """Make two works one. Their decisions all stand, so those that differ are a conflict."""
        with self._db.writing():
            pile = self._pile()
            ours, theirs = _group(pile, id), _group(pile, other_id)
            if ours != theirs:
                overruled = filter({*ours, *theirs}.issuperset, grouping.said(self._db, "apart"))
                pairs = [(ours[0], theirs[0]), *overruled]
                grouping.store(self._db, "same", ((a, b, BY_HAND) for a, b in pairs))
                grouping.regroup(self._db, self.task)

    def keep_apart(self, id: str, other_id: str) -> None:
        """Two works are not the same. They are not asked about again."""
        with self._db.writing():
            pile = self._pile()
            ours, theirs = _group(pile, id), _group(pile, other_id)
            if ours == theirs:
                raise InputError(f"{id} and {other_id} are one work now. Unmerge one of them.")
            grouping.store(self._db, "apart", [(ours[0], theirs[0], BY_HAND)])
            grouping.regroup(self._db, self.task)

    def unmerge(self, id: str) -> None:
        """Take a record out of its work. It takes along the decisions that were made on it."""
        with self._db.writing():
            pile = self._pile()
            row = pile.shelf.find(id)
            others = [other for other in _group(pile, id) if other != row]
            if not others:
                raise InputError(f"The record {id} has not been merged with any other.")
            grouping.store(self._db, "apart", ((row, other, BY_HAND) for other in others))
            grouping.join(self._db, others, BY_HAND)
            grouping.regroup(self._db, self.task)


def _group(pile: Pile, id: str) -> list[int]:
    return pile.members(pile.find(id))

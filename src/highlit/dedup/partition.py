"""Disjoint sets of numbers."""

from collections.abc import Iterable, Sequence


class Partition:
    """Each set is named by one of its members. `members` lists only the sets that have several."""

    def __init__(self, groups: Iterable[Sequence[int]] = ()) -> None:
        self.members: dict[int, list[int]] = {}
        self._names: dict[int, int] = {}
        for group in groups:
            for other in group[1:]:
                self.join(group[0], other)

    def of(self, i: int) -> int:
        return self._names.get(i, i)

    def join(self, i: int, j: int) -> int:
        """Gives the name of the joint set, which is that of the larger."""
        kept, other = self.of(i), self.of(j)
        if len(self.members.get(kept, ())) < len(self.members.get(other, ())):
            kept, other = other, kept
        if kept != other:
            moved = self.members.pop(other, [other])
            self.members.setdefault(kept, [kept]).extend(moved)
            self._names.update(dict.fromkeys(moved, kept))
        return kept

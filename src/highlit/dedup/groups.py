"""From pairs of records to works, without chaining two works through a record that fits both."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations, product, starmap

import numpy as np

from highlit.dedup.candidates import candidates
from highlit.dedup.comparison import Comparison, Profile
from highlit.dedup.partition import Partition
from highlit.dedup.rules import Proof, conflicts, doubt, proof, unrelated
from highlit.records import Record

Pair = tuple[int, int]

_WITNESSES = 8  # the fullest distinct records of a work speak for it, which bounds the cost of a huge group
_RIVALS = 50  # works that one record fits, of which each two are compared
_AMBIGUOUS = "They agree, but one of them also fits another work."


@dataclass(frozen=True, slots=True)
class Matches:
    """Positions of records: groups that are one work, and pairs for a person, each with the reason."""

    certain: list[list[int]]
    doubtful: list[tuple[int, int, str]]


def find(
    records: Sequence[Record],
    new_from: int = 0,
    apart: Iterable[Pair] = (),
    together: Iterable[Sequence[int]] = (),
) -> Matches:
    """The duplicates that involve a record at `new_from` or later.

    `apart` holds pairs that a person separated, and `together` the groups that are merged already. A group
    is returned, with its old members, only if it grew. `records` may be lazy: it is walked once, and then
    asked only for the records that are compared.
    """
    works = _Works(records, apart, together)
    proven: dict[Proof, list[Pair]] = defaultdict(list)
    doubts = []
    # Copies that differ at most in their abstracts cannot clash, so one proof each is enough to link them.
    copies = Partition()
    for i, j in map(np.ndarray.tolist, candidates(records, new_from)):
        if copies.of(i) == copies.of(j) or unrelated(comparison := works.compare(i, j)):
            continue
        if strength := proof(comparison):
            proven[strength].append((i, j))
            if comparison.a == comparison.b and not works.is_contested(i) and not works.is_contested(j):
                copies.join(i, j)
        elif why := doubt(comparison):
            doubts.append((i, j, why))
    for strength in (Proof.LOCATED, Proof.DESCRIBED):
        works.join_unambiguous(proven[strength])
        doubts += [(i, j, _AMBIGUOUS) for i, j in proven[strength]]
    return Matches(works.grown(), works.still_open(doubts))


def contradict(a: Record, b: Record) -> bool:
    """Whether some field says that two records are different works."""
    return _clash(Profile.of(a), Profile.of(b))


def _clash(a: Profile, b: Profile) -> bool:
    return a != b and ((comparison := Comparison(a, b)).other_kind or bool(conflicts(comparison)))


def fullest(records: Sequence[Record]) -> int:
    """The position of the record to keep: one with an abstract, then the most complete, then the first."""
    return max(range(len(records)), key=lambda i: _fullness(records[i]))


def _fullness(record: Record) -> tuple[bool, bool, int, int]:
    c = record.citation
    known = (c.authors, c.year, c.journal, c.volume, c.issue, c.pages, c.doi)
    # Counted in steps of 200 characters, a cut-off abstract loses but a copyright line seldom wins.
    return (
        bool(record.text.strip()),
        bool(record.title.strip()),
        len(record.text) // 200,
        sum(map(bool, known)),
    )


class _Works:
    """The records that have been joined so far, and what forbids joining more."""

    def __init__(
        self, records: Sequence[Record], apart: Iterable[Pair], together: Iterable[Sequence[int]]
    ) -> None:
        self._profile = cache(lambda i: Profile.of(records[i]))
        self._sets = Partition(together)
        self._of, self._members = self._sets.of, self._sets.members
        self._witnesses: dict[int, list[Profile]] = {}
        self._grown: set[int] = set()
        self._apart: dict[int, set[int]] = defaultdict(set)
        for i, j in apart:
            self._apart[self._of(i)].add(j)
            self._apart[self._of(j)].add(i)

    def compare(self, i: int, j: int) -> Comparison:
        return Comparison(self._profile(i), self._profile(j))

    def is_contested(self, i: int) -> bool:
        """Whether a person has separated its work from another."""
        return self._of(i) in self._apart

    def join_unambiguous(self, pairs: list[Pair]) -> None:
        """Join the pairs, except around a work that fits two works which exclude each other."""
        fits = defaultdict(set)
        for a, b in ((self._of(i), self._of(j)) for i, j in pairs):
            if a != b and not self._separated(a, b):
                fits[a].add(b)
                fits[b].add(a)
        known = dict.fromkeys((pair for pair in pairs if self._members.keys().isdisjoint(pair)), False)
        vague = {work for work, others in fits.items() if self._any_clash(others, known)}
        for i, j in [pair for pair in pairs if vague.isdisjoint(map(self._of, pair))]:
            a, b = self._of(i), self._of(j)
            if a == b or self._separated(a, b):
                continue
            if self._members.keys().isdisjoint((a, b)) or not self._clash(a, b):
                self._join(a, b)

    def grown(self) -> list[list[int]]:
        return sorted(sorted(self._members[work]) for work in set(map(self._of, self._grown)))

    def still_open(self, doubts: list[tuple[int, int, str]]) -> list[tuple[int, int, str]]:
        """One question for each two works."""
        questions: dict[frozenset[int], tuple[int, int, str]] = {}
        for i, j, why in doubts:
            a, b = self._of(i), self._of(j)
            if a != b and not self._separated(a, b):
                questions.setdefault(frozenset((a, b)), (i, j, why))
        return sorted(questions.values())

    def _separated(self, a: int, b: int) -> bool:
        return a in self._apart and any(self._of(i) == b for i in self._apart[a])

    def _any_clash(self, works: set[int], known: dict[Pair, bool]) -> bool:
        for pair in combinations(sorted(works)[:_RIVALS], 2):
            if pair not in known:
                known[pair] = self._clash(*pair)
            if known[pair]:
                return True
        return False

    def _clash(self, a: int, b: int) -> bool:
        return any(starmap(_clash, product(self._speakers(a), self._speakers(b))))

    def _speakers(self, work: int) -> list[Profile]:
        if work not in self._witnesses:
            self._witnesses[work] = _best(map(self._profile, self._members.get(work, [work])))
        return self._witnesses[work]

    def _join(self, a: int, b: int) -> None:
        witnesses = _best(self._speakers(a) + self._speakers(b))
        apart = self._apart.pop(a, set()) | self._apart.pop(b, set())
        del self._witnesses[a], self._witnesses[b]
        self._grown.add(work := self._sets.join(a, b))
        self._witnesses[work] = witnesses
        if apart:
            self._apart[work] = apart


def _best(profiles: Iterable[Profile]) -> list[Profile]:
    def known(p: Profile) -> int:
        return sum(map(bool, (p.authors, p.year, p.journal, p.place.volume, p.place.pages.first, p.doi)))

    return sorted(dict.fromkeys(profiles), key=known, reverse=True)[:_WITNESSES]

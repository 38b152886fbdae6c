"""Highlights on their way from a duplicate to the record kept, and from several reviewers into one set."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from highlit.records import Field, Highlight, Record
from highlit.text.spans import find


def moved(highlights: Iterable[Highlight], source: Record, target: Record) -> tuple[Highlight, ...]:
    """The same words in another version of the record. Those that it lacks are left out."""
    return tuple(found for one in highlights if (found := _move(one, source, target)))


def _move(highlight: Highlight, source: Record, target: Record) -> Highlight | None:
    span = slice(highlight.start, highlight.end)
    words = getattr(source, highlight.field)[span]
    if getattr(target, highlight.field)[span] == words:
        return highlight
    hits = find(target, words) or find(target, words, whole_words=False)
    if not hits:
        return None
    hit = min(hits, key=lambda hit: (hit.field != highlight.field, abs(hit.start - highlight.start)))
    return replace(highlight, start=hit.start, end=hit.end, field=hit.field)


def by_agreement(each: Sequence[Sequence[Highlight]]) -> tuple[Highlight, ...]:
    """One set from each person's. A stretch weighs the share of those who highlighted that marked it."""
    each = [own for own in each if own]
    if len(each) < 2:
        return tuple(dict.fromkeys(each[0])) if each else ()
    kinds: dict[tuple[Field, str | None], list[tuple[int, Highlight]]] = defaultdict(list)
    for person, own in enumerate(each):
        for one in own:
            kinds[one.field, one.label].append((person, one))
    return tuple(
        Highlight(start, end, field, label, accepted, people / len(each))
        for (field, label), marks in kinds.items()
        for start, end, people, accepted in _stretches(marks)
    )


def _stretches(marks: Sequence[tuple[int, Highlight]]) -> Iterator[tuple[int, int, int, bool]]:
    """Start, end, how many people marked it, and whether all of them only accepted a suggestion."""
    steps: dict[int, Counter[tuple[int, bool]]] = defaultdict(Counter)
    for person, one in marks:
        steps[one.start][person, one.accepted] += 1
        steps[one.end][person, one.accepted] -= 1
    active: Counter[tuple[int, bool]] = Counter()
    for start, end in pairwise(sorted(steps)):
        active += steps[start]
        if active:
            yield start, end, len({person for person, _ in active}), all(taken for _, taken in active)

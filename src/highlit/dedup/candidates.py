"""The few pairs worth comparing, found in time that grows linearly with the records."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from highlit.dedup.places import place_key, read_doi
from highlit.dedup.titles import resemble, title_key
from highlit.records import Record

Pair = tuple[int, int]

_END = 16  # letters at either end of a title that two records must share
_NEIGHBOURS = 6  # a record meets this many of those that follow it in a sorted block


def candidates(records: Sequence[Record], new_from: int) -> list[Pair]:
    """Pairs with a new record that share the start or end of the title, the DOI, or volume and page."""
    titles = [title_key(record.title) or title_key(record.text) for record in records]

    def neighbours(keys: Iterable[str], step: int = 1) -> Iterator[Pair]:
        for block in _blocks(list(keys), new_from):
            block.sort(key=lambda i: (titles[i][::step], *_order(records[i])))
            yield from _near(block, new_from)

    def alike(pairs: Iterable[Pair]) -> Iterator[Pair]:
        return ((i, j) for i, j in pairs if resemble(titles[i], titles[j]))

    found = set(alike(neighbours(title[:_END] for title in titles)))
    found.update(alike(neighbours((title[-_END:] for title in titles), step=-1)))
    found.update(neighbours(read_doi(record.citation.doi) for record in records))
    places = neighbours(place_key(record.citation) for record in records)
    found.update(
        (i, j) for i, j in places if resemble(titles[i], titles[j]) or _same_start(records[i], records[j])
    )
    return sorted(found)


def _blocks(keys: list[str], new_from: int) -> Iterator[list[int]]:
    wanted = set(keys[new_from:]) - {""}
    blocks = defaultdict(list)
    for i, key in enumerate(keys):
        if key in wanted:
            blocks[key].append(i)
    return (block for block in blocks.values() if len(block) > 1)


def _order(record: Record) -> tuple[str, ...]:
    """Among many records with one title, this puts the copies of a work side by side."""
    citation = record.citation
    return (
        "".join(citation.authors[:1])[:4].lower(),
        citation.year,
        citation.volume,
        citation.pages,
        record.text,
    )


def _near(block: list[int], new_from: int) -> Iterator[Pair]:
    for position, i in enumerate(block, start=1):
        for j in block[position : position + _NEIGHBOURS]:
            if i >= new_from or j >= new_from:
                yield (i, j) if i < j else (j, i)


def _same_start(a: Record, b: Record) -> bool:
    """Unrelated journals share volumes and pages by chance; a translated title also shares the year."""
    return a.citation.year == b.citation.year and a.citation.journal[:1] == b.citation.journal[:1]

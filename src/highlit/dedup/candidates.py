"""The few pairs worth comparing, found in time that grows linearly with the records."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from highlit.dedup.places import place_keys, read_doi
from highlit.dedup.titles import resemble_next, title_key
from highlit.records import Record

_END = 16  # letters at either end of a title that two records must share
_NEIGHBOURS = 6  # a record meets this many of those that follow it in a sorted block
_BATCH = 2000  # records whose titles stay in the processor's cache while they meet their neighbours


def candidates(records: Iterable[Record], new_from: int) -> NDArray[np.intp]:
    """Pairs with a new record that share the start or end of the title, the DOI, or volume and page.

    The records are read once and only their keys are kept, so they need not fit in memory.
    """
    titles, ties, dois, pages, spans = _keys(records)

    def neighbours(keys: list[str], *, alike: bool, step: int = 1) -> Iterator[NDArray[np.intp]]:
        """Each pair as one number, which takes a tenth of a tuple's memory."""
        for blocks in _batches(_blocks(keys, new_from)):
            for block in blocks:
                block.sort(key=lambda i: f"{titles[i][::step]}\0{ties[i]}")
            members = list(chain.from_iterable(blocks))
            near = _within(blocks)
            if alike:
                near &= resemble_next([titles[i] for i in members], _NEIGHBOURS)
            place, gap = np.nonzero(near)
            earlier, later = np.sort(np.array(members)[[place, place + gap + 1]], axis=0)
            yield (earlier * len(titles) + later)[later >= new_from]

    found = [
        np.empty(0, np.intp),
        *neighbours([title[:_END] for title in titles], alike=True),
        *neighbours([title[-_END:] for title in titles], alike=True, step=-1),
        *neighbours(pages, alike=True),
        # A translation has another title.
        *neighbours(dois, alike=False),
        *neighbours(spans, alike=False),
    ]
    return np.column_stack(np.divmod(np.unique(np.concatenate(found)), max(len(titles), 1)))


def _keys(records: Iterable[Record]) -> tuple[list[str], ...]:
    keys: tuple[list[str], ...] = [], [], [], [], []
    titles, ties, dois, pages, spans = keys
    for record in records:
        titles.append(title_key(record.title) or title_key(record.text))
        ties.append(_tie(record))
        dois.append(read_doi(record.citation.doi))
        page, span = place_keys(record.citation)
        pages.append(page)
        spans.append(span)
    return keys


def _tie(record: Record) -> str:
    """Among many records with one title, this puts the copies of a work side by side."""
    cited, text = record.citation, record.text
    author = cited.authors[0][:4].lower() if cited.authors else ""
    mark = zlib.crc32(text.encode(errors="replace"))
    return f"{author}\0{cited.year}\0{cited.volume}\0{cited.pages}\0{text[:16]}\0{mark}"


def _blocks(keys: list[str], new_from: int) -> Iterator[list[int]]:
    """The positions that share each key, if one of them is new."""
    blocks = defaultdict(list)
    for i in range(new_from, len(keys)):
        if keys[i]:
            blocks[keys[i]].append(i)
    for i in range(min(new_from, len(keys))):
        if keys[i] in blocks:
            blocks[keys[i]].append(i)
    return (sorted(block) for block in blocks.values() if len(block) > 1)


def _batches(blocks: Iterable[list[int]]) -> Iterator[list[list[int]]]:
    batch, size = [], 0
    for block in blocks:
        batch.append(block)
        if (size := size + len(block)) >= _BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _within(blocks: list[list[int]]) -> NDArray[np.bool_]:
    """For each member and each of the next few, whether they are in one block."""
    sizes = [len(block) for block in blocks]
    following = np.repeat(np.cumsum(sizes), sizes) - np.arange(sum(sizes)) - 1
    return np.asarray(np.arange(_NEIGHBOURS) < following[:, None])

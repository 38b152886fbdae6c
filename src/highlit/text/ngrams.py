"""Counts of words and word pairs, hashed to columns that mean the same in every corpus."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from highlit.records import Record
from highlit.text.tokens import WORD

WORD_BITS, PAIR_BITS = 20, 22
WORD_COLUMNS = 1 << WORD_BITS
COLUMNS = WORD_COLUMNS + (1 << PAIR_BITS)

_BASE = 0x01000193
_MIX = np.uint32(0x9E3779B1)
_USUAL = 1 << 19  # characters in a batch of texts
_UNKNOWN, _GAP, _LETTER, _ALONE = range(4)
_KINDS = np.zeros(0x110000, np.uint8)  # filled in as characters are met

Ints = NDArray[np.integer[Any]]


def full_text(record: Record) -> str:
    return f"{record.title}\n{record.text}"


def counts(texts: Sequence[str]) -> csr_array:
    """One row per text. The words are those of `tokens.words`, found for all the texts at once."""
    lowered = [text.lower() for text in texts]
    codes = np.frombuffer(" ".join(["", *lowered, ""]).encode("utf-32-le", "surrogatepass"), np.uint32)
    starts, ends = _bounds(codes)
    hashes = _hashes(codes, starts, ends)
    rows = np.repeat(
        np.arange(len(texts)),
        np.diff(np.searchsorted(starts, np.cumsum([0, *(len(t) + 1 for t in lowered)]))),
    )
    paired = rows[1:] == rows[:-1]
    word_columns = hashes >> (32 - WORD_BITS)
    pair_columns = WORD_COLUMNS + (((hashes[:-1] * _MIX) ^ hashes[1:]) * _MIX >> (32 - PAIR_BITS))
    cells = np.concatenate([rows << 32 | word_columns, (rows[1:] << 32 | pair_columns)[paired]])
    cells, totals = np.unique(cells, return_counts=True)
    pointers = np.searchsorted(cells, np.arange(len(texts) + 1) << 32).astype(np.int32)
    return csr_array(
        (totals.clip(max=255).astype(np.uint8), cells.astype(np.int32), pointers), shape=(len(texts), COLUMNS)
    )


def checked(columns: Ints) -> Ints:
    """Columns from a file. SciPy checks the range of whole numbers, but NaN passes it and crashes."""
    return columns.astype(np.intp, casting="safe")


def _bounds(codes: Ints) -> tuple[Ints, Ints]:
    kinds = _KINDS.take(codes)
    if not kinds.all():
        for code in np.unique(codes[kinds == _UNKNOWN]):
            _KINDS[code] = (_GAP, _LETTER, _ALONE)[len(WORD.findall(chr(code) * 2))]
        kinds = _KINDS.take(codes)
    edges = np.flatnonzero((kinds[1:] != kinds[:-1]) | (kinds[1:] == _ALONE)) + 1
    inside = kinds[edges[:-1]] != _GAP
    return edges[:-1][inside], edges[1:][inside]


def _hashes(codes: Ints, starts: Ints, ends: Ints) -> NDArray[np.uint32]:
    """Polynomial hashes modulo 2³², each from the difference of two running sums."""
    rising, falling = _powers(len(codes)) if len(codes) > _USUAL else _usual_powers()
    running = np.cumsum(codes * rising[: len(codes)], dtype=np.uint32)
    hashes = (running[ends - 1] - running[starts - 1]) * falling[starts] * _MIX
    return np.asarray((hashes ^ hashes >> 15) * _MIX)


def _powers(count: int) -> NDArray[np.uint32]:
    """The powers of the base, and those of its inverse."""
    bases = np.array([[_BASE], [pow(_BASE, -1, 1 << 32)]], np.uint32)
    return np.cumprod(np.broadcast_to(bases, (2, count)), axis=1, dtype=np.uint32)


@cache
def _usual_powers() -> NDArray[np.uint32]:
    return _powers(_USUAL)

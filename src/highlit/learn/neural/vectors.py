"""Frozen word vectors: the built-in ones, or a word2vec or GloVe file."""

import gzip
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from typing import IO

import numpy as np

from highlit.errors import InputError
from highlit.learn.protocol import Floats
from highlit.text.static import word_vectors

MEAN_NORM = 3.0
"""Shares depend on the vectors' scale, so each source is rescaled by one constant to word2vec's."""
MAX_WIDTH = 4096
MAX_LINE = 32 * MAX_WIDTH
SCALE_SAMPLE = 10_000


def load_vectors(words: Sequence[str], path: str | None) -> Floats:
    """One row per word. A word that the file lacks gets zeros."""
    if path is None:
        return word_vectors(words) * np.float32(_built_in_scale())
    try:
        with gzip.open(path) if path.endswith(".gz") else Path(path).open("rb") as file:
            entries = _binary(file) if ".bin" in Path(path).suffixes else _text(file)
            return _select(entries, words)
    except (OSError, EOFError, ValueError) as error:
        raise InputError(f"Cannot read word vectors from {path}: {error}") from None


@cache
def _built_in_scale() -> float:
    """Fixed by a sample of ordinary words, so that a word's vector does not depend on the corpus."""
    sample = (
        "the story was not very good but people often remember how a careful study of young patients found "
        "that new software can predict serious problems long before they happen"
    )
    return MEAN_NORM / float(np.linalg.norm(word_vectors(sample.split()), axis=1).mean())


def _select(entries: Iterator[tuple[str, Floats]], words: Sequence[str]) -> Floats:
    """Stream the file, keeping only these words. Where it has no lower-case form, the first cased one serves."""
    wanted = {word: row for row, word in enumerate(words)}
    first = next(entries, None)
    if first is None or not 0 < len(first[1]) <= MAX_WIDTH:
        raise ValueError(f"it holds no vectors of 1 to {MAX_WIDTH} numbers.")
    table = np.zeros((len(words), len(first[1])), np.float32)
    norms: list[float] = []
    for number, (word, vector) in enumerate(chain([first], entries), 1):
        if len(vector) != table.shape[1] or not np.isfinite(vector).all():
            raise ValueError(f"entry {number} is not {table.shape[1]} finite numbers.")
        if number <= SCALE_SAMPLE:
            norms.append(float(np.linalg.norm(vector)))
        row = wanted.get(word.lower())
        if row is not None and (word == word.lower() or not table[row].any()):
            table[row] = vector
    if not any(norms):
        raise ValueError("its vectors are all zero.")
    return table * np.float32(MEAN_NORM / np.mean(norms))


def _text(file: IO[bytes] | gzip.GzipFile) -> Iterator[tuple[str, Floats]]:
    """GloVe's lines of a word and its numbers; word2vec's and fastText's have a line of two counts first."""
    width = 0
    for line in iter(lambda: file.readline(MAX_LINE), b""):
        parts = line.removeprefix(b"\xef\xbb\xbf").split()
        if not parts or (not width and len(parts) == 2 and all(map(bytes.isdigit, parts))):
            continue
        width = width or len(parts) - 1
        # Some of GloVe's words hold spaces, so the numbers are counted from the end.
        split = max(1, len(parts) - width)
        yield b" ".join(parts[:split]).decode(errors="replace"), np.array(parts[split:], np.float32)


def _binary(file: IO[bytes] | gzip.GzipFile) -> Iterator[tuple[str, Floats]]:
    """word2vec's binary form: two counts, then each word, a space and its little-endian floats."""
    count, width = map(int, file.readline(MAX_LINE).split())
    for _ in range(count if 0 < width <= MAX_WIDTH else 0):
        word = bytearray()
        while (letter := file.read(1)) != b" ":
            if not letter or len(word) > MAX_LINE:
                raise ValueError("it is cut short, or not in word2vec's binary form.")
            word += letter
        yield word.strip().decode(errors="replace"), np.frombuffer(file.read(4 * width), "<f4")

"""Frozen word vectors: the built-in ones, a sentence encoder's, or a word2vec or GloVe file."""

import gzip
import zlib
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import IO

import numpy as np

from highlit.errors import InputError
from highlit.learn.protocol import Floats
from highlit.text.encoder import encode
from highlit.text.static import word_vectors

MEAN_NORM = 3.0
"""Shares depend on the vectors' scale, so every source is brought to word2vec's."""
MAX_WIDTH = 4096
MAX_LINE = 32 * MAX_WIDTH
SCALE_SAMPLE = 10_000
STATIC, ENCODER = "static", "encoder:"
ORDINARY_WORDS = """
    about account afternoon against airport already although animal answer apple argue autumn basket because
    believe bicycle blood borrow bridge brother budget candle carry century channel chapter circle climate
    coffee column compare computer council cousin current david decide describe doctor dollar during eastern
    eleven engine evening explain factory finger forest french garden gather general guitar harbour history
    hospital hundred include island journal kitchen ladder language lawyer letter london machine maria
    market measure metal minute mirror mountain narrow network number obtain often orange outside paper
    patient pepper physics picture pocket protein quickly railway reading remain river salt school season
    seldom server shoulder signal soldier spoken square station story student suppose surface table teacher
    theory ticket travel twenty usually valley village walked weather window wooden yellow
""".split()  # noqa: SIM905
"""They fix each source's centre and scale, so that a word's vector does not depend on the corpus."""


def load_vectors(words: Sequence[str], source: str) -> Floats:
    """One row per word, from "static", "encoder:" and a model's name, or the path of a file."""
    if source == STATIC:
        scale = MEAN_NORM / np.linalg.norm(word_vectors(ORDINARY_WORDS), axis=1).mean()
        return np.asarray(word_vectors(words) * scale, np.float32)
    if source.startswith(ENCODER):
        return _encoded(words, source.removeprefix(ENCODER))
    try:
        if not Path(source).is_file():  # a pipe or a device could keep us waiting for ever
            raise ValueError("there is no such file.")
        with gzip.open(source) if source.endswith(".gz") else Path(source).open("rb") as file:
            return _select(_binary(file) if ".bin" in Path(source).suffixes else _text(file), words)
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise InputError(f"Cannot read word vectors from {source}: {error}") from None


def _encoded(words: Sequence[str], model: str) -> Floats:
    """Each word through a sentence encoder by itself, less the large part that all words share."""
    vectors = encode(model, [*words, *ORDINARY_WORDS]).astype(np.float32)
    own = vectors[: len(words)] - vectors[len(words) :].mean(axis=0)
    return np.asarray(MEAN_NORM * own / np.linalg.norm(own, axis=1, keepdims=True).clip(1e-6))


def _select(entries: Iterator[tuple[str, Floats]], words: Sequence[str]) -> Floats:
    """Stream the file, keeping only these words. A cased form stands in for a missing lower-case one."""
    wanted = {word: row for row, word in enumerate(words)}
    first = next(entries, None)
    if first is None or not 0 < len(first[1]) <= MAX_WIDTH:
        raise ValueError(f"it holds no vectors of 1 to {MAX_WIDTH} numbers.")
    table = np.zeros((len(words), len(first[1])), np.float32)
    norms: list[float] = []
    entries = islice(chain([first], entries), None if words else SCALE_SAMPLE)
    for number, (word, vector) in enumerate(entries, 1):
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

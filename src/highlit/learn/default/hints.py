"""What people taught besides labels: highlights, keywords, struck-out words and criteria."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from highlit.learn.protocol import Example, Lesson, Mask, Rows
from highlit.records import FIELDS, Highlight, Record
from highlit.text import ngrams
from highlit.text.corpus import Corpus
from highlit.text.features import Features
from highlit.text.sentences import sentences
from highlit.text.tokens import WORD

KEYWORD_WEIGHT = 2.0  # in highlights
WHOLE = 0.8  # highlights that cover this much of a document say no more than its label

_EXCLUDING = re.compile(r"\bexclu|\bineligible|\bnot (?:be )?(?:eligible|included|considered)", re.IGNORECASE)
_INCLUDING = re.compile(r"\binclu|\beligib", re.IGNORECASE)
_FORMAL = re.compile(r"\b(?:includ|inclusion|eligib|criteri)\w*", re.IGNORECASE)


class Mark(NamedTuple):
    """A highlight, with its text and one class that it supports."""

    label: str
    text: str
    highlight: Highlight


def marks(corpus: Corpus, example: Example) -> list[Mark]:
    if not example.highlights:
        return []
    return corpus.feature(("marks", example), partial(_marks, corpus, example))


def phrases(corpus: Corpus, lesson: Lesson) -> dict[str, dict[str, float]]:
    """Each class's keywords and highlighted phrases, weighted by how many documents they were marked in."""
    found: dict[str, dict[str, float]] = {label: defaultdict(float) for label in lesson.classes}
    own = (
        mark
        for e in lesson.examples
        if e.highlights
        for mark in {m[:2]: m for m in marks(corpus, e)}.values()
    )
    weighted = [(mark.label, mark.text, mark.highlight.weight) for mark in own]
    for label, text, weight in weighted + [(k.label or "", k.text, KEYWORD_WEIGHT) for k in lesson.keywords]:
        if label in found:
            found[label][text] += weight
    return found


def struck_out(lesson: Lesson) -> list[str]:
    return [keyword.text for keyword in lesson.keywords if keyword.label is None]


def muted(corpus: Corpus, features: Features, lesson: Lesson) -> Rows:
    """The features of struck-out words, and of the pairs in the examples that contain one."""
    words = {word for text in struck_out(lesson) for word in WORD.findall(text.lower())}
    if not words:
        return np.zeros(0, int)
    alone = features.tfidf(list(words)).indices
    rows = np.intersect1d([example.row for example in lesson.examples], features.words[:, alone].indices)
    pairs = {
        " ".join(pair) for row in rows for pair in _pairs(corpus, int(row)) if not words.isdisjoint(pair)
    }
    paired = features.tfidf(list(pairs)).indices
    return np.union1d(alone, paired[features.tfidf.columns[paired] >= ngrams.WORD_COLUMNS])


def inclusion_statements(criteria: str) -> list[str]:
    """The criteria without what they exclude: a sentence that says so, or all under a heading that does."""
    return list(_included(criteria.splitlines()))


def subject(statements: Sequence[str]) -> str:
    """What the statements are about, without the words in which any criteria are put."""
    return _FORMAL.sub(" ", " ".join(statements))


def _included(lines: Sequence[str]) -> Iterator[str]:
    excluding = False
    for line in filter(str.strip, lines):
        heading = line.partition(":")[0] if ":" in line[:60] or len(line) < 60 else ""
        if _EXCLUDING.search(heading) or _INCLUDING.search(heading):
            excluding = bool(_EXCLUDING.search(heading)) and not _INCLUDING.search(
                _EXCLUDING.sub("", heading)
            )
            excluding &= ":" in line or not line.rstrip().endswith(".") or "criteria" in line.lower()
        for start, end in sentences(line):
            if not excluding and not _EXCLUDING.search(line, start, end):
                yield line[start:end]


def _pairs(corpus: Corpus, row: int) -> Iterator[tuple[str, str]]:
    return pairwise(WORD.findall(ngrams.full_text(corpus.records[row]).lower()))


def _marks(corpus: Corpus, example: Example) -> list[Mark]:
    record = corpus.records[example.row]
    found = [
        Mark(label, getattr(record, h.field)[h.start : h.end], h)
        for h in example.highlights
        for label in (example.labels if h.label is None else [h.label])
    ]
    whole = {
        label for label in example.labels if _share(record, [m for m in found if m.label == label]) >= WHOLE
    }
    return [mark for mark in found if mark.label not in whole]


def covered(length: int, highlights: Sequence[Highlight]) -> Mask:
    mask = np.zeros(length, bool)
    for highlight in highlights:
        mask[highlight.start : highlight.end] = True
    return mask


def _share(record: Record, own: Sequence[Mark]) -> float:
    masks = [
        covered(len(getattr(record, f)), [m.highlight for m in own if m.highlight.field == f]) for f in FIELDS
    ]
    return float(np.concatenate(masks).mean())

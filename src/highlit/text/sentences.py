"""Sentences with their offsets: the unit that the encoder reads, and that evidence is shown in."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from highlit.records import FIELDS, Field, Record
from highlit.text.tokens import Span

WHOLE = 280  # a text this short is understood better in one piece
SHORTEST, LONGEST = 25, 500

# It starts with one set of characters, which lets the search skip ahead several times as fast.
_END = re.compile(
    r"[.!?؟।。！？\n](?:"
    r"(?<=[.!?؟।])(?<!\bvs.)(?<!\bal.)(?<!\b[A-Za-z].)(?<!\b[MD]r.)[.!?؟।]*+[\"'”’)\]]*+\s+"
    r"|(?<=[。！？])[。！？]*+\s*|(?<=\n)\s*\n\s*)"
)
_PIECE = re.compile(rf"\S.{{0,{LONGEST}}}(?<=\S)(?!\S)|\S{{1,{LONGEST}}}", re.DOTALL)


class Passage(NamedTuple):
    field: Field
    start: int
    end: int
    text: str


def sentences(text: str) -> list[Span]:
    """Spans that cover every visible character. Scraps join the next sentence; run-on text is cut."""
    return [piece.span() for start, end in _stretches(text) for piece in _PIECE.finditer(text, start, end)]


def passages(record: Record) -> list[Passage]:
    """The record as the encoder reads it: the title, then each sentence. There is always at least one."""
    found = [
        Passage(field, start, end, text[start:end])
        for field in FIELDS
        for text in [getattr(record, field)]
        for start, end in (
            [p.span() for p in _PIECE.finditer(text)] if len(text) <= WHOLE else sentences(text)
        )
    ]
    return found or [Passage("text", 0, 0, "")]


def passage_texts(record: Record) -> list[str]:
    return [passage.text for passage in passages(record)]


def _stretches(text: str) -> Iterator[Span]:
    start = 0
    for end in _END.finditer(text):
        if end.end() - start >= SHORTEST:
            yield start, end.end()
            start = end.end()
    yield start, len(text)

"""Words, with their offsets."""

import re
from typing import NamedTuple

from highlit.records import FIELDS, Field, Record
from highlit.text.stop_words import STOP_WORDS

Span = tuple[int, int]

# Thai, Lao, Myanmar, Khmer, kana and Han are written without spaces, so each character counts as a word.
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
)
# Python's \w leaves out combining accents and the vowel signs of Hebrew, Arabic and Indic scripts.
_MARKS = "\u0300-\u036f\u0591-\u05bd\u0610-\u061a\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_EMOJI = "\u2600-\u27bf\U0001f300-\U0001faff"
WORD = re.compile(rf"[{UNSPACED}{_EMOJI}]|(?:[^\W_{UNSPACED}{_EMOJI}]+|[{_MARKS}])++")


def words(text: str) -> list[Span]:
    return [hit.span() for hit in WORD.finditer(text)]


class Word(NamedTuple):
    field: Field
    start: int
    end: int
    text: str


def words_of(record: Record) -> list[Word]:
    """The words of the title and then of the text, in lower case."""
    return [
        Word(field, *hit.span(), hit[0].lower())
        for field in FIELDS
        for hit in WORD.finditer(getattr(record, field))
    ]


def is_telling(word: str) -> bool:
    """Whether a word can mean something to a person when shown alone."""
    return word not in STOP_WORDS and not word.isdigit() and (len(word) > 1 or not word.isascii())

"""Which encoder reads a corpus."""

import os
from collections.abc import Sequence

from highlit.records import Record
from highlit.text.tokens import WORD

ENGLISH = "intfloat/e5-small-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

# Common in English and in no other large language.
_ENGLISH_WORDS = frozenset(
    "the and of that with this for from have has were are you your not it what which how why who when where "
    "my they can but be been would there their about at by".split()
)
_SAMPLE = 300


def resolve(encoder: str, records: Sequence[Record]) -> str | None:
    """The model that a setting means: "auto" follows HIGHLIT_ENCODER, or else the records' language."""
    if encoder == "auto":
        encoder = os.environ.get("HIGHLIT_ENCODER") or "auto"
    if encoder == "auto":
        return ENGLISH if is_english(records) else MULTILINGUAL
    return None if encoder == "none" else encoder


def is_english(records: Sequence[Record]) -> bool:
    sample = (records[i] for i in range(0, len(records), max(1, len(records) // _SAMPLE)))
    texts = [WORD.findall(f"{record.title} {record.text[:1000]}".lower()) for record in sample]
    foreign = sum(map(_looks_foreign, texts))
    return foreign <= 0.25 * len(texts)


def _looks_foreign(words: list[str]) -> bool:
    words = [word for word in words if word.isalpha()]
    return sum(word in _ENGLISH_WORDS for word in words) <= 0.03 * len(words) and bool(words)

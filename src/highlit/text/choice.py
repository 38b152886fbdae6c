"""Which encoder reads a corpus."""

import os
import re
from collections.abc import Sequence

from highlit.records import Record
from highlit.text.tokens import WORD

ENGLISH = "intfloat/e5-small-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

# Common in English and in few other languages.
_ENGLISH = re.compile(
    "the|and|of|that|with|this|for|from|have|has|were|are|you|your|not|it|what|which|how|why|who|when|where|"
    "my|they|can|but|be|been|would|there|their|about|at|by|is|to"
)
_SAMPLE, _ENOUGH_WORDS = 300, 60


def resolve(encoder: str, records: Sequence[Record]) -> str | None:
    """The model that a setting means: "auto" follows HIGHLIT_ENCODER, or else the records' language."""
    if encoder == "auto":
        encoder = os.environ.get("HIGHLIT_ENCODER") or "auto"
    if encoder == "auto":
        return ENGLISH if is_english(records) else MULTILINGUAL
    return None if encoder == "none" else encoder


def is_english(records: Sequence[Record]) -> bool:
    """Whether English alone would do. Groups of short texts are judged together, as one may show no sign."""
    sample = (records[i] for i in range(0, len(records), 1 + len(records) // _SAMPLE))
    groups: list[list[str]] = [[]]
    for record in sample:
        if len(groups[-1]) >= _ENOUGH_WORDS:
            groups.append([])
        groups[-1] += filter(str.isalpha, WORD.findall(f"{record.title} {record.text[:1000]}".lower()))
    return sum(map(_looks_foreign, groups)) <= 0.2 * len(groups)


def _looks_foreign(words: list[str]) -> bool:
    other_script = sum(word > "\u0370" for word in words) > 0.3 * len(words)
    return other_script or (
        len(words) >= 8 and sum(map(bool, map(_ENGLISH.fullmatch, words))) < 0.06 * len(words)
    )

"""Turn highlights, as users give them, into checked offsets."""

import operator
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from highlit.errors import InputError
from highlit.records import FIELDS, Highlight, Record

HighlightLike = Highlight | str | Sequence[int]


def locate(record: Record, highlights: Iterable[HighlightLike] | None) -> tuple[Highlight, ...]:
    """Each highlight as offsets into the record, once each."""
    if highlights is None:
        return ()
    if isinstance(highlights, str | Highlight):
        highlights = [highlights]
    if not isinstance(highlights, Iterable):
        raise InputError(f"A document's highlights must be a list, not {highlights!r}.")
    return tuple(dict.fromkeys(found for one in highlights for found in _locate(record, one)))


def find(record: Record, phrase: str, *, whole_words: bool = True) -> list[Highlight]:
    """Every occurrence of a phrase in the title and the text, ignoring case and the kind of white space."""
    pattern = r"\s+".join(map(re.escape, phrase.split()))
    if not pattern:
        return []
    search = re.compile(rf"(?<!\w){pattern}(?!\w)" if whole_words else pattern, re.IGNORECASE).finditer
    return [Highlight(*hit.span(), field) for field in FIELDS for hit in search(getattr(record, field))]


def _locate(record: Record, highlight: HighlightLike) -> list[Highlight]:
    if isinstance(highlight, str):
        found = find(record, highlight) or find(record, highlight, whole_words=False)
        if not found:
            raise InputError(f"The highlight {highlight!r} is not in the document.")
        return found
    try:
        span = highlight if isinstance(highlight, Highlight) else Highlight(*_pair(highlight))
        span = replace(span, start=operator.index(span.start), end=operator.index(span.end))
    except (TypeError, ValueError):
        raise InputError(f"A highlight is a string or (start, end), not {highlight!r}.") from None
    if span.field not in FIELDS:
        raise InputError(f"A highlight's field is 'title' or 'text', not {span.field!r}.")
    if not 0 < span.weight < float("inf"):
        raise InputError(f"A highlight's weight must be a positive number, not {span.weight!r}.")
    length = len(getattr(record, span.field))
    if not 0 <= span.start < span.end <= length:
        raise InputError(
            f"The highlight ({span.start}, {span.end}) is empty or outside the {span.field}, "
            f"which has {length} characters."
        )
    return [span]


def _pair(span: Sequence[int]) -> tuple[int, int]:
    start, end = span
    return start, end

"""Highlights as annotation tools write them, checked against their text."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import accumulate
from typing import Any

from highlit.errors import InputError
from highlit.formats import limits
from highlit.formats.values import as_list, as_text, shown, whole
from highlit.records import FIELDS, Highlight, Record
from highlit.text.spans import locate

_DRIFT = 1000
UNNAMED = "highlight"
"""Stands for "no label" in tools where every span needs one."""


def are_spans(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(map(_is_span, value))


def highlights_in(spans: list[Any], record: Record, meant: Callable[[str], str]) -> tuple[Highlight, ...]:
    """Spans and phrases as highlights. One that names the record's own label follows that label."""
    limits.check(sum(isinstance(span, str) for span in spans), limits.MAX_PHRASES, "phrases to highlight")
    places = {field: _Places(getattr(record, field)) for field in FIELDS}
    found: list[Highlight] = []
    for span in spans:
        found += locate(record, _highlights(span, places))
        limits.check(len(found), limits.MAX_HIGHLIGHTS, "highlights in a document")
    # Exports quote each highlight, so overlapping ones multiply the text.
    limits.check(sum(one.end - one.start for one in found), limits.MAX_RECORD_CHARS, "highlighted characters")
    found = [replace(one, label=meant(one.label)) if one.label else one for one in found]
    implied = (UNNAMED, implied_label(record))
    return tuple(dict.fromkeys(replace(one, label=None) if one.label in implied else one for one in found))


def implied_label(record: Record) -> str | None:
    """The label that a highlight supports when it names none."""
    return record.labels[0] if record.labels and len(record.labels) == 1 else None


def _is_span(item: Any) -> bool:
    if isinstance(item, dict):
        return {"start", "end"} <= item.keys() or {"start_offset", "end_offset"} <= item.keys()
    return isinstance(item, list) and len(item) in (2, 3) and offset(item[0]) is not None


def offset(value: Any) -> int | None:
    value = int(value) if isinstance(value, str) and re.fullmatch(r"\d{1,18}", value) else whole(value)
    return value if type(value) is int else None


def _highlights(span: Any, places: dict[Any, "_Places"]) -> Iterator[Highlight | str]:
    if isinstance(span, str):
        yield span
        return
    if not _is_span(span):
        raise InputError(f"a highlight is a phrase or [start, end], not {shown(span)}.")
    if isinstance(span, list):
        span = dict(zip(("start", "end", "label"), span, strict=False))
    start, end = (offset(span.get(key, span.get(f"{key}_offset"))) for key in ("start", "end"))
    field, weight = span.get("field") or "text", 1.0 if span.get("weight") is None else span["weight"]
    if start is None or end is None or field not in FIELDS or not isinstance(weight, int | float):
        raise InputError(f"the highlight {shown(span)} needs whole offsets into the title or the text.")
    if isinstance(span.get("text"), str):
        start, end = places[field].of(span["text"], start, end)
    for label in as_list(span.get("labels") or span.get("label")) or [None]:
        yield Highlight(start, end, field, as_text(label).strip() or None, bool(span.get("accepted")), weight)


class _Places:
    """Finds where a span really lies, from the words that it quotes."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.from_utf16: dict[int, int] = {}

    def of(self, quote: str, start: int, end: int) -> tuple[int, int]:
        end = min(end, start + 2 * len(quote) + _DRIFT)  # the work follows the quote's length, not the text's
        if self._quotes(quote, start, end):
            return start, end
        # Browsers count an emoji as two, and so did Label Studio until late 2021.
        if not self.from_utf16:
            units = accumulate((1 + (char > "\uffff") for char in self.text), initial=0)
            self.from_utf16 = {unit: point for point, unit in enumerate(units)}
        shifted = self.from_utf16.get(start, -1), self.from_utf16.get(end, -1)
        return shifted if self._quotes(quote, *shifted) else self._nearest(quote, start, end)

    def _quotes(self, quote: str, start: int, end: int) -> bool:
        """Label Studio writes a line break in the quote as a backslash and an n."""
        words = self.text[start:end].split() if 0 <= start <= end <= len(self.text) else None
        return words in (quote.split(), quote.replace("\\n", " ").split())

    def _nearest(self, quote: str, start: int, end: int) -> tuple[int, int]:
        """Spreadsheets and reference managers change white space, which moves what follows a little."""
        pattern = re.compile(r"\s+".join(map(re.escape, quote.split())) or "(?!)")
        first, last = (min(max(edge, 0), len(self.text)) for edge in (start - _DRIFT, end + _DRIFT))
        spans = [found.span() for found in pattern.finditer(self.text, first, last)]
        if not spans:
            raise InputError(f"the highlight {shown(quote)} is not at its offsets ({start}, {end}).")
        return min(spans, key=lambda span: abs(span[0] - start))

"""Titles without the notes that databases add, and how alike two of them are."""

import re
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, lru_cache, partial

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz
from rapidfuzz.distance import OSA, Indel, Postfix, Prefix
from rapidfuzz.process import cpdist

from highlit.dedup.words import FILLERS, one_spelling, plain, words

LONGEST = 600  # characters of a title that are compared
_LEAST_WORDS = 4  # content words that make a title its own rather than a heading
_LEAST_CHARACTERS = 10  # the same for scripts without spaces
_LEAST_RATIO = 80  # of 100, for two titles to be worth a closer look
_LEAST_EXTENDED = 15  # letters of a title that another may extend

# "[Review] [45 refs]", "[German]", and the pointers from an article to its erratum or comments.
_POINTER = re.compile(
    r"\[\s*(?:published )?(?:errat\w+|retract\w+|corrected|comments?|reprint|see)\b"
    r"[^\]]{0,40}?\b(?:in|see|comments?)\b.*|\.\.\.\s*(?:\[|\S.{0,80}?(?:19|20)\d\d[^;]{0,12};).*",
    re.IGNORECASE | re.DOTALL,
)
_NOTE = re.compile(
    r"(?:\[[^\[\]]*\]|\((?:provisional abstract|structured abstract|review|abstract)\))$", re.IGNORECASE
)
# An erratum cites its article: "(vol 12, pg 34, 2009)" or "(Journal (2009) 12 (34-38))".
_CITED = re.compile(
    r"\((?:vol\.? \w+, pg|retraction of|[^()]{3,120}\(\D{0,12}(?:19|20)\d\d\),? \d).*",
    re.IGNORECASE | re.DOTALL,
)
_LABEL = re.compile(
    r"^\W*(?:erratum|corrigendum|(?:\w+ )?correction)(?: to| for)?\s*[:\-–\"“]", re.IGNORECASE
)
_NOTICES = {
    "erratum": re.compile(r"\b(?:errat(?:um|a)|corrigend(?:um|a)|corrections?|addendum)\b"),
    "retraction": re.compile(r"\b(?:retraction|expression of concern)\b"),
    "reply": re.compile(
        r"\b(?:repl(?:y|ies)|responds?|rejoinder|(?:authors?|s|in) response)\b|^response\b|response$"
    ),
    "comment": re.compile(
        r"^(?:re|more on|letter)\b|\b(?:comments? (?:on|to)|commentary|editorial comment)\b"
    ),
}
_PART = re.compile(r"\b(?:part|pt|teil|partie|parte) (\d+|[ivx]+|one|two|three|four|[a-d])\b")
# What one database gives and the next leaves out: "(COPD)", or an abstract's number such as "P-123".
_ASIDE = re.compile(r"\([\w-]{2,12}\)|^[A-Z]{1,4}[-. ]?\d[\d.-]*:? (?=[A-Z])|^\d{2,5}[.:]? (?=[A-Z])")
_NUMERALS = {
    name: str(number)
    for names in ("i ii iii iv v vi vii viii ix x", "one two three four five six seven eight nine ten")
    for number, name in enumerate(names.split(), start=1)
}


class Likeness(IntEnum):
    DIFFERENT = 0
    SIMILAR = 1  # some words differ
    EXTENDED = 2  # one adds a subtitle or a section's name
    RESPELT = 3  # only spelling and filler words differ
    SAME = 4


@dataclass(frozen=True)
class Title:
    """Most titles are told apart by their words alone, so the rest is worked out when a rule asks."""

    own: str  # as written, without pointers to other works
    text: str  # its words, with single spaces
    key: str  # the same without spaces, since hyphens come and go

    @staticmethod
    @lru_cache(maxsize=1 << 16)  # the copies of a work share one
    def of(raw: str) -> "Title":
        kept = _bare_words(raw)
        return Title(_POINTER.sub("", plain(raw[:LONGEST])), " ".join(kept), "".join(kept))

    @cached_property
    def asides(self) -> list[str]:
        return _spelling(" ".join(words(" ".join(_ASIDE.findall(self.own)))))

    @cached_property
    def kind(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The notices that it gives, such as an erratum, and the parts of a series that it names."""
        said = " ".join(words(self.own))
        notices = {name for name, pattern in _NOTICES.items() if pattern.search(said)}
        if _CITED.search(self.own) and "retraction" not in notices:
            notices.add("erratum")
        parts = {_NUMERALS.get(part, part) for part in _PART.findall(said)}
        return tuple(sorted(notices)), tuple(sorted(parts))

    @cached_property
    def distinctive(self) -> bool:
        if len({*self.text.split()} - FILLERS) >= _LEAST_WORDS:
            return True
        return sum(character >= "\u0e00" for character in self.key) >= _LEAST_CHARACTERS


def title_key(raw: str) -> str:
    """`Title.key` alone, which is cheap enough to compute for every record."""
    return "".join(_bare_words(raw))


def _bare_words(raw: str) -> list[str]:
    text = plain(raw[:LONGEST])
    if "[" in text or "(" in text or "..." in text:
        text = _CITED.sub("", _POINTER.sub("", text)).rstrip(" .")
        # A translated title is itself in brackets, so the first brackets stay.
        while (note := _NOTE.search(text)) and note.start():
            text = text[: note.start()].rstrip(" .")
    return words(_LABEL.sub("", text))


def resemble_next(keys: list[str], gaps: int) -> NDArray[np.bool_]:
    """For each title key and each of the next few, whether `likeness` would not call them different."""
    lengths, alike = np.fromiter(map(len, keys), int), np.zeros((len(keys), gaps), bool)
    for gap in range(1, min(gaps + 1, len(keys))):
        score = partial(cpdist, keys[:-gap], keys[gap:])
        shorter = np.minimum(lengths[:-gap], lengths[gap:])
        shared = np.maximum(score(scorer=Prefix.similarity), score(scorer=Postfix.similarity))
        extends = (shared == shorter) & (shorter >= _LEAST_EXTENDED)
        alike[:-gap, gap - 1] = extends | (score(scorer=fuzz.ratio, score_cutoff=_LEAST_RATIO) > 0)
    return alike


def _extends(a: str, b: str) -> bool:
    short, long = (a, b) if len(a) < len(b) else (b, a)
    return len(short) >= _LEAST_EXTENDED and (long.startswith(short) or long.endswith(short))


def likeness(a: Title, b: Title) -> Likeness:
    if not a.key or not b.key:
        return Likeness.DIFFERENT
    if a.key == b.key:
        return Likeness.SAME
    if not (fuzz.ratio(a.key, b.key, score_cutoff=_LEAST_RATIO) or _extends(a.key, b.key)):
        return Likeness.DIFFERENT
    if all(_aside(x, y, a) or _aside(y, x, b) or _respelt("".join(x), "".join(y)) for x, y in _changes(a, b)):
        return Likeness.RESPELT
    return Likeness.EXTENDED if _extends(a.key, b.key) else Likeness.SIMILAR


def _changes(a: Title, b: Title) -> list[tuple[list[str], list[str]]]:
    """The stretches of words in which the titles differ."""
    left, right = _spelling(a.text), _spelling(b.text)
    changes, i, j = [], 0, 0
    for block in Indel.opcodes(left, right).as_matching_blocks():
        changes.append((left[i : block.a], right[j : block.b]))
        i, j = block.a + block.size, block.b + block.size
    return changes


def _aside(own: list[str], other: list[str], title: Title) -> bool:
    return not other and all(word in title.asides for word in own)


def _spelling(text: str) -> list[str]:
    return [one_spelling(_NUMERALS.get(word, word)) for word in text.split() if word not in FILLERS]


def _respelt(a: str, b: str) -> bool:
    """One slip in a long word. A number, a short word or a prefix (micro-, macro-) changes the meaning."""
    if a == b:
        return True
    alphabetic = (a + b).isalpha() and (a + b).isascii()
    return alphabetic and min(len(a), len(b)) >= 6 and a[:2] == b[:2] and OSA.distance(a, b) <= 1


def numbered_apart(a: Title, b: Title) -> bool:
    """Such as phases II and III, or the reports of 2019 and 2020."""
    if a.key == b.key:
        return False
    left = _numbers(a)
    return bool(left) and not (left <= (right := _numbers(b)) or right <= left)


def _numbers(title: Title) -> set[str]:
    return set(re.findall(r"\d+", " ".join([_NUMERALS.get(word, word) for word in title.text.split()])))

"""Journal names, in full or abbreviated."""

import re
from functools import lru_cache

from rapidfuzz import fuzz

from highlit.dedup.agreement import DIFFERENT, PARTLY, SAME, UNKNOWN, Agreement
from highlit.dedup.words import FILLERS, one_spelling, plain, words

Journal = tuple[str, ...]

# What follows the name: a place, a translation, a long subtitle, or Embase's account of a meeting.
# A short subtitle is kept, since it names a sister journal: "Circulation: Heart Failure".
_AFTER = re.compile(r"[(\[=]| / |:(?=(?:\W+\w+){4})")
_MEETING = re.compile(r"\.\s*Conference\b")
_FILLERS = FILLERS - {"a"} | {"de", "der", "des", "du", "et", "fur", "la", "und", "y"}


@lru_cache(maxsize=1 << 14)
def _read(written: str) -> tuple[Journal, Journal, str]:
    """The name proper, the name with all that follows it, and the meeting."""
    text, *meeting = _MEETING.split(plain(written[:300]))
    return _words(_AFTER.split(text)[0]) or _words(text), _words(text), " ".join(_words(" ".join(meeting)))


def _words(text: str) -> Journal:
    return tuple(one_spelling(word) for word in words(text.replace("'", "")) if word not in _FILLERS)


@lru_cache(maxsize=1 << 14)
def compare_journals(a: str, b: str) -> Agreement:
    """PARTLY if one name begins the other: it may be a longer form, or a sister journal."""
    (name_a, all_a, meeting_a), (name_b, all_b, meeting_b) = _read(a), _read(b)
    if not name_a or not name_b:
        return UNKNOWN
    if meeting_a and meeting_b and fuzz.token_set_ratio(meeting_a, meeting_b) < 90:
        return DIFFERENT
    if any(_same_name(x, y) for x in (name_a, all_a) for y in (name_b, all_b)):
        return SAME
    return PARTLY if all(map(_same_word, name_a, name_b)) else DIFFERENT


def _same_name(a: Journal, b: Journal) -> bool:
    if len(a) == len(b) and all(map(_same_word, a, b)):
        return True
    return "".join(a) == "".join(b) or _initials(a, b) or _initials(b, a)


def _initials(short: Journal, long: Journal) -> bool:
    return len(long) > 2 and short == ("".join(word[0] for word in long),)


def _same_word(a: str, b: str) -> bool:
    """An abbreviation cuts a word short or, if it is brief like Natl and Jpn, leaves letters out."""
    short, long = sorted((a, b), key=len)
    letters = iter(long)
    contracted = len(short) <= 5 and short[0] == long[0] and all(letter in letters for letter in short)
    return contracted or long.startswith(short)

"""Journal names, in full or abbreviated."""

import re
from functools import lru_cache

from highlit.dedup.agreement import DIFFERENT, PARTLY, SAME, UNKNOWN, Agreement
from highlit.dedup.words import FILLERS, plain, words

Journal = tuple[str, ...]

# What follows the name: a subtitle, a place, a translation, or Embase's account of a meeting.
_AFTER = re.compile(r"\.\s*Conference\b|[:(\[=]| / ")
_FILLERS = FILLERS - {"a"} | {"de", "der", "des", "du", "et", "fur", "la", "und", "y"}


@lru_cache(maxsize=1 << 14)
def read_journal(written: str) -> tuple[Journal, Journal]:
    """The name proper, and all that was written."""
    text = plain(written[:300])
    return _words(_AFTER.split(text)[0]) or _words(text), _words(text)


def _words(text: str) -> Journal:
    return tuple(word for word in words(text.replace("'", "")) if word not in _FILLERS)


@lru_cache(maxsize=1 << 14)
def compare_journals(a: str, b: str) -> Agreement:
    """PARTLY if one name begins the other: it may be a longer form, or a sister journal."""
    (name_a, all_a), (name_b, all_b) = read_journal(a), read_journal(b)
    if not name_a or not name_b:
        return UNKNOWN
    pairs = [(x, y) for x in (name_a, all_a) for y in (name_b, all_b)]
    if any(_same_name(x, y) for x, y in pairs):
        return SAME
    return PARTLY if all(map(_same_word, name_a, name_b)) else DIFFERENT


def _same_name(a: Journal, b: Journal) -> bool:
    if len(a) == len(b) and all(map(_same_word, a, b)):
        return True
    return "".join(a) == "".join(b) or _initials(a, b) or _initials(b, a)


def _initials(short: Journal, long: Journal) -> bool:
    return len(long) > 2 and short == ("".join(word[0] for word in long),)


def _same_word(a: str, b: str) -> bool:
    """ "Natl" stands for "National", and "Gynecol" for "Gynaecology"."""
    short, long = sorted((a, b), key=len)
    letters = iter(long)
    return short[0] == long[0] and all(letter in letters for letter in short)

"""Author lists, whichever way round the names are written."""

import re
from collections.abc import Sequence
from functools import lru_cache

from rapidfuzz import fuzz

from highlit.dedup.agreement import DIFFERENT, PARTLY, SAME, UNKNOWN, Agreement
from highlit.dedup.words import plain, words

Name = tuple[str, ...]
Authors = tuple[Name, ...]

MOST = 12  # databases cut long lists at different places, so the rest says little
# Some exports run the names together: "Adeli K.Lewis G. F."
_BETWEEN = re.compile(r";| and |(?<=\s\w\.)(?=\w[^\W\d_A-Z]|\w')|(?<=\w\w [A-Z]),|(?<=\w [A-Z]{2}),")
_INITIALS = re.compile(r"\b[A-Z]{1,3}\b")
_UMLAUT = re.compile(r"(?<=[aou])e")
_NO_NAME = frozenset(
    {"anonymous", "anon", "unknown", "author", "authors", "no", "not", "available", "listed", "name", "na"}
    | {"et", "al", "jr", "sr", "others", "de", "del", "der", "den", "van", "von", "da", "the", "of"}
)


def read_authors(written: Sequence[str]) -> Authors:
    people = [person for entry in written[:MOST] for person in _BETWEEN.split(plain(entry[:500]))]
    return tuple(filter(None, map(_name, people[:MOST])))


@lru_cache(maxsize=1 << 16)
def _name(person: str) -> Name:
    """The words of a name without initials. Which of them is the family name is often unknowable."""
    if not person.isupper():
        person = _INITIALS.sub(" ", person)
    kept = (word for word in words(person.replace("'", "")) if len(word) > 1 and word not in _NO_NAME)
    return tuple(sorted(_UMLAUT.sub("", word) for word in kept))


def compare_authors(a: Authors, b: Authors) -> Agreement:
    """SAME needs the same first author and half of the shorter list."""
    if not a or not b:
        return UNKNOWN
    if a == b:
        return SAME
    short, long = sorted((a, b), key=len)
    first = _same_person(a[0], b[0])
    known = {word for name in long for word in name}
    shared = first + sum(
        not known.isdisjoint(one) and any(_same_person(one, other) for other in long) for one in short[first:]
    )
    if not shared:
        return DIFFERENT
    return SAME if first and 2 * shared >= len(short) else PARTLY


def _same_person(a: Name, b: Name) -> bool:
    return a == b or _within(a, b) or _within(b, a)


def _within(a: Name, b: Name) -> bool:
    # Exports drop or garble accented letters, so long names may differ by one.
    return all(any(x == y or (len(x) > 4 and fuzz.ratio(x, y) > 82) for y in b) for x in a)

"""Text reduced to what every database writes the same way."""

import html
import re
import unicodedata
from functools import cache, lru_cache

FILLERS = frozenset({"a", "an", "and", "at", "by", "for", "from", "in", "of", "on", "the", "to"})

_MARKUP = re.compile(r"</?[A-Za-z][\w:]*\s*/?>|[{}]")
_LETTERS = {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "ς": "sigma"}
_ASCII = bytes(ord(c.lower()) if c.isalnum() else 32 for c in map(chr, range(128))) + bytes(range(128, 256))
_BRITISH = re.compile(r"[ao](?=e)|(?<=o)u")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")


def plain(text: str) -> str:
    """Without HTML tags, entities and BibTeX braces."""
    if "&" in text:
        text = html.unescape(text)
    return _MARKUP.sub("", text) if "<" in text or "{" in text else text


def words(text: str) -> list[str]:
    """Lower-case words without accents or punctuation, in any script."""
    return _spaced(text).decode().split()


def letters(text: str) -> str:
    """The same words, run together."""
    return _spaced(text).translate(None, b" ").decode()


def _spaced(text: str) -> bytes:
    if not text.isascii():
        text = _NOT_ASCII.sub(lambda found: _fold(found[0]), text)
    return text.encode().translate(_ASCII)


@lru_cache(maxsize=1 << 16)
def one_spelling(word: str) -> str:
    """The same for British and American: haemolytic, tumour, randomised."""
    return _BRITISH.sub("", word).replace("z", "s") if len(word) > 4 else word


@cache
def _fold(character: str) -> str:
    if unicodedata.category(character)[0] not in "LMN":
        return " "
    return "".join(map(_spell, unicodedata.normalize("NFKD", character).casefold()))


def _spell(character: str) -> str:
    if character in _LETTERS:
        return _LETTERS[character]
    if "α" <= character <= "ω":  # one database has "TNF-α" where the next has "TNF-alpha"
        return unicodedata.name(character).split()[-1].lower()
    # Only Latin-style accents go: in Devanagari, Thai or kana a mark makes another word.
    return "" if "\u0300" <= character <= "\u036f" else character

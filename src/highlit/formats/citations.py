"""A citation from the fields that hold its parts, and the kinds of work that writers need."""

import re
import unicodedata
from collections.abc import Callable
from typing import Any

from highlit.formats.table import Names, Row
from highlit.formats.values import as_list, as_text, unfloated, unpacked
from highlit.records import Citation

_YEAR = re.compile(r"(?<!\d)(?:1[4-9]|20)\d\d(?=\D|$|[01]\d[0-3]\d)")
_THOUSANDS = re.compile(r"(?<=^[12])[,. ]")  # a spreadsheet's 2,018
_DOI = re.compile(r"10\.\d{4,9}/\S+")
_NONE = Citation()
_KINDS = (  # words in a source's type, and the type in RIS and in BibTeX
    (("chap", "section", "incollection", "inbook"), "CHAP", "incollection"),
    (("jour", "article"), "JOUR", "article"),
    (("conf", "proceedings", "cpaper", "meeting"), "CONF", "inproceedings"),
    (("thes", "dissertation"), "THES", "phdthesis"),
    (("rprt", "techreport"), "RPRT", "techreport"),
    (("book",), "BOOK", "book"),
)


def citation_in(row: Row, columns: Names) -> Citation:
    """Each part comes from the first of its columns that has a value."""
    parts: Row = {}
    for role, names in columns.items():
        for name in names:
            if value := row.get(name):
                parts[role] = _PARTS[role](value) if role in _PARTS else _first(value)
                break
    first, last = parts.get("pages", ""), parts.pop("last_page", "")
    if first and last and "-" not in first:
        parts["pages"] = f"{first}-{last}"
    url = parts.get("url", "")
    if doi := _DOI.search(parts.get("doi") or (url if "doi.org/" in url else "")):
        parts["doi"] = doi[0]
    return Citation(**parts) if parts else _NONE


def types_of(citation: Citation) -> tuple[str, str]:
    """The nearest type in RIS and in BibTeX."""
    kind = citation.kind.lower()
    matches = ((ris, bibtex) for words, ris, bibtex in _KINDS if any(word in kind for word in words))
    return next(matches, ("JOUR", "article") if citation.journal else ("GEN", "misc"))


def _first(value: Any) -> str:
    return unfloated(" ".join(as_text(value[0] if type(value) is list else value).split()))


def _year(value: Any) -> str:
    text = as_text(value)
    year = _YEAR.fullmatch(text) or _YEAR.search(_THOUSANDS.sub("", unicodedata.normalize("NFKC", text)))
    return year[0] if year else ""


def _url(value: Any) -> str:
    """Rayyan and RefWorks run further tags and links into it."""
    return _first(value).partition(" ")[0]


def _authors(value: Any) -> tuple[str, ...]:
    value = unpacked(value)
    people = _split(value) if isinstance(value, str) else map(_person, as_list(value))
    return tuple([name for person in people if (name := " ".join(person.split()))])


def _split(names: str) -> list[str]:
    for mark in (";", "\n", " and "):
        if mark in names:
            return names.split(mark)
    # "Ash K, Birch L" is two people and "Ash, K." is one.
    parts = names.split(",")
    return parts if all(" " in part.strip() for part in parts) and _has_initials(parts[0]) else [names]


def _has_initials(name: str) -> bool:
    return any(word.isupper() for word in name.split())


def _person(person: Any) -> str:
    """CSL JSON, as from Zotero or Crossref, gives a name in parts."""
    if not isinstance(person, dict):
        return as_text(person)
    parts = (as_text(person.get(part)) for part in ("family", "given", "literal", "name"))
    return ", ".join(filter(None, parts))


_PARTS: dict[str, Callable[[Any], Any]] = {"authors": _authors, "year": _year, "url": _url, "kind": as_text}

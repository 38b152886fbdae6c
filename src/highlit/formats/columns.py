"""Decide which column plays which role."""

from collections.abc import Container, Iterable, Sequence
from typing import Any

from highlit.errors import InputError
from highlit.formats import limits, names
from highlit.formats.names import normal
from highlit.formats.spans import are_spans
from highlit.formats.table import Names, Options, Row
from highlit.formats.values import is_blank, shown, unpacked

Roles = dict[str, list[str]]
_CHOOSE = "Choose with"
_OWN = ("id", "title", "text", "label", "highlights")


def find_roles(header: Sequence[str], sample: Sequence[Row], tags: Names | None, options: Options) -> Roles:
    """For each role its columns, best first: those that the user named, or those with the usual names."""
    limits.check(len(header), limits.MAX_COLUMNS, "columns")
    # Each one that turns up late in a file starts this search again.
    known = sum(normal(column) in names.KNOWN for column in header)
    limits.check(known, limits.MAX_USUAL_COLUMNS, "columns with usual names")
    named = {role: _named(header, name) for role, name in options.columns.items()}
    free = [column for column in header if not any(column in columns for columns in named.values())]
    if tags is not None:
        return {role: _tagged(free, tags.get(role, ())) for role in names.USUAL} | named
    roles = {role: matching(free, usual) for role, usual in names.USUAL.items()}
    if names.OWN_MARK in header:
        return roles | {role: [role] * (role in free) for role in _OWN} | named
    # doccano and Label Studio keep spans under "label".
    spans = [
        column for column in roles["label"] if any(are_spans(unpacked(row.get(column))) for row in sample)
    ]
    roles["highlights"] += spans
    roles["label"] = [column for column in roles["label"] if column not in spans][:1]
    roles["id"] = roles["id"][:1]
    roles |= named
    if not roles["text"] and "text" not in named:
        roles["text"] = _text(free, sample, bool(roles["title"]), _is_references(header))
    if not roles["title"] and "title" not in named and roles["text"] in (["body"], ["Body"]):
        roles["title"] = matching(free, names.LAST_RESORTS["title"])[:1]
    if "label" not in named and options.task != "screen":
        roles["label"] = _label(roles, header, sample, options.task == "classify")
    return roles


def may_have_roles(new: Iterable[str], tags: Names | None, options: Options) -> bool:
    wanted = {normal(name) for name in options.columns.values() if name}
    known = {normal(tag) for own in tags.values() for tag in own} if tags else names.KNOWN
    return _has(new, wanted) or _has(new, known)


def check_named(found: Roles, header: Iterable[str], options: Options, roles: Iterable[str]) -> None:
    for role in roles:
        if (name := options.columns.get(role)) and not found[role]:
            cause = f"there is no column {shown(name)} for the {role}."
            raise InputError(f"{cause} The columns are {_listed(header)}.")


def no_text(header: Iterable[str]) -> InputError:
    return InputError(
        f"no column holds a title, an abstract or a text. The columns are {_listed(header)}. {fix('text')}"
    )


def fix(role: str, name: str = "NAME") -> str:
    in_python = repr(name) if name else None
    return f"{_CHOOSE} --column {role}={name}, or in Python columns={{{role!r}: {in_python}}}."


def without_fix(error: InputError) -> str:
    """The cause alone, for a caller who cannot choose columns."""
    return str(error).partition(f" {_CHOOSE}")[0]


def is_prose(values: Iterable[Any]) -> bool:
    """Whether the values are sentences rather than names, codes, dates or links."""
    texts = [value[:500] for value in values if isinstance(value, str) and value.strip()]
    return bool(texts) and sum(map(_words, texts)) >= 3 * len(texts)


def _words(text: str) -> float:
    """Scripts without spaces have about two characters a word."""
    spaced = sum(any(map(str.isalpha, word)) for word in text.split())
    return max(spaced, sum(char >= "\u0e00" and char.isalpha() for char in text) / 2)


def _named(header: Sequence[str], name: str | None) -> list[str]:
    if not name:
        return []
    return [name] if name in header else matching(header, [normal(name)])[:1]


def _has(header: Iterable[str], usual: Container[str]) -> bool:
    return any(normal(column) in usual for column in header)


def _is_references(header: Sequence[str]) -> bool:
    return _has(header, names.SIGNS_OF_REFERENCES) or _has(header, names.DECISIONS)


def matching(header: Iterable[str], usual: Sequence[str]) -> list[str]:
    found = (column for column in header if normal(column) in usual)
    return sorted(found, key=lambda column: usual.index(normal(column)))


def _tagged(header: Sequence[str], tags: Sequence[str]) -> list[str]:
    """Tags keep their punctuation: %< and %> differ."""
    return [column for tag in tags for column in header if column.lower() == tag.lower()]


def _text(header: Sequence[str], sample: Sequence[Row], titled: bool, references: bool) -> list[str]:
    """The text column where none is called "text" or "abstract"."""

    def prose(columns: Iterable[str]) -> list[str]:
        return [column for column in columns if is_prose(row.get(column) for row in sample)]

    abstracts = prose(column for column in header if "abstract" in normal(column))
    usual = matching(header, (() if references and titled else names.PROSE) + names.LAST_RESORTS["text"])
    usual = [column for column in usual if _has_letters(column, sample)]
    if found := abstracts or prose(usual):
        return found[:1]
    others = [column for column in header if normal(column) not in names.KNOWN]
    if titled:
        return (usual or prose(column for column in others if normal(column).endswith("text")))[:1]
    only = [column for column in header if len(header) == 1 and _has_letters(column, sample)]
    found = prose(others) or usual[:1] or only
    if len(found) > 1:
        raise InputError(f"the text could be in any of {_listed(found)}. {fix('text')}")
    return found


def _label(roles: Roles, header: Sequence[str], sample: Sequence[Row], classifying: bool) -> list[str]:
    """The column with the usual name or, failing that, the one named like classes."""
    usual, taken = roles["label"], {column for own in roles.values() for column in own}
    free = [column for column in header if column not in taken]
    found = [column for column in matching(free, names.CLASSES) if _may_be_classes(column, sample)]
    if classifying and _has(usual, names.VERDICTS):
        # Beside classes, "include" is about something else. In a list of references either may be meant.
        found = [column for column in found if not all(is_blank(row.get(column)) for row in sample)]
        if not found or _has(header, names.SIGNS_OF_REFERENCES) or not _has(usual, names.DECISIONS):
            found += usual
    elif usual or _is_references(header):
        return usual
    if len(found) > 1 and classifying:
        raise InputError(f"the labels could be in any of {_listed(found)}. {fix('label')}")
    return found if len(found) == 1 else []


def _may_be_classes(column: str, sample: Sequence[Row]) -> bool:
    return not any(isinstance(value := row.get(column), float) and value % 1 > 0 for row in sample)


def _has_letters(column: str, sample: Sequence[Row]) -> bool:
    return any(isinstance(value := row.get(column), str) and any(map(str.isalpha, value)) for row in sample)


def _listed(header: Iterable[str], most: int = 12) -> str:
    columns = list(header)
    more = f" and {len(columns) - most} more" if len(columns) > most else ""
    return (", ".join(map(shown, columns[:most])) or "none") + more

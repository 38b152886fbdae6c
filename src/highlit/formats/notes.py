"""Carry what RIS and BibTeX have no field for in notes, which reference managers keep.

A note reads `highlit label: "relevant"`: a column of the JSON Lines export, and its value as JSON.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from highlit.formats.decisions import decision_in_notes, without_decisions
from highlit.formats.table import Row
from highlit.formats.values import as_list, as_text, is_blank, plain, to_json

_NOTE = re.compile(r"highlit (\w+): (?=\S)")
_TAG = "highlit: "
_BREAKS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff]")
_FRAGILE = re.compile(r"[\x7f-\x9f\u2028\u2029\ufeff]|(?<= ) |[^\S ]")
_KEYWORDS = ("KW", "keywords", "Keywords", "Author Keywords", "keywords/keyword", "DE", "OT", "MH", "%K")


def one_line(text: str) -> str:
    """A space for each line break or control character, so that offsets hold."""
    return _BREAKS.sub(" ", text)


def write_notes(columns: Row, fields: Mapping[str, Any], native: Row) -> Iterator[str]:
    """A note for each column that has a value, and one for the fields that are not `native` to the format.

    The label is always noted: null overrules an imported decision.
    """
    others = {name: value for name, value in fields.items() if name not in native and not is_blank(value)}
    noted: Row = columns | {"fields": others}
    for name, value in noted.items():
        if name == "highlights":  # white space does not survive in these formats
            value = [span for span in value if one_line(span["text"]).strip()]
            value = [span | {"text": one_line(span["text"])} for span in value]
        if not is_blank(value) or name == "label":
            text = _FRAGILE.sub(lambda found: f"\\u{ord(found[0]):04x}", to_json(value))
            yield f"highlit {name}: {text}"


def take_notes(fields: Row, columns: Iterable[str]) -> Row:
    """The id, label and highlights that notes carry. What else highlit noted becomes fields again."""
    noted: Row = {}
    for column in columns:
        text = "\n".join(map(as_text, as_list(fields.get(column))))
        own, rest = _read_notes(text)
        if own:
            fields[column] = rest
            noted |= own
        elif "label" not in noted and (decision := decision_in_notes(text)):
            noted["label"] = list(decision)
    if noted:
        carried = noted.pop("fields", None)
        fields |= {name: noted.pop(name) for name in list(noted) if name not in ("id", "label", "highlights")}
        fields |= carried if isinstance(carried, dict) else {}
    return noted


def _read_notes(notes: str) -> tuple[Row, str]:
    """The columns that highlit's notes hold, and the rest of the notes."""
    columns, rest, position = {}, [], 0
    while found := _NOTE.search(notes, position):
        try:
            value, end = json.JSONDecoder().raw_decode(notes, found.end())
        except (ValueError, RecursionError):
            break  # a person's note that only looks like ours
        columns[found[1]] = plain(value)
        rest.append(notes[position : found.start()])
        position = end
    return columns, "".join([*rest, notes[position:]]).strip()


def other_notes(value: Any) -> list[str]:
    """Imported notes, line by line, with the decisions in them marked as past."""
    return [without_decisions(line) for note in as_list(value) for line in as_text(note).splitlines()]


def keywords(fields: Any, labels: tuple[str, ...] | None) -> list[str]:
    """The record's keywords, and one for each of its labels, which Zotero shows as a tag."""
    found = next((fields[name] for name in _KEYWORDS if fields.get(name)), None)
    words = (word.strip() for item in as_list(found) for word in re.split("[;\n]", as_text(item)))
    kept = [word for word in words if word and not word.startswith(_TAG)]
    return kept + [_TAG + label for label in labels or ()]

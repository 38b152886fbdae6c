"""Labels as people type them, and the decisions that other tools leave in notes."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Set
from typing import Any

from highlit.errors import InputError
from highlit.formats.values import as_text, shown, unpacked
from highlit.records import IRRELEVANT, RELEVANT

Labels = tuple[str, ...] | None

_MISSING = ("", "nan", "NaN", "NA", "N/A", "#N/A", "<NA>", "NULL", "null", "\\N")
_SPELLINGS = {
    RELEVANT: "relevant, 1, yes, y, true, t, include, included, incl, in, i, accept, accepted, keep, "
    "eligible, ja, oui, sí, si, sim, wahr, vrai, waar, verdadero, ✓, ✔",
    IRRELEVANT: "irrelevant, not relevant, 0, no, n, false, f, exclude, excluded, excl, out, e, reject, "
    "rejected, ineligible, not eligible, not included, nein, non, nee, não, falsch, faux, onwaar, falso",
    None: ", -1, -, ?, maybe, m, unsure, unclear, uncertain, undecided, unlabelled, unlabeled, unseen, "
    "not seen, pending, conflict, skip, skipped, none, null, nan, na, n/a, #n/a, <na>, \\n",
}
_DECISIONS = {word: label for label, words in _SPELLINGS.items() for word in words.split(", ")}
_WHOLE = re.compile(r"(-?\d+)(?:\.0+|,0|(?:\.0+)?[eE]\+00)")
_ASREVIEW = re.compile(r"ASReview_(relevant|irrelevant)\b")
_RAYYAN = re.compile(r"RAYYAN-INCLUSION: *\{([^{}]*)\}")
_RAYYAN_VOTE = re.compile(r"=> *\"*(\w+)")
_COVIDENCE = re.compile(r"review_\d+_(included|select|excluded|irrelevant)_(?:csv|ris)_")


def screening_label(value: Any) -> str | None:
    """RELEVANT, IRRELEVANT or None (undecided) for a decision however it was typed."""
    word = as_text(value)
    if word not in _DECISIONS:
        word = _name(_folded(word).replace("_", " "))
    if word not in _DECISIONS:
        raise InputError(
            f"{shown(value)} is not a screening decision. Use relevant or irrelevant, 1 or 0, yes or no, "
            "include or exclude, or leave it blank."
        )
    return _DECISIONS[word]


def screened(labels: Labels) -> Labels:
    """The one decision that the labels spell. Votes that differ are no decision."""
    votes = set(map(screening_label, labels or ()))
    decision = votes.pop() if len(votes) == 1 else None
    return (decision,) if decision else None


def labels_in(value: Any) -> Labels:
    """The labels in plain data: one name, a list of them, or a mapping that ticks them."""
    if isinstance(value, dict):
        value = value.get("choices", [name for name, ticked in value.items() if ticked == 1])
    if isinstance(value, list):
        return tuple(dict.fromkeys(name for item in value if (name := as_text(item).strip())))
    return (name,) if (name := as_text(value).strip()) else None


def labels_in_cell(cell: Any, separators: str) -> Labels:
    """The labels in a spreadsheet cell, where several are a list written out or are separated by a mark."""
    cell = unpacked(cell)
    if not isinstance(cell, str):
        return labels_in(cell)
    if (name := _name(cell)) in _MISSING:
        return None
    if set(separators).isdisjoint(name):
        return (name,)
    return labels_in(re.split(f"[{re.escape(separators)}]", name)) or None


def separators_of(cells: list[Any], plural: bool) -> str:
    """A comma may be part of a class's name: it separates only where its parts also stand alone."""
    names = {cell.strip() for cell in cells if isinstance(cell, str) and cell.strip()}

    def separates(mark: str) -> bool:
        parts = ([part.strip() for part in name.split(mark)] for name in names if mark in name)
        return any(all(several) and not names.isdisjoint(several) for several in parts)

    return ";|" + "," * (plural or separates(",")) + "#" * separates("#")


class Spellings:
    """People type one class as "Bad", "bad" and "bad.". Each gets one spelling.

    That is the project's, or else the sample's commonest. Classes that the project tells apart stay apart.
    """

    def __init__(self, sample: Iterable[Labels], classes: Set[str]) -> None:
        self.counts = Counter(label for labels in sample for label in labels or ())
        best_last = sorted(self.counts, key=lambda label: (self.counts[label], label == _folded(label)))
        self._usual = {_likeness(label): label for label in (*best_last, *classes)}
        self._apart = {key for key, count in Counter(map(_likeness, classes)).items() if count > 1}

    def usual(self, label: str) -> str:
        return label if (key := _likeness(label)) in self._apart else self._usual.setdefault(key, label)


def decision_in_notes(notes: str) -> Labels:
    """What ASReview or Rayyan noted. A maybe or a disagreement is no decision."""
    votes = _ASREVIEW.findall(notes) or _RAYYAN_VOTE.findall(" ".join(_RAYYAN.findall(notes)))
    return screened(tuple(one if one.lower() in _DECISIONS else "maybe" for one in votes)) if votes else None


def without_decisions(notes: str) -> str:
    """Notes that other tools will not take for a current decision."""
    return _RAYYAN.sub(r"Imported from Rayyan: \1", _ASREVIEW.sub(r"Imported from ASReview: \1", notes))


def decision_in_file_name(name: str) -> Labels:
    """Covidence exports one file for each stage, and only the file's name says which."""
    found = _COVIDENCE.search(name)
    return screened(("included" if found[1] == "select" else found[1],)) if found else None


def _folded(label: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", label).casefold().removesuffix(".").split())


def _likeness(label: str) -> str:
    """In a code of one letter, case may be all that tells two classes apart."""
    return folded if len(folded := _folded(label)) > 1 else label.removesuffix(".")


def _name(value: Any) -> str:
    name = as_text(value).strip()
    return whole[1] if (whole := _WHOLE.fullmatch(name)) else name

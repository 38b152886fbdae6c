"""A result as one row: the columns of every export."""

import json
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

from highlit.formats import names
from highlit.formats.decisions import Labels, labels_in_cell
from highlit.formats.spans import implied_label
from highlit.formats.table import InputRow, Row
from highlit.formats.values import as_text, plain, to_json
from highlit.records import RELEVANT, Highlight, Record, Result

_ALWAYS = ("id", "title", "text", "label", "highlights", names.OWN_MARK, "prediction", "probabilities")
_PREDICTED = ("prediction", "prediction_score", "probabilities", "evidence")
_ORDER = (
    *("id", "title", "text", "label", "reviewers", "reason", "reviewer_note", "highlights", names.OWN_MARK),
    *_PREDICTED,
    *names.CITATION_ROLES,
)


def as_row(result: Result, multilabel: bool = False) -> Row:
    """The object that JSON Lines holds for a result."""
    if not isinstance(result.record, InputRow):
        return as_export(result, multilabel)
    return _renamed(result.record.row, _PREDICTED.__contains__) | _predicted(result, multilabel)


def as_export(result: Result, multilabel: bool) -> Row:
    """The result under highlit's own names, whatever file it came from."""
    record = result.record
    row = {"id": record.id, "title": record.title, "text": record.text} | findings(result, multilabel)
    citation = record.citation
    for role in names.CITATION_ROLES:
        if (value := getattr(citation, role)) and role not in record.fields:
            row[role] = list(value) if role == "authors" else value
    # An imported column of decisions would pass for the current ones.
    return row | _renamed(record.fields, lambda name: name in row or names.normal(name) in names.DECISIONS)


def findings(result: Result, multilabel: bool) -> Row:
    """What people decided and, under other names, what the model predicts."""
    record = result.record
    row: Row = {"label": _labels(record.labels, multilabel)}
    about = {"reviewers": list(result.reviewers), "reason": result.reason, "reviewer_note": result.note}
    row |= {name: value for name, value in about.items() if value}
    row["highlights"] = [_highlight(highlight, record) for highlight in record.highlights]
    row[names.OWN_MARK] = list(result.merged_ids)
    return row | _predicted(result, multilabel)


def _predicted(result: Result, multilabel: bool) -> Row:
    row: Row = {"prediction": _labels(result.prediction, multilabel)}
    row["probabilities"] = None if result.probabilities is None else plain(result.probabilities)
    if result.evidence is not None:
        row["evidence"] = [plain(asdict(evidence)) for evidence in result.evidence]
    return row


def _renamed(fields: Mapping[str, Any], is_taken: Callable[[str], bool]) -> Row:
    row: Row = {}
    for name, value in fields.items():
        free = name
        while is_taken(free) or free in row or (free != name and free in fields):
            free = f"imported_{free}"
        row[free] = value
    return row


def as_cells(result: Result, multilabel: bool) -> Row:
    """The row for a spreadsheet: text and numbers only, with one score to sort by."""
    row = as_row(result, multilabel)
    decided = {} if isinstance(result.record, InputRow) else {"label": result.record.labels}
    for name, labels in (decided | {"prediction": result.prediction}).items():
        row[name] = _labels_cell(labels if multilabel else labels or None)
    if (found := score(result)) is not None:
        row.setdefault("prediction_score", found)
    return {name: as_text(value) if isinstance(value, list | dict) else value for name, value in row.items()}


def score(result: Result) -> float | None:
    """In screening the probability of being relevant; otherwise that of the likeliest class."""
    if not result.probabilities:
        return None
    return float(result.probabilities.get(RELEVANT, max(result.probabilities.values())))


@contextmanager
def spooled(rows: Iterable[Row]) -> Iterator[tuple[list[str], Iterator[Row]]]:
    """Every column, and the rows again. The last row can add a column, so they wait on disk."""
    seen: dict[str, None] = {}
    with tempfile.TemporaryFile("w+", encoding="ascii") as spool:
        for row in rows:
            if not row.keys() <= seen.keys():
                seen.update(dict.fromkeys(row))
            spool.write(json.dumps(row) + "\n")
        spool.seek(0)
        yield _ordered(list(seen or _ALWAYS)), map(json.loads, spool)


def _ordered(header: list[str]) -> list[str]:
    """An export starts with highlit's columns. Other tables keep their order, and end with the model's."""
    if names.OWN_MARK in header:
        return [name for name in _ORDER if name in header] + [name for name in header if name not in _ORDER]
    return sorted(header, key=lambda name: _PREDICTED.index(name) if name in _PREDICTED else -1)


def _labels(labels: Labels, multilabel: bool) -> str | list[str] | None:
    if labels is None:
        return None
    return list(labels) if multilabel or len(labels) > 1 else next(iter(labels), None)


def _labels_cell(labels: Labels) -> str:
    """Names separated by semicolons, or a JSON list where that would be read back as something else."""
    cell = "; ".join(labels or ())
    return cell if labels_in_cell(cell, ";") == labels else to_json(labels)


def _highlight(highlight: Highlight, record: Record) -> Row:
    start, end, field = highlight.start, highlight.end, highlight.field
    span: Row = {"field": field, "start": start, "end": end, "text": getattr(record, field)[start:end]}
    span["label"] = highlight.label or implied_label(record)
    if highlight.accepted:
        span["accepted"] = True
    if highlight.weight != 1:
        span["weight"] = highlight.weight
    return span

"""Lines of the decision log, to and from the file. In memory a class goes by its name, on disk by its key."""

import json
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from highlit.project.answers import Labels
from highlit.project.rules.line import Line
from highlit.project.stored.database import Database
from highlit.records import Highlight

Renaming = Mapping[str, str]
_APPEND = f"INSERT INTO log VALUES (NULL{', ?' * (len(Line._fields) - 1)})"


def read(db: Database, names: Renaming, condition: str, *values: Any) -> list[Line]:
    return [_unpack(stored, names) for stored in db.all(f"SELECT * FROM log WHERE {condition}", *values)]


def append(db: Database, keys: Renaming, lines: Iterable[Line]) -> None:
    db.run_many(_APPEND, (_pack(line, keys) for line in lines))


def add(db: Database, keys: Renaming, line: Line) -> Line:
    """Append one line, and give it back with its number."""
    return line._replace(seq=db.insert(_APPEND, *_pack(line, keys)))


def pack_labels(labels: Labels | None, keys: Renaming) -> str | None:
    return None if labels is None else json.dumps([keys.get(name, name) for name in labels])


def unpack_labels(stored: str | None, names: Renaming) -> Labels | None:
    return None if stored is None else tuple([names.get(key, key) for key in _parsed(stored)])


@lru_cache(maxsize=1024)
def _parsed(labels: str) -> Labels:
    return tuple(json.loads(labels))


def _pack(line: Line, keys: Renaming) -> tuple[Any, ...]:
    spans = [_pack_span(one, keys) for one in line.highlights]
    what = pack_labels(line.labels, keys), json.dumps(spans) if spans else None, line.note, line.reason
    how = line.drawn, pack_labels(line.predicted, keys), line.trained_on
    return *line[1:7], *what, *how, json.dumps(line.replaces) if line.replaces else None


def _pack_span(one: Highlight, keys: Renaming) -> tuple[Any, ...]:
    key = keys.get(one.label or "", one.label)
    return one.start, one.end, one.field, key, bool(one.accepted), float(one.weight)


def _unpack(stored: tuple[Any, ...], names: Renaming) -> Line:
    labels, spans, note, reason, drawn, predicted, trained_on, replaces = stored[7:]
    highlights = [
        Highlight(start, end, field, names.get(key, key), accepted, weight)
        for start, end, field, key, accepted, weight in (json.loads(spans) if spans else ())
    ]
    what = unpack_labels(labels, names), tuple(highlights), note, reason
    how = drawn, unpack_labels(predicted, names), trained_on
    return Line._make((*stored[:7], *what, *how, tuple(json.loads(replaces)) if replaces else ()))

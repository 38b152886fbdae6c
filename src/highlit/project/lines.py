"""Lines of the decision log, to and from the file. In memory a class goes by its name, on disk by its key."""

import json
import secrets
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from highlit.project.answers import Action, Drawn, Labels, Stage
from highlit.project.database import Database
from highlit.records import Highlight

Renaming = Mapping[str, str]


class Line(NamedTuple):
    """`replaces` holds the uids of the lines that this one overrules or, for an undo, takes back.

    For a record drawn at random, `predicted` is what the model said then, `trained_on` so many decisions.
    """

    seq: int
    uid: str
    row: int
    stage: Stage
    action: Action
    reviewer: str
    time: str
    labels: Labels | None = None
    highlights: tuple[Highlight, ...] = ()
    note: str = ""
    reason: str = ""
    drawn: Drawn = "chosen"
    predicted: Labels | None = None
    trained_on: int | None = None
    replaces: tuple[str, ...] = ()

    @property
    def imported(self) -> bool:
        return self.drawn == "imported"

    @property
    def answer(self) -> frozenset[str] | None:
        """What two votes must share to agree. A maybe answers None."""
        return None if self.labels is None else frozenset(self.labels)


def new_uid() -> str:
    return secrets.token_hex(12)


def read(db: Database, names: Renaming, condition: str, *values: Any) -> list[Line]:
    return [_unpack(stored, names) for stored in db.all(f"SELECT * FROM log WHERE {condition}", *values)]


def append(db: Database, keys: Renaming, lines: Iterable[Line]) -> None:
    db.run_many(f"INSERT INTO log VALUES (NULL{', ?' * 14})", (_pack(line, keys) for line in lines))


def pack_labels(labels: Labels | None, keys: Renaming) -> str | None:
    return None if labels is None else json.dumps([keys.get(name, name) for name in labels])


def unpack_labels(stored: str | None, names: Renaming) -> Labels | None:
    return None if stored is None else tuple([names.get(key, key) for key in _parsed(stored)])


@lru_cache(maxsize=1024)
def _parsed(labels: str) -> Labels:
    return tuple(json.loads(labels))


def _pack(line: Line, keys: Renaming) -> tuple[Any, ...]:
    spans = [
        (
            one.start,
            one.end,
            one.field,
            keys.get(one.label or "", one.label),
            bool(one.accepted),
            float(one.weight),
        )
        for one in line.highlights
    ]
    return (
        *line[1:7],
        pack_labels(line.labels, keys),
        json.dumps(spans) if spans else None,
        line.note,
        line.reason,
        line.drawn,
        pack_labels(line.predicted, keys),
        line.trained_on,
        json.dumps(line.replaces) if line.replaces else None,
    )


def _unpack(stored: tuple[Any, ...], names: Renaming) -> Line:
    labels, spans, note, reason, drawn, predicted, trained_on, replaces = stored[7:]
    highlights = [
        Highlight(start, end, field, names.get(key, key), accepted, weight)
        for start, end, field, key, accepted, weight in (json.loads(spans) if spans else ())
    ]
    return Line._make(
        (
            *stored[:7],
            unpack_labels(labels, names),
            tuple(highlights),
            note,
            reason,
            drawn,
            unpack_labels(predicted, names),
            trained_on,
            tuple(json.loads(replaces)) if replaces else (),
        )
    )

"""A fully labelled file: the truth that a replay reveals one document at a time."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from highlit.errors import InputError
from highlit.formats import read
from highlit.learn.protocol import Rows
from highlit.records import SCREENING_CLASSES, Record, Task
from highlit.text.corpus import Corpus
from highlit.text.spans import locate


class Pile:
    """Without a `task`, it is screening if the labels are "relevant" and "irrelevant"."""

    def __init__(self, records: Iterable[Record], task: Task | None = None) -> None:
        self.records = [_with_rationales(record, number) for number, record in enumerate(records, 1)]
        self.records = list(read(self.records, task=task))
        _check_labelled(self.records)
        self.labels = [record.labels or () for record in self.records]
        self.sizes = Counter(label for own in self.labels for label in own)
        self.classes = tuple(sorted(self.sizes))
        if len(self.classes) < 2:
            found = f"only {self.classes[0]!r}" if self.classes else "none"
            raise InputError(f"A simulation needs at least two classes, and the records have {found}.")
        self.multilabel = any(len(own) != 1 for own in self.labels)
        screening = self.classes == SCREENING_CLASSES and not self.multilabel
        self.task: Task = task or ("screen" if screening else "classify")
        self._corpora: dict[str, tuple[object, Corpus]] = {}

    def __len__(self) -> int:
        return len(self.records)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_corpora": {}}

    @property
    def has_highlights(self) -> bool:
        return any(record.highlights for record in self.records)

    def corpus(self, role: str, rows: Rows, encoder: str) -> Corpus:
        """The rows' texts and nothing else. Successive runs with the same rows share their features."""
        key = rows.tobytes(), encoder
        if role not in self._corpora or self._corpora[role][0] != key:
            records = (self.records[row] for row in rows)
            texts = [Record(title=record.title, text=record.text) for record in records]
            self._corpora[role] = key, Corpus(texts, setting=encoder, profiled=self.task == "screen")
        return self._corpora[role][1]


def _check_labelled(records: list[Record]) -> None:
    if lacking := [number for number, record in enumerate(records, 1) if record.labels is None]:
        count = f"{len(lacking):,} of {len(records):,} have none"
        fix = f"The first is record {lacking[0]:,}."
        if len(lacking) == len(records):
            fix = "Name their column with --column label=NAME, or in Python columns={'label': 'NAME'}."
        raise InputError(f"A simulation needs a label on every record, and {count}. {fix}")


def _with_rationales(record: Record, number: int) -> Record:
    if not isinstance(record, Record):
        raise InputError("A simulation takes records, such as those of highlit.read(file).")
    spans = record.highlights or record.fields.get("rationales") or None
    try:
        if isinstance(spans, str) and spans.startswith("["):
            spans = json.loads(spans)
        return replace(record, highlights=locate(record, spans))
    except (ValueError, RecursionError) as error:
        raise InputError(f"Record {record.id or number} has unusable highlights: {error}") from None

"""A model in the form in which it travels to workers: the bytes of its file."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Self

import highlit
from highlit.batch.inputs import batches
from highlit.records import Record, Result

_ONE_AT_A_TIME = Lock()  # a worker's threads share one model


@dataclass(frozen=True)
class Predictor:
    saved: bytes = field(repr=False)
    multilabel: bool
    explain: bool

    @classmethod
    def of(cls, model: "highlit.Classifier", explain: bool) -> Self:
        with TemporaryDirectory() as folder:
            model.save(path := Path(folder, "model"))
            return cls(path.read_bytes(), model.multilabel_, explain)

    def __call__(self, records: Sequence[Record]) -> list[Result]:
        with _ONE_AT_A_TIME:
            model = _load(self.saved)
            probabilities = model.predict_proba(records)
            evidence = map(tuple, model.explain(records)) if self.explain else [None] * len(records)
        classes = list(map(str, model.classes_))
        rows = zip(
            records, model.predict_labels(probabilities), probabilities.tolist(), evidence, strict=True
        )
        return [
            Result(
                record, prediction=labels, probabilities=dict(zip(classes, row, strict=True)), evidence=spans
            )
            for record, labels, row, spans in rows
        ]

    def stream(self, records: Iterable[Record]) -> Iterator[Result]:
        for batch in batches(records):
            yield from self(batch)


@lru_cache(maxsize=1)
def _load(saved: bytes) -> "highlit.Classifier":
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, "model")
        path.write_bytes(saved)
        return highlit.Classifier.load(path)

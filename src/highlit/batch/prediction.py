"""Predict for input of any size, a batch at a time."""

import os
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from hashlib import sha256
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from highlit import formats
from highlit.batch import inputs
from highlit.batch.cluster import workers
from highlit.batch.folder import Folder
from highlit.batch.inputs import Location
from highlit.batch.predictor import Predictor
from highlit.errors import InputError
from highlit.records import Progress, Record, Result
from highlit.text.corpus import Mapper

if TYPE_CHECKING:
    from highlit.classifier import Classifier

PART_FORMATS = ("parquet", "jsonl")
Part = tuple[str, Iterable[Record]]


def predict(
    model: "Classifier",
    source: Location,
    target: Location,
    *,
    explain: bool = False,
    reading: Mapping[str, Any] | None = None,
    format: str | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> int:
    """Write each row of `source` with the model's prediction, and return how many this call wrote.

    `source` is a file, or a folder, pattern or URL of partitions. A `target` that is a folder or a URL, or
    ends in a slash, gets partitions, and an interrupted job then resumes where it stopped.
    `reading` holds arguments for `highlit.read`.
    """
    pieces, predictor = inputs.Input(source, reading or {}, keep_rows=True), Predictor.of(model, explain)
    pieces.keep_apart_from(target)
    with workers(scheduler) as mapper:
        if _names_a_folder(os.fspath(target)):
            return _to_folder(predictor, pieces, target, format or PART_FORMATS[0], mapper, progress)
        results = chain.from_iterable(mapper(predictor, inputs.batches(pieces.records())))
        return formats.write(
            _reported(results, progress), target, format=format, multilabel=model.multilabel_
        )


def _names_a_folder(target: str) -> bool:
    return target.endswith(("/", os.sep)) or "://" in target or Path(target).is_dir()


def _to_folder(
    predictor: Predictor,
    pieces: inputs.Input,
    target: Location,
    format: str,
    mapper: Mapper,
    progress: Progress | None,
) -> int:
    if format not in PART_FORMATS:
        raise InputError(f"Partitions are written as {' or '.join(PART_FORMATS)}, not as {format!r}.")
    job = {
        "model": sha256(predictor.saved).hexdigest(),
        "input": pieces.digest(),
        "choice of --explain": predictor.explain,
        "format": format,
    }
    folder = Folder.claim(target, job)
    present, written = folder.names(), 0
    parts = ((f"part-{number:07}.{format}", piece) for number, piece in enumerate(pieces.parts()))
    for count in mapper(partial(_write_part, predictor, folder), (p for p in parts if p[0] not in present)):
        written += count
        if progress:
            progress(written, 0)
    folder.finish()
    return written


def _write_part(predictor: Predictor, folder: Folder, part: Part) -> int:
    name, records = part
    results = predictor.stream(records)
    if (first := next(results, None)) is None:
        return 0  # an empty part would not have the others' columns
    with folder.adding(name) as path:
        return formats.write(chain([first], results), path, multilabel=predictor.multilabel)


def _reported(results: Iterable[Result], progress: Progress | None) -> Iterator[Result]:
    for count, result in enumerate(results, 1):
        if progress and count % 100 == 0:
            progress(count, 0)
        yield result

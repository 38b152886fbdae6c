"""The formats that highlit writes."""

import gzip
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, cast

from highlit.disk import is_database, replacing
from highlit.errors import InputError, one_of, pick
from highlit.formats import bibtex, delimited, doccano, json_files, label_studio, parquet, ris, spreadsheets
from highlit.records import Result


@dataclass(frozen=True)
class Writer:
    title: str
    suffixes: tuple[str, ...]
    write: Callable[[Iterable[Result], IO[bytes], bool], None]


# Where two share a suffix, it means the first.
WRITERS = {
    "csv": Writer("CSV", (".csv",), delimited.write),
    "tsv": Writer("TSV", (".tsv",), partial(delimited.write, delimiter="\t")),
    "xlsx": Writer("Excel", (".xlsx",), spreadsheets.write),
    "ris": Writer("RIS, for EndNote and Zotero", (".ris",), ris.write),
    "bibtex": Writer("BibTeX", (".bib",), bibtex.write),
    "jsonl": Writer("JSON Lines", (".jsonl", ".ndjson"), json_files.write_lines),
    "json": Writer("JSON", (".json",), json_files.write),
    "parquet": Writer("Parquet", (".parquet",), parquet.write),
    "doccano": Writer("doccano", (".jsonl",), partial(json_files.write_lines, row=doccano.example)),
    "label-studio": Writer("Label Studio", (".json",), partial(json_files.write, row=label_studio.task)),
}


def write(
    results: Iterable[Result],
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
    multilabel: bool = False,
) -> int:
    """Write the results, one at a time, and return how many. A name that ends in .gz is compressed."""
    format, path = check_target(path, format), Path(path).expanduser()
    try:
        with replacing(path) as stream:
            if path.suffix.lower() != ".gz":
                return dump(results, stream, format, multilabel)
            with gzip.GzipFile(path.name, "wb", 6, stream, mtime=0) as packed:
                return dump(results, cast(IO[bytes], packed), format, multilabel)
    except OSError as error:
        raise InputError(f"Cannot write {str(path)!r}: {error.strerror or error}.") from error


def dump(results: Iterable[Result], stream: IO[bytes], format: str, multilabel: bool = False) -> int:
    """Write the results into an open stream, and return how many."""
    count = 0

    def counted() -> Iterator[Result]:
        nonlocal count
        for result in results:
            count += 1
            yield result

    pick(WRITERS, format, "format").write(counted(), stream, multilabel)
    return count


def check_target(path: str | os.PathLike[str], format: str | None = None) -> str:
    """The format that `write` would use. Call it before long work, to refuse a bad name early."""
    path = Path(path).expanduser()
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {str(path)!r}: there is no folder {str(path.parent)!r}.")
    if path.exists() and not path.is_file():
        raise InputError(f"Cannot write {str(path)!r}: it is a folder or a device. Name a file.")
    if is_database(path):
        raise InputError(f"Cannot write {str(path)!r}: it is a project, which that would destroy.")
    if format is not None:
        return one_of(WRITERS, format, "format")
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    for name, writer in WRITERS.items():
        if suffix in writer.suffixes:
            return name
    endings = ", ".join(dict.fromkeys(writer.suffixes[0] for writer in WRITERS.values()))
    raise InputError(f"Cannot tell the format of {path.name!r}. End its name with one of {endings}.")

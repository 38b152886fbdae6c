"""Records from one file, or from many that lie anywhere that fsspec reaches."""

import glob
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from itertools import chain
from pathlib import Path, PurePath, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any

from fsspec.core import url_to_fs
from fsspec.implementations.local import LocalFileSystem

from highlit import formats
from highlit.errors import InputError
from highlit.records import Record

PARTITION_ENDINGS = (".parquet", ".jsonl", ".jsonl.gz")
Location = str | os.PathLike[str]
BATCH_RECORDS, BATCH_CHARACTERS = 2000, 2_000_000


@dataclass(frozen=True)
class Partition:
    """A file that is fetched only where it is read."""

    url: str
    reading: Mapping[str, Any]
    keep_rows: bool

    def __iter__(self) -> Iterator[Record]:
        system, path = locate(self.url)
        with TemporaryDirectory() as folder:
            copy = Path(folder, PurePosixPath(path).name)
            system.get_file(path, str(copy))
            with suppress(formats.NoRecords):  # Spark and Dask write empty partitions
                yield from _read(copy, self.reading, self.keep_rows)


class Input:
    """A file or folder on this machine, in any format; or a folder, pattern or URL of partitions."""

    def __init__(self, source: Location, reading: Mapping[str, Any], keep_rows: bool = False) -> None:
        self._source, self._reading = source, reading
        urls = [] if Path(source).is_file() else _partition_urls(source)
        self._partitions = [Partition(url, reading, keep_rows) for url in urls]
        self._whole = None if urls else _read(source, reading, keep_rows)

    def records(self) -> Iterable[Record]:
        return chain.from_iterable(self._partitions) if self._whole is None else self._whole

    def parts(self) -> Iterable[Iterable[Record]]:
        """Pieces to hand out. Workers fetch partitions themselves; anything else is read here and cut up."""
        return self._partitions or batches(self.records())

    def keep_apart_from(self, target: Location) -> None:
        """Refuse output that would overwrite the input, or be read as input by the next run."""
        own = {_canonical(one) for one in (self._source, *(partition.url for partition in self._partitions))}
        if own & {_canonical(target), *_canonical(target).parents}:
            raise InputError(f"{target} is the input, or lies inside it. Write somewhere else.")

    def digest(self) -> str:
        """Changes when a file does, or the way it is read."""
        digest = sha256(json.dumps(self._reading, sort_keys=True).encode())
        system, path = locate(self._source)
        for url in [partition.url for partition in self._partitions] or system.find(path):
            digest.update(f"{url!a} {system.ukey(url)}".encode())
        return digest.hexdigest()


def locate(url: Location) -> tuple[Any, str]:
    """The file system of a path or URL, and the path within it."""
    try:
        system, path = url_to_fs(os.fspath(url))
    except (ImportError, ValueError) as error:  # fsspec's message names the package to install
        raise InputError(f"Cannot reach {url}: {error}") from error
    return system, path


def batches(records: Iterable[Record]) -> Iterator[list[Record]]:
    """Where a batch ends depends on the records alone, so that every run cuts them alike."""
    batch: list[Record] = []
    characters = 0
    for record in records:
        batch.append(record)
        characters += len(record.title) + len(record.text)
        if len(batch) == BATCH_RECORDS or characters >= BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def _read(source: Location, reading: Mapping[str, Any], keep_rows: bool) -> formats.Source:
    records = formats.read(source, **reading)
    return records.keeping_rows() if keep_rows else records


def _canonical(place: Location) -> PurePath:
    system, path = locate(place)
    return (
        Path(path).resolve()
        if isinstance(system, LocalFileSystem)
        else PurePosixPath(system.unstrip_protocol(path))
    )


def _partition_urls(source: Location) -> list[str]:
    system, path = locate(source)
    if system.isdir(path):
        paths = [one for one in system.find(path) if _is_partition(PurePosixPath(one).relative_to(path))]
    else:
        paths = [one for one in (system.glob(path) if glob.has_magic(path) else [path]) if system.isfile(one)]
    if not paths and not Path(source).is_dir():
        raise InputError(f"There is no file at {source}.")
    return [system.unstrip_protocol(one) for one in sorted(paths)]


def _is_partition(path: PurePosixPath) -> bool:
    hidden = any(part.startswith((".", "_")) for part in path.parts)  # as in Spark's and Hive's tables
    return path.name.lower().endswith(PARTITION_ENDINGS) and not hidden

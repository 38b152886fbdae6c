"""Anything that holds records, as one stream of them."""

import os
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby
from pathlib import Path, PurePosixPath
from typing import Any

from highlit.errors import InputError, pick
from highlit.formats import archives, memory, names, readers
from highlit.formats.decisions import screened
from highlit.formats.files import File
from highlit.formats.rows import Layout
from highlit.formats.table import NoRecords, Options, PlacedError
from highlit.formats.values import as_text, shown
from highlit.records import Record, Task

# What the standard library raises on a damaged archive or on bytes that are not in their encoding.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeError, OverflowError)


def read(
    source: "str | os.PathLike[str] | Iterable[Any]",
    *,
    columns: Mapping[str, str | None] | None = None,
    format: str | None = None,
    encoding: str | None = None,
    task: Task | None = None,
) -> "Source":
    """The records in a file, a folder, a DataFrame, or an iterable of dicts, strings or records.

    The format, the encoding and the columns are found from the content. `columns` overrides that by role,
    as in `{"text": "Answer", "label": None}`. With `task="screen"`, labels must be screening decisions.
    """
    options = Options(dict(columns or {}), format, encoding, task)
    _check(options)
    if isinstance(source, Source):
        given = {name: value for name, value in vars(options).items() if value}
        return Source(source.origin, replace(source.options, **given)) if given else source
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises on a name that is too long)
            raise InputError(f"There is no such file or folder: {as_text(str(path))!r}.")
        return Source(path, options)
    return Source(source if memory.is_frame(source) else memory.items_of(source), options)


def read_text(path: Path) -> str:
    """A plain text file in any encoding, such as a review's criteria."""
    with _naming(as_text(str(path))):
        file = archives.on_disk(path, Options(), None)
        if readers.binary_format(file) or readers.other_kind(file):
            raise InputError("this is not plain text. Save it as a text file.")
        return "\n".join(file.text().splitlines())


@dataclass
class _Found:
    """What one reading has come across so far."""

    format: str = ""
    layout: Layout | None = None
    skipped: list[str] = field(default_factory=list)


@dataclass(frozen=True, eq=False, repr=False)
class Source:
    """Records that are read afresh, one at a time, whenever they are iterated over."""

    origin: Any
    options: Options

    def __iter__(self) -> Iterator[Record]:
        return self._records(_Found(skipped=self.skipped))

    def __repr__(self) -> str:
        return f"<records of {self.name}>"

    def for_task(self, task: Task) -> "Source":
        return self if task == self.options.task else Source(self.origin, replace(self.options, task=task))

    def keeping_rows(self) -> "Source":
        """The same records. Those of a table are then written as their own row, plus the prediction."""
        return Source(self.origin, replace(self.options, keep_rows=True))

    @property
    def name(self) -> str:
        if isinstance(self.origin, Path):
            return " ".join(as_text(self.origin.absolute().name).splitlines())
        return "DataFrame" if memory.is_frame(self.origin) else "records"

    @property
    def format(self) -> str:
        """A key of READERS, "dataframe" or "records". Of a folder or an archive, its first file's."""
        return self._start.format

    @property
    def columns(self) -> dict[str, str]:
        """The column that fills each role."""
        return self._start.layout.used if self._start.layout else {}

    @property
    def header(self) -> list[str]:
        """The columns to choose from, also when reading fails for want of a choice."""
        found = _Found()
        with suppress(InputError):
            next(self._records(found), None)
        return list(found.layout.header) if found.layout else []

    @cached_property
    def skipped(self) -> list[str]:
        """The files, sheets and rows that the last reading passed over, as holding no records."""
        return []

    @cached_property
    def _start(self) -> _Found:
        found = _Found()
        next(self._records(found), None)
        return found

    def _records(self, found: _Found) -> Iterator[Record]:
        found.skipped.clear()
        return self._from_files(found) if isinstance(self.origin, Path) else self._from_memory(found)

    def _from_memory(self, found: _Found) -> Iterator[Record]:
        with _naming(self.name):
            if memory.is_frame(self.origin):
                found.format, found.layout = (
                    "dataframe",
                    Layout(memory.frame_table(self.origin), self.options),
                )
                yield from found.layout
                return
            found.format = "records"
            for ready, items in groupby(enumerate(self.origin, 1), lambda item: isinstance(item[1], Record)):
                if ready:
                    yield from (self._ready(record) for _, record in items)
                else:
                    found.layout = Layout(memory.items_table(items), self.options)
                    yield from found.layout

    def _ready(self, record: Record) -> Record:
        screening = self.options.task == "screen" and record.labels is not None
        return replace(record, labels=screened(record.labels)) if screening else record

    def _from_files(self, found: _Found) -> Iterator[Record]:
        empty = True
        for place, file in self._files(found.skipped):
            with _naming(place):
                found.format = readers.format_of(file)
                for table in readers.READERS[found.format].read(file):
                    found.skipped += table.skipped
                    found.layout = Layout(table, self.options, file.name)
                    for record in found.layout:
                        empty = False
                        yield record
        if empty:
            raise NoRecords(f"{self.name}: it holds no records.")

    def _files(self, skipped: list[str]) -> Iterator[tuple[str, File]]:
        """Each file to read, with the name that a message gives it."""
        with _naming(self.name):
            members = archives.in_folder(self.origin) if self.origin.is_dir() else [None]
        for member in members:
            if member is None or _is_wanted(member, skipped):
                place = self.name if member is None else f"{self.name}/{as_text(member)}"
                with _naming(place):
                    file = archives.gunzipped(
                        archives.on_disk(self.origin / (member or ""), self.options, member)
                    )
                yield from _unzipped(place, file, skipped)


def _unzipped(place: str, file: File, skipped: list[str]) -> Iterator[tuple[str, File]]:
    with _naming(place):
        # A document from a word processor is a zip file too.
        inside = archives.zip_names(file)
        if not inside or readers.binary_format(file) or {"[Content_Types].xml", "mimetype"} & set(inside):
            yield place, file
            return
        with archives.open_zip(file) as archive:
            for member in archives.in_zip(file, archive):
                if _is_wanted(member.name, skipped):
                    yield f"{place}/{member.name}", archives.gunzipped(member)


def _is_wanted(name: str, skipped: list[str]) -> bool:
    suffix = PurePosixPath(name).suffix.lower()
    if suffix and suffix not in readers.SUFFIXES:
        skipped.append(as_text(name))
        return False
    return True


@contextmanager
def _naming(place: str) -> Iterator[None]:
    """Start every refusal with the file's name."""
    try:
        yield
    except (InputError, OSError, *_DAMAGE) as error:
        if isinstance(error, PlacedError):
            message = f"{place}, {error}"
        elif isinstance(error, InputError):
            message = f"{place}: {error}"
        else:
            cause = getattr(error, "strerror", None) or f"it is damaged or cut off: {error}"
            message = f"{place}: it cannot be read ({cause})."
        raise (NoRecords if isinstance(error, NoRecords) else InputError)(
            " ".join(message.splitlines())
        ) from None


def _check(options: Options) -> None:
    for role, column in options.columns.items():
        pick(dict.fromkeys(names.ROLES), role, "role for a column")
        if not isinstance(column, str | None):
            raise InputError(f"The column for the {role} must be given by its name, not {shown(column)}.")
    if options.format is not None:
        pick(readers.READERS, options.format, "format")
    if options.task is not None:
        pick(dict.fromkeys(("classify", "screen")), options.task, "task")
    try:
        b"text".decode(options.encoding or "utf-8", "ignore")
    except (LookupError, ValueError):
        raise InputError(f"Unknown encoding {shown(options.encoding)}. Try utf-8 or cp1252.") from None

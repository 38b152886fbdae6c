"""Anything that holds records, as one stream of them."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path, PurePosixPath
from typing import Any, get_args

from highlit.errors import InputError, one_of
from highlit.formats import archives, memory, names, readers
from highlit.formats.columns import Roles
from highlit.formats.decisions import screened
from highlit.formats.files import File
from highlit.formats.rows import Layout
from highlit.formats.table import NoRecords, Options, Table, naming
from highlit.formats.values import as_text, shown
from highlit.records import Record, Task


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
    options = _checked(Options(dict(columns or {}), format, encoding, task))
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
    with naming(as_text(str(path))):
        file = archives.on_disk(path, Options())
        if readers.binary_format(file) or readers.other_kind(file):
            raise InputError("this is not plain text. Save it as a text file.")
        return "\n".join(file.text().splitlines())


@dataclass
class _First:
    """What a reading has found out about the first table that has records."""

    format: str = ""
    header: Iterable[str] = ()
    roles: Roles = field(default_factory=dict)


class Source:
    """Records that are read afresh, one at a time, whenever they are iterated over.

    `skipped` lists the files, sheets and rows that the last reading passed over, as holding no records.
    """

    def __init__(self, origin: Any, options: Options) -> None:
        self.origin, self.options = origin, options
        self.skipped: list[str] = []
        self._first = _First()

    def __iter__(self) -> Iterator[Record]:
        self.skipped.clear()
        self._first = _First()
        return (self._from_files if isinstance(self.origin, Path) else self._from_memory)(self._first)

    def __repr__(self) -> str:
        return f"<records of {self.name}>"

    def for_task(self, task: Task, classes: Iterable[str] = ()) -> "Source":
        """The same records, with their labels spelt as a project's classes are."""
        options = replace(self.options, task=task, classes=frozenset(classes))
        return self if options == self.options else Source(self.origin, options)

    def keeping_rows(self) -> "Source":
        """The same records. Those of a table are then written as their own row, plus the prediction."""
        return Source(self.origin, replace(self.options, keep_rows=True, keep_foot=True))

    def keeping_foot(self) -> "Source":
        """The same records, and those that the totals and stray cells below a table would make."""
        return Source(self.origin, replace(self.options, keep_foot=True))

    @property
    def name(self) -> str:
        if isinstance(self.origin, Path):
            return " ".join(as_text(self.origin.absolute().name).splitlines())
        return "DataFrame" if memory.is_frame(self.origin) else "records"

    @property
    def format(self) -> str:
        """A key of READERS, "dataframe" or "records". Of a folder or an archive, its first file's."""
        return self._started().format

    @property
    def columns(self) -> dict[str, str]:
        """The column that fills each role."""
        roles = self._started().roles
        return {role: roles[role][0] for role in names.ROLES if roles.get(role)}

    @property
    def header(self) -> list[str]:
        """The columns to choose from, also when reading fails for want of a choice."""
        with suppress(InputError):
            self._started()
        return list(self._first.header)

    def _started(self) -> _First:
        if not self._first.roles:
            next(iter(self), None)
        return self._first

    def _layout(self, table: Table, format: str, first: _First, file_name: str = "") -> Layout:
        self.skipped += table.skipped
        layout = Layout(table, self.options, file_name)
        if not first.roles:
            first.format, first.header, first.roles = format, layout.header, layout.roles
        return layout

    def _from_memory(self, first: _First) -> Iterator[Record]:
        with naming(self.name):
            if memory.is_frame(self.origin):
                yield from self._layout(memory.frame_table(self.origin), "dataframe", first)
                return
            first.format = "records"
            for ready, items in groupby(enumerate(self.origin, 1), lambda item: isinstance(item[1], Record)):
                if ready:
                    yield from (self._ready(record) for _, record in items)
                else:
                    yield from self._layout(memory.items_table(items), "records", first)

    def _ready(self, record: Record) -> Record:
        screening = self.options.task == "screen" and record.labels is not None
        return replace(record, labels=screened(record.labels)) if screening else record

    def _from_files(self, first: _First) -> Iterator[Record]:
        for place, file in self._files():
            with naming(place):
                format = readers.format_of(file)
                for table in readers.READERS[format].read(file):
                    yield from self._layout(table, format, first, file.name)
                    self.skipped += table.foot
        if not first.roles:
            raise NoRecords(f"{self.name}: it holds no records.")

    def _files(self) -> Iterator[tuple[str, File]]:
        """Each file to read, with the name that a message gives it."""
        with naming(self.name):
            names = filter(self._is_wanted, archives.in_folder(self.origin)) if self.origin.is_dir() else [""]
        for name in names:
            place = f"{self.name}/{as_text(name)}" if name else self.name
            with naming(place):
                file = archives.gunzipped(archives.on_disk(self.origin / name, self.options, name))
                if not readers.is_bundle(file):
                    yield place, file
                    continue
                with archives.open_zip(file) as archive:
                    for member in archives.in_zip(file, archive):
                        if self._is_wanted(member.name):
                            yield f"{place}/{member.name}", archives.gunzipped(member)

    def _is_wanted(self, name: str) -> bool:
        wanted = PurePosixPath(name).suffix.lower() in ("", *readers.SUFFIXES)
        if not wanted:
            self.skipped.append(as_text(name))
        return wanted


def _checked(options: Options) -> Options:
    for role, column in options.columns.items():
        one_of(names.ROLES, role, "role for a column")
        if not isinstance(column, str | None):
            raise InputError(f"The column for the {role} must be given by its name, not {shown(column)}.")
    if options.format is not None:
        one_of(readers.READERS, options.format, "format")
    if options.task is not None:
        one_of(get_args(Task), options.task, "task")
    try:
        b"text".decode(options.encoding or "utf-8", "ignore")
    except (LookupError, ValueError):
        raise InputError(f"Unknown encoding {shown(options.encoding)}. Try utf-8 or cp1252.") from None
    return options

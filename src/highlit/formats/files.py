"""One file, wherever it lies, as bytes or as text."""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property, partial
from operator import length_hint
from pathlib import PurePosixPath
from typing import IO

from highlit.errors import InputError
from highlit.formats import limits
from highlit.formats.encodings import encoding_of
from highlit.formats.table import Options, PlacedError, Rows

BLOCK = 2**16
_UNDECODED = re.compile("[\udc80-\udcff]")


@dataclass
class File:
    """`name` is the path inside the folder or archive, if `member`. `budget` is what it may unpack to."""

    name: str
    open: Callable[[], AbstractContextManager[IO[bytes]]]
    size: int
    budget: int
    options: Options
    member: bool = False

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @cached_property
    def magic(self) -> bytes:
        with self.open() as stream:
            return stream.read(16)

    @cached_property
    def head(self) -> str:
        """Enough of the text to tell its format, with plain spaces and line feeds."""
        with self.open() as stream:
            text = io.TextIOWrapper(stream, self.encoding, errors="replace").read(BLOCK)
        return text.lstrip("\ufeff").replace("\xa0", " ")

    @cached_property
    def encoding(self) -> str:
        with self.open() as stream:
            return self.options.encoding or encoding_of(stream)

    def lines(self) -> Iterator[str]:
        """The lines with their own line ends."""
        longest, most = limits.MAX_RECORD_CHARS, self.budget // limits.CELL_BYTES
        with self.open() as stream:
            for number, line in enumerate(iter(partial(self._decoded(stream).readline, longest + 1), ""), 1):
                if len(line) > longest:
                    limits.check_record(len(line), number)
                if number > most:
                    self.check_unpacked(limits.CELL_BYTES * number)
                yield line if line.isascii() else self._checked(line, number)

    def chunks(self) -> Iterator[str]:
        """The text in pieces, for formats that may be one long line."""
        number = 1
        with self.open() as stream:
            for chunk in iter(partial(self._decoded(stream).read, BLOCK), ""):
                yield self._checked(chunk, number)
                number += chunk.count("\n")

    def text(self) -> str:
        self.check_loadable(self.size)
        return "".join(self.chunks())

    def content(self) -> bytes:
        self.check_loadable(self.size)
        with self.open() as stream:
            return stream.read()

    def metered(self, rows: Rows) -> Rows:
        """For formats in which a few bytes can stand for much, by repeating a name, a value or a gap."""
        size = 0
        for number, row in rows:
            size += sum(map(length_hint, (*row, *row.values()))) + limits.CELL_BYTES * len(row)
            self.check_unpacked(size)
            yield number, row

    def check_loadable(self, size: int) -> None:
        limits.check(size, limits.MAX_LOADED_BYTES, "bytes for this format. Split it, or save it as CSV")

    def check_unpacked(self, size: int) -> None:
        if size > self.budget:
            raise InputError(
                f"it unpacks to more than {self.budget:,} bytes, the limit for a file of its size. "
                "If you trust it, unpack it or save it as JSON Lines."
            )

    def _decoded(self, stream: IO[bytes]) -> IO[str]:
        return io.TextIOWrapper(stream, self.encoding, errors="surrogateescape", newline="")

    def _checked(self, text: str, number: int) -> str:
        if found := _UNDECODED.search(text):
            cause = f"it is not valid {self.encoding}. Save the file as UTF-8, or name its encoding."
            raise PlacedError.at(number + text.count("\n", 0, found.start()), cause)
        return text.lstrip("\ufeff") if number == 1 else text

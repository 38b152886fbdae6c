"""One file, wherever it lies, as bytes or as text."""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import PurePosixPath
from typing import IO

from highlit.errors import InputError
from highlit.formats import limits
from highlit.formats.encodings import encoding_of
from highlit.formats.table import Options, PlacedError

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
        """Enough of the text to tell its format, with every line end as a line feed."""
        with self.open() as stream:
            text = io.TextIOWrapper(stream, self.encoding, errors="replace").read(BLOCK)
        return text.lstrip("\ufeff")

    @cached_property
    def encoding(self) -> str:
        if self.options.encoding:
            return self.options.encoding
        with self.open() as stream:
            return encoding_of(stream)

    def blocks(self) -> Iterator[bytes]:
        with self.open() as stream:
            yield from iter(partial(stream.read, BLOCK), b"")

    def lines(self) -> Iterator[str]:
        """The lines with their own line ends."""
        with self.open() as stream:
            text = io.TextIOWrapper(stream, self.encoding, errors="surrogateescape", newline="")
            for number, line in enumerate(iter(partial(text.readline, limits.MAX_RECORD_CHARS + 1), ""), 1):
                if len(line) > limits.MAX_RECORD_CHARS:
                    cause = f"over the limit of {limits.MAX_RECORD_CHARS:,} characters in a record."
                    raise PlacedError.at(number, cause)
                yield line if line.isascii() else self._checked(line, number)

    def chunks(self) -> Iterator[str]:
        """The text in pieces, for formats that may be one long line."""
        number = 1
        with self.open() as stream:
            text = io.TextIOWrapper(stream, self.encoding, errors="surrogateescape", newline="")
            for chunk in iter(partial(text.read, BLOCK), ""):
                yield self._checked(chunk, number)
                number += chunk.count("\n")

    def text(self) -> str:
        self.check_loadable(self.size)
        return "".join(self.chunks())

    def content(self) -> bytes:
        self.check_loadable(self.size)
        return b"".join(self.blocks())

    def check_loadable(self, size: int) -> None:
        limits.check(size, limits.MAX_LOADED_BYTES, "bytes for this format. Split it, or save it as CSV")

    def check_unpacked(self, size: int) -> None:
        if size > self.budget:
            raise InputError(
                f"it unpacks to more than {self.budget:,} bytes, the limit for an archive of its size. "
                "If you trust it, unpack it yourself."
            )

    def _checked(self, text: str, number: int) -> str:
        if found := _UNDECODED.search(text):
            cause = f"it is not valid {self.encoding}. Save the file as UTF-8, or name its encoding."
            raise PlacedError.at(number + text.count("\n", 0, found.start()), cause)
        return text.lstrip("\ufeff") if number == 1 else text

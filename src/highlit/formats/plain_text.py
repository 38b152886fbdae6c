"""Text files, in: a document in each file, or one on each line."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from highlit.errors import InputError
from highlit.formats import limits
from highlit.formats.files import File
from highlit.formats.table import Table

SUFFIXES = (".txt", ".text", ".md", "")
_MANY_LINES = 10


def recognises(file: File) -> bool:
    return file.suffix in SUFFIXES


def read(file: File) -> Iterator[Table]:
    """The folder is a field, so that a folder for each class can be named as the label."""
    head = file.head.strip()
    is_list = head.count("\n") + 1 >= _MANY_LINES and not re.search(r"\n[ \t]*\n", head)
    if is_list and not (file.member or file.options.format):
        raise InputError(
            "this could be one document, or one on each line. Choose with the format 'text' or 'lines', "
            "or rename it to .csv to read it by line."
        )
    limits.check(file.size // 4, limits.MAX_DOCUMENT_CHARS, "characters in a document")
    text, folder = file.text(), PurePosixPath(file.name).parent.name
    row = {"id": file.name, "text": text} | ({"folder": folder} if folder else {})
    yield Table([(1, row)] if text.strip() or file.member else [], names={"id": ("id",), "text": ("text",)})


def read_lines(file: File) -> Iterator[Table]:
    lines = enumerate(file.lines(), 1)
    yield Table((number, {"text": line.rstrip("\r\n")}) for number, line in lines if line.strip())

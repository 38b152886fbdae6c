"""Find the files in a folder, a zip archive or a gzip file, without unpacking a bomb."""

import gzip
import stat
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, cast

from highlit.errors import InputError
from highlit.formats import limits
from highlit.formats.files import BLOCK, File
from highlit.formats.table import Options

_LITTER = ("desktop.ini", "thumbs.db", "__macosx", "_success")


def on_disk(path: Path, options: Options, name: str = "") -> File:
    """The file at a path; with a `name`, as a member of a folder."""
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise InputError("this is not an ordinary file. Save its content to a file first.")
    limits.check(status.st_size, limits.MAX_FILE_BYTES, "bytes in a file")
    budget = min(limits.MAX_FILE_BYTES, limits.ALWAYS_UNPACKED_BYTES + limits.MAX_EXPANSION * status.st_size)
    return File(name or path.name, lambda: path.open("rb"), status.st_size, budget, options, bool(name))


def in_folder(folder: Path) -> list[str]:
    """The names of the files under a folder, in order."""
    names = (path.relative_to(folder).as_posix() for path in folder.rglob("*") if not path.is_dir())
    return sorted(filter(_is_content, names))


def is_zip(file: File) -> bool:
    return file.magic.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def zip_names(file: File) -> list[str]:
    if not is_zip(file):
        return []
    with open_zip(file) as archive:
        return archive.namelist()


@contextmanager
def open_zip(file: File) -> Iterator[zipfile.ZipFile]:
    """The archive, once its listing is within the limits. zipfile never reads past a listed size."""
    with file.open() as stream, zipfile.ZipFile(stream) as archive:
        entries = archive.infolist()
        limits.check(len(entries), limits.MAX_ARCHIVE_FILES, "files in an archive")
        file.check_unpacked(sum(entry.file_size for entry in entries))
        if any(entry.flag_bits & 1 for entry in entries):
            raise InputError("the archive has a password. Unpack it first.")
        if any(entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for entry in entries):
            raise InputError("the archive uses a compression other than deflate. Unpack it first.")
        yield archive


def in_zip(file: File, archive: zipfile.ZipFile) -> Iterator[File]:
    """The members in name order. They share the budget, so that nested archives cannot multiply it."""
    entries = [entry for entry in archive.infolist() if not entry.is_dir() and _is_content(entry.filename)]
    packed = sum(entry.compress_size for entry in entries) or 1
    for entry in sorted(entries, key=lambda entry: entry.filename):
        budget = file.budget * entry.compress_size // packed
        yield File(entry.filename, partial(archive.open, entry), entry.file_size, budget, file.options, True)


def gunzipped(file: File) -> File:
    """What a gzip file holds; any other file as it is."""
    if not file.magic.startswith(b"\x1f\x8b"):
        return file
    name = file.name[: -len(".gz")] if file.suffix == ".gz" else file.name
    inner = replace(file, name=name, open=partial(_open_gzip, file), size=0)
    with inner.open() as stream:
        while block := stream.read(BLOCK):  # gzip does not state its size reliably
            inner.size += len(block)
            file.check_unpacked(inner.size)
    return inner


@contextmanager
def _open_gzip(file: File) -> Iterator[IO[bytes]]:
    with file.open() as stream, gzip.GzipFile(fileobj=stream) as inner:
        yield cast(IO[bytes], inner)


def _is_content(name: str) -> bool:
    parts = PurePosixPath(name.lower()).parts
    return not any(part != ".." and (part.startswith((".", "~$")) or part in _LITTER) for part in parts)

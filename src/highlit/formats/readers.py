"""The formats that highlit reads, and which of them a file is."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from highlit.disk import SQLITE_HEADER
from highlit.errors import InputError
from highlit.formats import (
    archives,
    asreview,
    bibtex,
    delimited,
    endnote,
    endnote_xml,
    json_files,
    nbib,
    parquet,
    plain_text,
    pubmed_xml,
    ris,
    spreadsheets,
    web_of_science,
)
from highlit.formats.files import BLOCK, File
from highlit.formats.table import NoRecords, Table


@dataclass(frozen=True)
class Reader:
    title: str
    suffixes: tuple[str, ...]
    recognises: Callable[[File], bool]
    read: Callable[[File], Iterator[Table]]


_BINARY = {
    "asreview": Reader("ASReview project", (".asreview",), asreview.recognises, asreview.read),
    "xlsx": Reader("Excel", (".xlsx", ".xlsm", ".xls"), spreadsheets.recognises, spreadsheets.read),
    "parquet": Reader("Parquet", (".parquet", ".pq"), parquet.recognises, parquet.read),
}
# The first to recognise a file reads it, so those with the surest signs come first.
_TEXT = {
    "pubmed-xml": Reader("PubMed XML", (".xml",), pubmed_xml.recognises, pubmed_xml.read),
    "endnote-xml": Reader("EndNote XML", (".xml",), endnote_xml.recognises, endnote_xml.read),
    "jsonl": Reader("JSON Lines", (".jsonl", ".ndjson"), json_files.recognises_lines, json_files.read_lines),
    "json": Reader("JSON", (".json",), json_files.recognises, json_files.read),
    "nbib": Reader("PubMed NBIB", (".nbib", ".medline"), nbib.recognises, nbib.read),
    "wos": Reader("Web of Science", (".ciw", ".isi"), web_of_science.recognises, web_of_science.read),
    "endnote": Reader("EndNote tagged", (".enw",), endnote.recognises, endnote.read),
    "csv": Reader("CSV or TSV", (".csv", ".tsv", ".tab"), delimited.has_header, delimited.read),
    "ris": Reader("RIS", (".ris",), ris.recognises, ris.read),
    "bibtex": Reader("BibTeX", (".bib", ".bibtex"), bibtex.recognises, bibtex.read),
    "text": Reader("Text, one document", plain_text.SUFFIXES, plain_text.recognises, plain_text.read),
    "lines": Reader("Text, a document a line", (), lambda _: False, plain_text.read_lines),
}
READERS = _BINARY | _TEXT
SUFFIXES = (*dict.fromkeys(one for kind in READERS.values() for one in kind.suffixes if one), ".gz", ".zip")

_OTHER_FILES = {
    b"%PDF": "a PDF",
    SQLITE_HEADER: "a database or a highlit project",
    b"{\\rtf": "an RTF document",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"\x1f\x8b": "an archive inside an archive",
    b"PK\x03\x04": "an archive inside an archive, or an office document other than XLSX",
    b"7z\xbc\xaf": "a 7z archive",
    b"Rar!": "a RAR archive",
}
_ADVICE = "Export the records as RIS, CSV or JSON Lines."


def binary_format(file: File) -> str | None:
    return next((name for name, reader in _BINARY.items() if reader.recognises(file)), None)


def is_bundle(file: File) -> bool:
    """Whether this is a zip of files to read. Workbooks and other office documents are zip files too."""
    inside = set(archives.zip_names(file))
    return bool(inside) and not (binary_format(file) or inside & {"[Content_Types].xml", "mimetype"})


def other_kind(file: File) -> str | None:
    return next((kind for magic, kind in _OTHER_FILES.items() if file.magic.startswith(magic)), None)


def format_of(file: File) -> str:
    """By content first: databases name their exports .txt, and people rename files."""
    if found := file.options.format or binary_format(file):
        return found
    if kind := other_kind(file):
        raise InputError(f"this is {kind}, not a list of records. {_ADVICE}")
    if found := next((name for name, reader in _TEXT.items() if reader.recognises(file)), None):
        return found
    if not file.head.strip() and file.size < BLOCK:
        raise NoRecords("it is empty.")
    if re.match(r"\s*<(!doctype html|html)", file.head, re.IGNORECASE):
        raise InputError(f"this is an HTML web page, perhaps a login page, not a list of records. {_ADVICE}")
    if file.suffix in _TEXT["csv"].suffixes:
        return "csv"
    expected = " or ".join(reader.title for reader in READERS.values() if file.suffix in reader.suffixes)
    raise InputError(f"its content is not {expected or 'in a format that highlit reads'}. {_ADVICE}")

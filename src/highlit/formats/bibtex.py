"""BibTeX and BibLaTeX, in and out."""

import logging
import re
from collections.abc import Iterable, Iterator
from typing import IO, Any

from highlit.formats import limits, notes
from highlit.formats.citations import types_of
from highlit.formats.files import BLOCK, File
from highlit.formats.flat import findings
from highlit.formats.latex import from_latex, to_latex
from highlit.formats.table import Names, PlacedError, Row, Rows, Table
from highlit.formats.values import as_text
from highlit.records import Result

NAMES: Names = {
    "id": ("ID",),
    "title": ("title", "booktitle"),
    "text": ("abstract",),
    "notes": ("annote", "note", "annotation"),
    "authors": ("author",),
    "year": ("year", "date"),
    "journal": ("journal", "journaltitle", "booktitle"),
    "volume": ("volume",),
    "issue": ("number", "issue"),
    "pages": ("pages", "article-number", "articleno"),
    "doi": ("doi",),
    "url": ("url",),
    "kind": ("ENTRYTYPE",),
}
_ENTRY = re.compile(r"^[ \t]*@\w+[ \t]*[{(][^\n=]{0,200},\s*[\w-]+\s*=", re.MULTILINE)
_START = re.compile(r"\s*@\w*[ \t]*[{(]")  # the parser, too, ends an entry there, whatever its braces
_VERBATIM = ("url", "doi", "file", "eprint")
_REWRITTEN = ("ENTRYTYPE", "title", "abstract", "author", "keywords", "annote")
_NAME = re.compile(r"[a-z][a-z0-9_-]*")
_MARK = re.compile(r'\\.|[{}"#]')

# Its failures become refusals; without a handler it would also print them.
logging.getLogger("bibtexparser").addHandler(logging.NullHandler())


def recognises(file: File) -> bool:
    return bool(_ENTRY.search(file.head)) or (file.suffix == ".bib" and "@" in file.head)


def read(file: File) -> Iterator[Table]:
    yield Table(file.metered(_rows(file)), names=NAMES)


def write(results: Iterable[Result], stream: IO[bytes], multilabel: bool) -> None:
    keys: set[str] = set()
    for number, result in enumerate(results, 1):
        record = result.record
        key = re.sub(r"[^\w:./+-]", "_", record.id, flags=re.ASCII) or "record"
        while key.lower() in keys:
            key = f"{key}-{number}"
        keys.add(key.lower())
        kind = as_text(record.fields.get("ENTRYTYPE"))
        if not _NAME.fullmatch(kind) or kind in ("string", "comment", "preamble"):
            kind = types_of(record.citation)[1]
        fields = _fields(result, multilabel, kind, {} if key == record.id else {"id": record.id})
        lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value.strip())
        stream.write(f"@{kind}{{{key},\n{lines}}}\n\n".encode())


def _batches(file: File) -> Iterator[tuple[int, str]]:
    """A few entries at a time, with the number of their first line. The parser cannot stream."""
    lines: list[str] = []
    first = latest = 1
    size = 0
    for number, line in enumerate(file.lines(), 1):
        if _START.match(line):
            if size > BLOCK:
                yield first, "".join(lines)
                lines, first, size = [], number, 0
            latest = number
        lines.append(line.rstrip("\r\n") + "\n")
        limits.check_record(size := size + len(line), latest)
    yield first, "".join(lines)


def _rows(file: File) -> Rows:
    from bibtexparser import model
    from bibtexparser.entrypoint import parse_string

    macros: dict[str, str] = {}
    batches = ((first, parse_string(text, parse_stack=[]).blocks) for first, text in _batches(file))
    for line, block in ((first + (one.start_line or 0), one) for first, blocks in batches for one in blocks):
        # A repeated key or field counts as a failure there, but loses nothing here.
        while isinstance(block, model.ParsingFailedBlock):
            if block.ignore_error_block is None:
                cause = " ".join(str(getattr(block.error, "abort_reason", block.error)).split())
                raise PlacedError.at(line, f"this is not a valid BibTeX entry ({cause[:120]}).")
            block = block.ignore_error_block
        if isinstance(block, model.String):
            macros[block.key.lower()] = _expanded(block.value, macros, line)
        elif isinstance(block, model.Entry):
            values = ((one.key.lower(), _expanded(one.value, macros, line)) for one in block.fields)
            yield line, {"ID": block.key, "ENTRYTYPE": block.entry_type.lower()} | _row(values)


def _row(values: Iterable[tuple[str, str]]) -> Row:
    from bibtexparser.middlewares.names import split_multiple_persons_names

    found: dict[str, list[str]] = {}
    for name, value in values:
        value = " ".join(value.split())
        parts = split_multiple_persons_names(value) if name == "author" else [value]
        found.setdefault(name, []).extend(_text(name, part) for part in parts)
    return {name: one[0] if len(one) == 1 and name != "author" else one for name, one in found.items()}


def _text(name: str, value: str) -> str:
    if name in _VERBATIM:
        return re.sub(r"\\([_%&#])|[{}]", r"\1", value)
    return from_latex(value).replace("--", "-") if name == "pages" else from_latex(value)


def _expanded(value: str, macros: dict[str, str], line: int) -> str:
    """A value is pieces joined by #: each in braces, in quotes, or the name of a @string."""
    pieces, start, depth, quoted = [], 0, 0, False
    for mark in _MARK.finditer(value) if "#" in value else ():
        depth += (mark[0] == "{") - (mark[0] == "}")
        quoted ^= mark[0] == '"' and not depth
        if mark[0] == "#" and not depth and not quoted:
            pieces.append(value[start : mark.start()].strip())
            start = mark.end()
    pieces.append(value[start:].strip())
    texts = [piece[1:-1] if piece[:1] in '{"' else macros.get(piece.lower(), piece) for piece in pieces]
    added = sum(map(len, texts)) - len(value)  # each @string could double the one before
    limits.check(added, 2000, "characters that @string may add to a value", line)
    return "".join(texts)


def _fields(result: Result, multilabel: bool, kind: str, id: Row) -> dict[str, str]:
    record, citation = result.record, result.record.citation
    kept = filter(_NAME.fullmatch, record.fields)
    native = {name: record.fields[name] for name in ("ENTRYTYPE", *kept) if "ENTRYTYPE" in record.fields}
    own = notes.write_notes(id | findings(result, multilabel), record.fields, native)
    fields: Row = {"title": record.title, "journal" if kind == "article" else "booktitle": citation.journal}
    fields |= {"year": citation.year, "volume": citation.volume, "number": citation.issue}
    fields |= {"pages": citation.pages, "doi": citation.doi, "url": citation.url, "abstract": record.text}
    fields |= {name: value for name, value in native.items() if name not in _REWRITTEN}
    fields["keywords"] = ", ".join(notes.keywords(_split_keywords(record.fields), record.labels))
    fields["annote"] = " ".join([*notes.other_notes(native.get("annote")), *own])
    authors = (_value("author", author) for author in citation.authors)
    listed = " and ".join(f"{{{one}}}" if " and " in f" {one.lower()} " else one for one in authors)
    return {"author": listed} | {name: _value(name, value) for name, value in fields.items()}


def _split_keywords(fields: Any) -> Any:
    """BibTeX separates keywords with commas."""
    return {"keywords": as_text(fields.get("keywords")).split(",")} if "ENTRYTYPE" in fields else fields


def _value(name: str, value: Any) -> str:
    text = notes.one_line(as_text(value))
    if name in _VERBATIM:
        return text.translate({ord("{"): "%7B", ord("}"): "%7D", ord("\\"): "%5C"})
    return to_latex(re.sub(r"(?<=\w)-(?=\w)", "--", text) if name == "pages" else text)

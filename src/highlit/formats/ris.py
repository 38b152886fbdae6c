"""RIS, in and out."""

import re
from collections.abc import Iterable, Iterator
from typing import IO, Any

from highlit.formats import notes
from highlit.formats.citations import types_of
from highlit.formats.files import File
from highlit.formats.flat import findings
from highlit.formats.table import Names, Row, Rows, Table
from highlit.formats.tagged import Entry, numbered
from highlit.formats.values import as_list, as_text
from highlit.records import Record, Result

NAMES: Names = {
    "id": ("ID", "AN"),
    "title": ("TI", "T1", "CT", "BT", "TT", "ST"),
    "text": ("AB", "N2"),
    "notes": ("N1", "RN"),
    "authors": ("AU", "A1"),
    "year": ("PY", "Y1", "DA"),
    "journal": ("JF", "T2", "JO", "JA", "J2", "J1"),
    "volume": ("VL",),
    "issue": ("IS", "CP"),
    "pages": ("SP", "C7"),
    "last_page": ("EP",),
    "doi": ("DO", "DI", "DOI"),
    "url": ("UR", "L2"),
    "kind": ("TY", "M3"),
}
_PROSE = frozenset(("TI", "T1", "AB", "N2"))
_LISTS = ("AU", "A1", "A2", "A3", "A4", "KW", "UR", "L1", "N1", "RN", "SN", "AD")
_START = re.compile(r"^[ \t]*TY( {1,2}|\t)-", re.MULTILINE)
_TAG = re.compile(r"[ \t]*([A-Z][A-Z0-9]{1,4})(?:  |\t)[-–](.*)", re.DOTALL)
# Some sites write one space. Allowed only in their records, since a wrapped line can start "ER - positive".
_LOOSE_TAG = re.compile(r"[ \t]*([A-Z][A-Z0-9]) {1,2}-(?: |$)(.*)", re.DOTALL)
_COUNTER = re.compile(r"\d+\.|Record #\d+ of \d+")
_NATIVE = re.compile("[A-Z][A-Z0-9]")
_REWRITTEN = ("TY", "ID", "TI", "AB", "AU", "A1", "KW", "N1", "ER")


def recognises(file: File) -> bool:
    untyped = file.suffix == ".ris" and re.search("^T[I1]  - ", file.head, re.MULTILINE)
    return bool(untyped or _START.search(file.head))


def read(file: File) -> Iterator[Table]:
    yield Table(_rows(_entries(file)), names=NAMES)


def write(results: Iterable[Result], stream: IO[bytes], multilabel: bool) -> None:
    """With no byte-order mark, on which some readers lose the first record, and CRLF, as the format asks."""
    for result in results:
        tags = ((tag, notes.one_line(as_text(value)).strip()) for tag, value in _tags(result, multilabel))
        lines = "".join(f"{tag}  - {value}\r\n" for tag, value in tags if value)
        stream.write(f"{lines}ER  - \r\n\r\n".encode())


def _entries(file: File) -> Iterator[Entry]:
    """Each run of tags. ER may be missing, and TY need not come first."""
    match = _spelling(_START.search(file.head)).match
    entry, after_tag, after_gap = Entry(_LISTS, _PROSE), False, False
    for number, line in numbered(file):
        # Files from different sites get joined end to end.
        if (after_gap or not entry.tags) and (start := _START.match(line)):
            match = _spelling(start).match
        if found := match(line):
            tag, value = found.groups()
            if tag == "ER" or (tag == "TY" and ("TY" in entry.tags or not (after_tag or _is_record(entry)))):
                yield entry
                entry = Entry(_LISTS, _PROSE)
            if tag != "ER":
                entry.add(number, tag, value)
        elif line and _is_record(entry) and not (after_gap and _COUNTER.fullmatch(line)):
            entry.extend(line)
        after_tag, after_gap = bool(found), not line
    yield entry


def _spelling(start: re.Match[str] | None) -> re.Pattern[str]:
    return _LOOSE_TAG if start and start[1] == " " else _TAG


def _is_record(entry: Entry) -> bool:
    return "TY" in entry.tags or not entry.tags.keys().isdisjoint(_PROSE)


def _rows(entries: Iterable[Entry]) -> Rows:
    """Ovid puts tags after ER: they stay with the record before them."""
    last: tuple[int, Row] | None = None
    for entry in entries:
        if _is_record(entry):
            if last:
                yield last
            last = entry.line, entry.row()
        elif last:
            for tag, value in entry.row().items():
                last[1].setdefault(tag, value)
    if last:
        yield last


def _tags(result: Result, multilabel: bool) -> Iterator[tuple[str, Any]]:
    record, fields = result.record, result.record.fields
    # Other formats use the same letters for other things, so only a record from RIS keeps its tags.
    native = {tag: value for tag, value in fields.items() if "TY" in fields and _NATIVE.fullmatch(tag)}
    kind = as_text(native.get("TY"))
    yield "TY", kind if re.fullmatch("[A-Z]+", kind) else types_of(record.citation)[0]
    yield from (("ID", record.id), ("TI", record.title))
    yield from (("AU", author) for author in record.citation.authors)
    yield from _citation(record, native)
    yield "AB", record.text
    yield from ((tag, one) for tag in native if tag not in _REWRITTEN for one in as_list(native[tag]))
    yield from (("KW", word) for word in notes.keywords(fields, record.labels))
    yield from (("N1", note) for note in notes.other_notes(native.get("N1")))
    yield from (("N1", note) for note in notes.write_notes(findings(result, multilabel), fields, native))


def _citation(record: Record, native: Row) -> Iterator[tuple[str, str]]:
    """The parts of the citation that the record's own tags do not already give."""
    for role in ("year", "journal", "volume", "issue", "pages", "doi", "url"):
        tag = "T2" if role == "journal" else NAMES[role][0]
        if not any(native.get(own) for own in NAMES[role]):
            value = getattr(record.citation, role)
            pages = re.fullmatch(r"(\w+)-(\w+)", value) if role == "pages" else None
            yield from zip(("SP", "EP"), pages.groups(), strict=True) if pages else [(tag, value)]

"""Turn the rows of any format into records."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from highlit.errors import InputError
from highlit.formats import columns, decisions, limits, names
from highlit.formats.citations import citation_in
from highlit.formats.decisions import Labels
from highlit.formats.names import normal
from highlit.formats.notes import take_notes
from highlit.formats.spans import are_spans, highlights_in
from highlit.formats.table import InputRow, Options, PlacedError, Row, Table
from highlit.formats.values import as_list, as_text, is_blank, plain, plain_row, shown, unfloated, unpacked
from highlit.records import Record

_SAMPLE = 200
_OWN_EXTRAS = (names.OWN_MARK, "prediction", "probabilities")


class Layout:
    """A table's columns and their roles, found from its first rows. Iterate once for the records."""

    def __init__(self, table: Table, options: Options, file_name: str = "") -> None:
        self._table, self._options, self._file_name = table, options, file_name
        self._rows = iter(table.rows)
        self._first = list(islice(self._rows, _SAMPLE))
        self._decided = decisions.decision_in_file_name(file_name)
        self.header: dict[str, None] = dict.fromkeys(column for _, row in self._first for column in row)
        self.roles: columns.Roles = {}

    def __iter__(self) -> Iterator[Record]:
        if not self._first:
            return
        self._find_roles([row for _, row in self._first])
        seen = self.header.keys()
        keep_rows = self._options.keep_rows and self._table.names is None  # tags make no columns to keep
        for number, row in chain(self._first, self._rows):
            try:
                if not row.keys() <= seen:
                    self._widen(row)
                record = self._record(row)
                yield _with_row(record, row) if keep_rows else record
            except InputError as error:
                raise PlacedError.at(number, error, self._table.unit) from None
        columns.check_named(self.roles, self.header, self._options, names.ROLES)

    def _find_roles(self, sample: list[Row]) -> None:
        roles = self.roles
        found = columns.find_roles(list(self.header), sample, self._table.names, self._options)
        # What the earlier rows were read by must stay.
        found |= {role: roles[role] for role in ("id", "label") if roles.get(role)}
        found |= {role: list(dict.fromkeys(roles.get(role, []) + found[role])) for role in ("title", "text")}
        columns.check_named(found, self.header, self._options, ("title", "text"))
        if not (found["title"] or found["text"]):
            raise columns.no_text(self.header)
        roles |= found
        self._own = names.OWN_MARK in self.header
        self._cited = {role: roles[role] for role in (*names.CITATION_ROLES, "last_page") if roles[role]}
        ids = filter(None, (_take_id(dict(row), roles["id"]) for row in sample))
        # Beside an id 1.1, the id 1.0 is a name.
        self._floated = self._table.cells and not self._own and all(unfloated(id) != id for id in ids)
        self._label = next(iter(roles["label"]), "")
        self._screening = self._options.task == "screen" or (
            normal(self._label) in names.DECISIONS and "label" not in self._options.columns
        )
        cells = [row.get(self._label) for row in sample]
        self._marks = (
            ";" if self._own else decisions.separators_of(cells, normal(self._label) in names.PLURALS)
        )
        self._spellings = decisions.Spellings(
            map(self._labels_in, cells if self._label else ()), self._options.classes
        )

    def _widen(self, row: Row) -> None:
        """In JSON and in tagged formats, a column can first appear on the last row."""
        new = [column for column in row if column not in self.header]
        self.header.update(dict.fromkeys(new))
        limits.check(len(self.header), limits.MAX_COLUMNS, "columns")
        if columns.may_have_roles(new, self._table.names, self._options):
            self._find_roles([row, *(first for _, first in self._first)])

    def _record(self, row: Row) -> Record:
        """Whatever is left of the row once the id, title and text are out is kept as its fields."""
        fields, roles = plain_row(row), self.roles
        title, text = _take(fields, roles["title"]), _take(fields, roles["text"])
        limits.check(len(title) + len(text), limits.MAX_DOCUMENT_CHARS, "characters in a document")
        id = _take_id(fields, roles["id"])
        id = unfloated(id) if self._floated else id
        if not fields and not self._decided:
            return Record(id, title, text)
        citation = citation_in(fields, self._cited)
        spans, labels = self._take_spans(fields), self._take_labels(fields)
        noted = take_notes(fields, roles["notes"])
        if self._own:
            fields = {
                name: one for name, one in fields.items() if not (name in _OWN_EXTRAS and is_blank(one))
            }
        elif labels is None and "label" not in self._options.columns:
            labels = self._checked(decisions.labels_in(noted["label"])) if "label" in noted else self._decided
        if noted:
            id, spans = as_text(noted.get("id")) or id, spans + as_list(noted.get("highlights"))
        record = Record(id, title, text, labels, (), citation, fields)
        return replace(record, highlights=highlights_in(spans, record, self._meant)) if spans else record

    def _take_labels(self, fields: Row) -> Labels:
        if self._label not in fields:
            return None
        value = fields[self._label]
        labels = self._labels_in(value)
        if not self._own:  # only highlit writes an empty list to mean "none of the classes"
            labels = tuple(dict.fromkeys(map(self._spelt, labels or ()))) or None
        labels = self._checked(labels)
        if normal(self._label) in ("label", "labels") and (labels is not None or is_blank(value)):
            del fields[self._label]
        return labels

    def _spelt(self, label: str) -> str:
        return self._spellings.usual(label) if self._file_name and not self._own else label

    def _meant(self, label: str) -> str:
        """A highlight's label. Other names than the file's decisions are entities: PICO's "I" is no vote."""
        label = self._spelt(label)
        return (self._checked((label,)) or (label,))[0] if label in self._spellings.counts else label

    def _labels_in(self, value: Any) -> Labels:
        return (
            decisions.labels_in_cell(value, self._marks) if self._table.cells else decisions.labels_in(value)
        )

    def _checked(self, labels: Labels) -> Labels:
        try:
            return decisions.screened(labels) if self._screening else labels
        except InputError as error:
            hint = f" If the column {shown(self._label)} holds something else: {columns.fix('label', '')}"
            raise InputError(f"{error}{hint if self._label else ''}") from None

    def _take_spans(self, fields: Row) -> list[Any]:
        """A column with a usual name may hold anything, such as key points: then it stays a field."""
        spans: list[Any] = []
        for column in filter(fields.__contains__, (*self.roles["highlights"], self._label)):
            value = unpacked(fields[column]) if self._table.cells else fields[column]
            if are_spans(value) or (column != self._label and self._holds_phrases(column, value)):
                spans += [] if is_blank(value) else as_list(value)
                del fields[column]
        return spans

    def _holds_phrases(self, column: str, value: Any) -> bool:
        listed = isinstance(value, list) and normal(column) in ("highlights", "rationales")
        return listed or is_blank(value) or "highlights" in self._options.columns


def _with_row(record: Record, row: Row) -> InputRow:
    return InputRow(**{name: getattr(record, name) for name in Record.__match_args__}, row=plain(row))


def _take(fields: Row, candidates: list[str]) -> str:
    """Remove and return the first value. Later columns stay as fields, unless they only repeat it."""
    found = ""
    for column in candidates:
        text = fields.get(column)
        if type(text) is not str:
            text = "\n".join(map(as_text, as_list(text)))
        if not found or found.isspace() or text == found:
            found = text or found
            fields.pop(column, None)
    return found


def _take_id(fields: Row, candidates: list[str]) -> str:
    """A column such as PMID says more than that it is the id, so it also stays a field."""
    for column in candidates:
        value = fields.pop(column, None) if column in ("id", "ID", "Id") else fields.get(column)
        if id := as_text(value).strip():
            return id
    return ""

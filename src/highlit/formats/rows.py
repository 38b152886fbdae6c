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
from highlit.formats.notes import read_notes
from highlit.formats.spans import are_spans, highlights_in
from highlit.formats.table import InputRow, Options, PlacedError, Row, Table
from highlit.formats.values import as_list, as_text, is_blank, plain, shown, unpacked
from highlit.records import Citation, Record

_SAMPLE = 200
_OWN_EXTRAS = (names.OWN_MARK, "prediction", "probabilities")
_NO_CITATION = Citation()


class Layout:
    """A table's columns and their roles, found from its first rows. Iterate once for the records."""

    def __init__(self, table: Table, options: Options, file_name: str = "") -> None:
        self.table, self.options = table, options
        self._rows = iter(table.rows)
        self._first = list(islice(self._rows, _SAMPLE))
        self._decided = decisions.decision_in_file_name(file_name)
        self.header: dict[str, None] = dict.fromkeys(column for _, row in self._first for column in row)
        self.roles: columns.Roles = {}

    @property
    def used(self) -> dict[str, str]:
        return {role: found[0] for role in names.ROLES if (found := self.roles.get(role))}

    def __iter__(self) -> Iterator[Record]:
        if not self._first:
            return
        self._find_roles([row for _, row in self._first])
        self._check_named("title", "text")
        if not (self.roles["title"] or self.roles["text"]):
            raise columns.no_text(self.header)
        seen = self.header.keys()
        keep_rows = self.options.keep_rows and self.table.names is None  # tags make no columns to keep
        for number, row in chain(self._first, self._rows):
            try:
                if not row.keys() <= seen:
                    self._widen(row)
                record = self._record(row)
                yield _with_row(record, row) if keep_rows else record
            except InputError as error:
                raise PlacedError.at(number, error, self.table.unit) from None
        self._check_named(*names.ROLES)

    def _find_roles(self, sample: list[Row]) -> None:
        limits.check(len(self.header), limits.MAX_COLUMNS, "columns")
        found = columns.find_roles(list(self.header), sample, self.table.names, self.options)
        self.roles = (
            found
            | {role: self.roles[role] for role in ("id", "label") if self.roles.get(role)}
            | {
                role: list(dict.fromkeys(self.roles.get(role, []) + found.get(role, [])))
                for role in ("title", "text")
            }
        )
        self._own = names.OWN_MARK in self.header
        self._cited = {role: found[role] for role in (*names.CITATION_ROLES, "last_page") if found.get(role)}
        self._label = next(iter(self.roles.get("label", ())), "")
        cells = [row.get(self._label) for _, row in self._first]
        separators = decisions.separators_of(cells, normal(self._label) in names.PLURALS)
        self._separators = ";" if self._own else separators
        self._screening = self.options.task == "screen" or (
            normal(self._label) in names.DECISIONS and "label" not in self.options.columns
        )

    def _widen(self, row: Row) -> None:
        """In JSON and in tagged formats, a column can first appear on the last row."""
        new = [column for column in row if column not in self.header]
        self.header.update(dict.fromkeys(new))
        limits.check(len(self.header), limits.MAX_COLUMNS, "columns")
        wanted = {normal(name) for name in self.options.columns.values() if name}
        tags = {tag for own in (self.table.names or {}).values() for tag in own}
        if any(column in tags or normal(column) in names.KNOWN or normal(column) in wanted for column in new):
            self._find_roles([row, *(first for _, first in self._first)])

    def _check_named(self, *roles: str) -> None:
        for role in roles:
            if (name := self.options.columns.get(role)) and not self.roles[role]:
                raise columns.no_such_column(role, name, self.header)

    def _record(self, row: Row) -> Record:
        """Whatever is left of the row once the id, title and text are out is kept as its fields."""
        row, roles = row.copy(), self.roles
        title, text = _take(row, roles["title"]), _take(row, roles["text"])
        limits.check(len(title) + len(text), limits.MAX_DOCUMENT_CHARS, "characters in a document")
        id = _take_id(row, roles.get("id", ()))
        if not row and not self._decided:
            return Record(id, title, text)
        fields = {name: plain(value) for name, value in row.items()}
        citation = citation_in(fields, self._cited) if self._cited else _NO_CITATION
        spans, labels = self._take_spans(fields), self._take_labels(fields)
        noted = self._take_notes(fields) if roles.get("notes") else {}
        if labels is None and not self._own and "label" not in self.options.columns:
            labels = (
                self._checked(decisions.labels_in(noted.get("label"))) if "label" in noted else self._decided
            )
        if self._own:
            for name in _OWN_EXTRAS:
                if is_blank(fields.get(name)):
                    fields.pop(name, None)
        record = Record(as_text(noted.get("id")) or id, title, text, labels, (), citation, fields)
        spans += as_list(noted.get("highlights"))
        return replace(record, highlights=highlights_in(spans, record)) if spans else record

    def _take_labels(self, fields: Row) -> Labels:
        if self._label not in fields:
            return None
        value = fields[self._label]
        if self.table.cells:
            labels = decisions.labels_in_cell(value, self._separators)
        else:
            labels = decisions.labels_in(value)
        # Only highlit writes an empty list to mean "none of the classes".
        labels = self._checked(labels if self._own else labels or None)
        if normal(self._label) in ("label", "labels") and (labels is not None or is_blank(value)):
            del fields[self._label]
        return labels

    def _checked(self, labels: Labels) -> Labels:
        try:
            return decisions.screened(labels) if self._screening else labels
        except InputError as error:
            hint = f" If the column {shown(self._label)} holds something else: {columns.fix('label', '')}"
            raise InputError(f"{error}{hint * bool(self._label)}") from None

    def _take_spans(self, fields: Row) -> list[Any]:
        """A column with a usual name may hold anything, such as key points: then it stays a field."""
        spans: list[Any] = []
        for column in (*self.roles.get("highlights", ()), self._label):
            value = unpacked(fields.get(column)) if self.table.cells else fields.get(column)
            if are_spans(value) or (column != self._label and self._holds_phrases(column, value)):
                spans += [] if is_blank(value) else as_list(value)
                fields.pop(column, None)
        return spans

    def _holds_phrases(self, column: str, value: Any) -> bool:
        listed = isinstance(value, list) and normal(column) in ("highlights", "rationales")
        return listed or is_blank(value) or "highlights" in self.options.columns

    def _take_notes(self, fields: Row) -> Row:
        """The id, label and highlights that notes carry. What else highlit noted becomes fields again."""
        noted: Row = {}
        for column in self.roles["notes"]:
            text = "\n".join(map(as_text, as_list(fields.get(column))))
            own, rest = read_notes(text)
            if own:
                fields[column] = rest
                noted |= own
            elif "label" not in noted and (decision := decisions.decision_in_notes(text)):
                noted["label"] = list(decision)
        carried = noted.pop("fields", None)
        fields |= {name: noted.pop(name) for name in list(noted) if name not in ("id", "label", "highlights")}
        fields |= carried if isinstance(carried, dict) else {}
        return noted


def _with_row(record: Record, row: Row) -> InputRow:
    return InputRow(**{name: getattr(record, name) for name in Record.__match_args__}, row=plain(row))


def _take(row: Row, candidates: list[str]) -> str:
    """Remove and return the first value. Later columns stay as fields, unless they only repeat it."""
    found = ""
    for column in candidates:
        value = row.get(column)
        text = "\n".join(map(as_text, value)) if type(value) is list else as_text(value)
        if not found.strip() or text == found:
            found = text or found
            row.pop(column, None)
    return found


def _take_id(row: Row, candidates: Any) -> str:
    """A column such as PMID says more than that it is the id, so it also stays a field."""
    for column in candidates:
        value = row.pop(column, None) if column in ("id", "ID", "Id") else row.get(column)
        if id := as_text(value).strip():
            return id
    return ""

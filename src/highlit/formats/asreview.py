"""ASReview's project files, versions 1 to 3, in: the data set that was screened, with the decisions."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import zip_longest

from highlit.errors import InputError
from highlit.formats import archives, delimited, limits, ris, spreadsheets
from highlit.formats.files import File
from highlit.formats.table import Row, Rows, Table
from highlit.formats.values import as_text, is_blank

_RESULTS, _RECORDS = ("results.db", "results.sql"), ("results.db", "data_store.db")
_COLUMNS = ("record_id", "title", "label", "note", "notes", "tags")
_MISALIGNED = "its decisions do not line up with its data set. Export it from ASReview as CSV or RIS."


def recognises(file: File) -> bool:
    inside = archives.zip_names(file)
    return "project.json" in inside and any(name.startswith("data/") for name in inside)


def read(file: File) -> Iterator[Table]:
    with archives.open_zip(file) as archive:
        members = {member.name: member for member in archives.in_zip(file, archive)}
        project = _project(members["project.json"])
        data = [member for name, member in members.items() if name.startswith("data/")]
        if len(data) != 1:
            raise InputError(f"this ASReview project has {len(data)} data sets, not one. Export it as CSV.")
        # In a simulation the machine replays the data set's own labels, so nobody decided anything there.
        results = [] if project.get("mode") == "simulate" else _results(members)
        table = next(_data_set(replace(data[0], options=replace(data[0].options, format=None))), None)
        if table and not any(result.get("label") is not None for result in results):
            yield table
        elif table:
            names = table.names and {**table.names, "label": ("asreview_label",)}
            yield replace(table, rows=_with_results(table.rows, results), names=names)


def _data_set(file: File) -> Iterator[Table]:
    if spreadsheets.recognises(file):
        return spreadsheets.read(file)
    return ris.read(file) if file.suffix in (".ris", ".txt") else delimited.read(file)


def _project(file: File) -> Row:
    limits.check_record(file.size)
    try:
        return dict(json.loads(file.content()))
    except (ValueError, TypeError, RecursionError):
        raise InputError("the project.json of this ASReview project is damaged.") from None


def _results(members: dict[str, File]) -> list[Row]:
    """For each row of the data set, its decision and note and, from version 2 on, its title."""
    if any(name.endswith(("result.json", "result.h5")) for name in members):
        raise InputError("this project is from ASReview 0. Open it in ASReview 1 and export it again.")
    decided = {result.get("record_id"): result for result in _table(members, _RESULTS, "results")}
    # Both tables list the records in the data set's order.
    records = _table(members, _RECORDS, "record") or _table(members, _RESULTS, "record_table")
    results = [record | decided.pop(record.get("record_id"), {}) for record in records]
    if decided:
        raise InputError(_MISALIGNED)
    return results


def _with_results(rows: Rows, results: list[Row]) -> Rows:
    """A decision must never land on another record, so the counts and the titles have to agree."""
    for numbered, result in zip_longest(rows, results):
        if numbered is None or result is None or not _is_about(result, numbered[1]):
            raise InputError(_MISALIGNED)
        number, row = numbered
        note = result.get("note") or result.get("notes")
        extras = {"asreview_note": note, "asreview_tags": result.get("tags")}
        row |= {name: value for name, value in extras.items() if not is_blank(value) and value != "[]"}
        yield number, row | {"asreview_label": result.get("label")}


def _is_about(result: Row, row: Row) -> bool:
    start = "".join(as_text(result.get("title")).split()[:2])
    return not start.isascii() or any(start in "".join(as_text(value).split()) for value in row.values())


def _table(members: dict[str, File], files: tuple[str, ...], name: str) -> list[Row]:
    """The rows of a table, from the first database that has it."""
    # Neither a view nor a generated column is read, as either could compute for ever.
    query = """SELECT columns.name FROM sqlite_master AS tables, pragma_table_info(tables.name) AS columns
        WHERE tables.name = ? AND tables.type = 'table' AND rootpage > 0"""
    for member in members.values():
        if member.name.rpartition("/")[2] in files:
            with _database(member) as database:
                if columns := [one for (one,) in database.execute(query, (name,)) if one in _COLUMNS]:
                    rows = database.execute(f"SELECT {', '.join(columns)} FROM {name} ORDER BY rowid")
                    return [row for _, row in member.metered(enumerate(map(dict, rows)))]
    return []


@contextmanager
def _database(file: File) -> Iterator[sqlite3.Connection]:
    content = bytearray(file.content())
    content[18:20] = b"\1\1"  # a database in memory cannot be in write-ahead mode
    try:
        with closing(sqlite3.connect(":memory:")) as database:
            database.deserialize(content)
            database.execute("PRAGMA trusted_schema = OFF")
            database.row_factory = sqlite3.Row
            yield database
    except sqlite3.Error as error:
        raise InputError(f"the database {file.name} in this ASReview project is damaged ({error}).") from None

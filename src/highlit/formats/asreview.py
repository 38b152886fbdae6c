"""ASReview's project files, versions 1 to 3, in: the data set that was screened, with the decisions."""

import json
import sqlite3
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import count
from typing import Any

from highlit.errors import InputError
from highlit.formats import archives, delimited, ris, spreadsheets
from highlit.formats.files import File
from highlit.formats.table import Row, Table
from highlit.formats.values import as_text, is_blank, shown

_RESULTS, _RECORDS = ("results.db", "results.sql"), ("results.db", "data_store.db")


def recognises(file: File) -> bool:
    inside = archives.zip_names(file)
    return "project.json" in inside and any(name.startswith("data/") for name in inside)


def read(file: File) -> Iterator[Table]:
    with archives.open_zip(file) as archive:
        members = {member.name: member for member in archives.in_zip(file, archive)}
        project = _project(archive, file)
        data = [member for name, member in members.items() if name.startswith("data/")]
        if len(data) != 1:
            raise InputError(f"this ASReview project has {len(data)} data sets, not one. Export it as CSV.")
        # In a simulation the machine replays the data set's own labels, so nobody decided anything there.
        decided = {} if project.get("mode") == "simulate" else _decisions(members)
        table = next(_data_set(replace(data[0], options=replace(data[0].options, format=None))), None)
        if table:
            names = table.names and {**table.names, "label": ("asreview_label",)}
            yield replace(table, rows=_with_decisions(table.rows, decided), names=names)


def _data_set(file: File) -> Iterator[Table]:
    if spreadsheets.recognises(file):
        return spreadsheets.read(file)
    return ris.read(file) if file.suffix in (".ris", ".txt") else delimited.read(file)


def _project(archive: zipfile.ZipFile, file: File) -> Row:
    file.check_loadable(archive.getinfo("project.json").file_size)
    try:
        return dict(json.loads(archive.read("project.json")))
    except (ValueError, TypeError, RecursionError):
        raise InputError("the project.json of this ASReview project is damaged.") from None


def _decisions(members: dict[str, File]) -> dict[Any, Row]:
    """By the row of the data set, counted from 0."""
    if any(name.endswith(("result.json", "result.h5")) for name in members):
        raise InputError("this project is from ASReview 0. Open it in ASReview 1 and export it again.")
    records = {row.get("record_id"): row for row in _table(members, _RECORDS, "record")}
    # Version 1 has no table of records, but lists their ids in the data set's order.
    listed = enumerate(_table(members, _RESULTS, "record_table"))
    records = records or {row.get("record_id"): {"dataset_row": place} for place, row in listed}
    decided = {}
    for result in _table(members, _RESULTS, "results"):
        if result.get("label") is not None:
            if result.get("record_id") not in records:
                raise InputError(
                    f"a decision is for record {shown(result.get('record_id'))}, which is missing."
                )
            decided[records[result.get("record_id")].get("dataset_row")] = result | {
                "title": records[result.get("record_id")].get("title")
            }
    return decided


def _with_decisions(rows: Iterable[tuple[int, Row]], decided: dict[Any, Row]) -> Iterator[tuple[int, Row]]:
    places = count()
    for (number, row), place in zip(rows, places, strict=False):
        result = decided.get(place, {})
        if result and not _is_about(result, row):
            raise InputError(
                "its decisions do not line up with its data set. Export it from ASReview as CSV."
            )
        extras = {
            "asreview_note": result.get("note") or result.get("notes"),
            "asreview_tags": result.get("tags"),
        }
        row |= {name: value for name, value in extras.items() if not is_blank(value) and value != "[]"}
        yield (
            number,
            (row | {"asreview_label": result.get("label", row.get("asreview_label"))} if decided else row),
        )
    if any(
        not isinstance(place, int) or place >= next(places)
        for place in [max(decided, default=-1, key=_order)]
    ):
        raise InputError("it has decisions for more records than its data set holds. Export it as CSV.")


def _order(place: Any) -> float:
    return place if isinstance(place, int) else float("inf")


def _is_about(result: Row, row: Row) -> bool:
    """A decision must never land on another record, so the title is compared where ASReview stored it."""
    start = "".join(as_text(result["title"]).split())[:20]
    return not start.isascii() or any(start in "".join(as_text(value).split()) for value in row.values())


def _table(members: dict[str, File], files: tuple[str, ...], name: str) -> list[Row]:
    """The rows of a table, from the first database that has it. Never a view, which could run for ever."""
    for member in members.values():
        if member.name.rpartition("/")[2] in files:
            with _database(member) as database:
                query = "SELECT 1 FROM sqlite_master WHERE name = ? AND type = 'table' AND rootpage > 0"
                if database.execute(query, (name,)).fetchone():
                    return [dict(row) for row in database.execute(f"SELECT * FROM {name} ORDER BY rowid")]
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

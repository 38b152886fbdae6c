"""The log of decisions as a table that is safe to open in a spreadsheet."""

import csv
import io
from typing import TYPE_CHECKING

from highlit.formats.delimited import escaped

if TYPE_CHECKING:
    from highlit.project import Project
    from highlit.project.answers import Entry

COLUMNS = (
    *("entry", "time", "reviewer", "stage", "id", "title", "action", "label"),
    *("reason", "note", "highlights", "drawn", "undone"),
)


def table(project: "Project", reviewer: str | None) -> bytes:
    text = io.StringIO()
    rows = csv.writer(text)
    rows.writerow(COLUMNS)
    rows.writerows(map(escaped, _row(project, entry)) for entry in project.log(reviewer=reviewer))
    return text.getvalue().encode("utf-8-sig")  # without the byte-order mark, Excel garbles every accent


def _row(project: "Project", entry: "Entry") -> tuple[int | str, ...]:
    return (
        *(entry.seq, entry.time, entry.reviewer, entry.stage, entry.id, entry.title, entry.action),
        "; ".join(entry.labels or ()),
        *(entry.reason, entry.note, _quotes(project, entry), entry.drawn),
        "yes" if entry.undone else "no",
    )


def _quotes(project: "Project", entry: "Entry") -> str:
    """A line for each highlight. Its offsets count in the record that was read, which may be a duplicate."""
    if not entry.highlights or not entry.id:  # the record is gone if its import was undone
        return ""
    record = next(one for one in project.merged_records(entry.id) if one.id == entry.id)
    return "\n".join(
        f"{mark.field} {mark.start}-{mark.end}{f' ({mark.label})' if mark.label else ''}: "
        + " ".join(getattr(record, mark.field)[mark.start : mark.end].split())
        for mark in entry.highlights
    )

"""Data that is already in Python: dicts, strings and data frames."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

from highlit.errors import InputError
from highlit.formats.grid import unique
from highlit.formats.json_files import by_row
from highlit.formats.table import PlacedError, Row, Rows, Table
from highlit.formats.values import as_text, plain, shown
from highlit.records import Highlight


def is_frame(source: object) -> bool:
    return hasattr(source, "columns") and hasattr(source, "itertuples")


def frame_table(frame: Any) -> Table:
    """A pandas DataFrame. An index with a name, such as "id", is a column like any other."""
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    header = unique(frame.columns)
    rows = (dict(zip(header, cells, strict=True)) for cells in frame.itertuples(index=False, name=None))
    return Table(enumerate(rows, 1), "row", cells=True)


def items_of(source: object) -> list[Any]:
    """The items as a list, since a source can be read many times and a generator only once."""
    if isinstance(source, Mapping):
        return list(by_row(plain(source)))
    if hasattr(source, "to_dicts"):  # Polars iterates over columns
        return list(source.to_dicts())
    if isinstance(source, bytes) or not isinstance(source, Iterable):
        raise InputError(f"Cannot read {shown(source)}. Give a path, a DataFrame or a list of dicts.")
    return source if isinstance(source, list) else list(source)


def items_table(items: Iterable[tuple[int, Any]]) -> Table:
    return Table(_rows(items), "record")


def _rows(items: Iterable[tuple[int, Any]]) -> Rows:
    known: set[str] = set()
    for number, item in items:
        if type(item) is not dict or not item.keys() <= known or "highlights" in item:
            item = _row(number, item)
            known.update(item)
        yield number, item


def _row(number: int, item: Any) -> Row:
    if isinstance(item, str) or (not isinstance(item, Mapping) and item is not None and plain(item) is None):
        return {"text": item}  # a Series of texts has NaN for a missing one
    if not isinstance(item, Mapping):
        raise PlacedError.at(number, f"a record is a dict with a text, not {shown(item)}.", "record")
    row = {as_text(name): value for name, value in item.items()}
    if isinstance(spans := row.get("highlights"), list | tuple):
        row["highlights"] = [asdict(span) if isinstance(span, Highlight) else span for span in spans]
    return row

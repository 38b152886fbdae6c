"""Texts as people hold them: in lists, arrays, Series and DataFrames."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from highlit.errors import InputError
from highlit.formats import columns, names, read
from highlit.records import FIELDS, Field, Record

Texts = Iterable[Any]


def records(texts: Texts) -> list[Record]:
    rows = as_list(_rows(texts), "texts")
    return _by_content(rows) if rows and all(map(_lacks_text, rows)) else list(map(_record, rows))


def as_list(values: Any, name: str, length: int | None = None) -> list[Any]:
    if isinstance(values, str | bytes | Mapping) or not np.iterable(values):
        raise InputError(f"The {name} must be a list with one entry per text, not {values!r:.60}.")
    found = list(values.to_pylist() if hasattr(values, "to_pylist") else values)
    if length is not None and len(found) != length:
        raise InputError(f"There are {length} texts but {len(found)} {name}.")
    return found


def is_missing(value: Any) -> bool:
    """None, NaN, pandas' NA, or a blank cell."""
    if isinstance(value, str):
        return not value.strip()
    if isinstance(value, float | np.floating):
        return bool(np.isnan(value))
    return value is None or type(value).__name__ == "NAType"


def _rows(texts: Any) -> Any:
    """A table's rows: the cells of its only column, or dicts."""
    if hasattr(texts, "toarray"):
        raise InputError("Give the texts themselves, not features made from them.")
    if hasattr(texts, "to_pylist") or len(getattr(texts, "shape", ())) != 2:
        return texts
    cells = np.asarray(texts, object)
    if cells.shape[1] == 1:
        return cells[:, 0]
    if not hasattr(texts, "columns"):
        return cells
    return [dict(zip(texts.columns, row, strict=True)) for row in cells]


def _lacks_text(row: Any) -> bool:
    """Whether the text may be under a name of the user's own, and not just absent beside a title."""
    if not isinstance(row, Mapping) or _column(tuple(row), "text"):
        return False
    return list(row) != [_column(tuple(row), "title")]


def _by_content(rows: list[Any]) -> list[Record]:
    """No column is called "text" or "abstract", so it is found as in a file."""
    try:
        return as_list(read(rows, columns={"id": None, "label": None}), "rows that hold any", len(rows))
    except InputError as error:
        cause = columns.without_fix(error)
        raise InputError(f"{cause} Give the column of texts alone, or name it 'text'.") from None


def _record(text: Any) -> Record:
    if isinstance(text, Record):
        return text
    if isinstance(text, Mapping):
        title, body = (_column(tuple(text), field) for field in FIELDS)
        if title or body:
            return Record(title=_text(title and text[title]), text=_text(body and text[body]))
    return Record(text=_text(text))


@lru_cache
def _column(header: tuple[Any, ...], field: Field) -> Any:
    """The column with the most usual name for the field, the last of equals, or None."""
    named = {str(column): column for column in header}
    return next((named[name] for name in columns.matching(reversed(named), names.USUAL[field])), None)


def _text(value: Any) -> str:
    if not (isinstance(value, str) or is_missing(value)):
        raise InputError(f"A text must be a string, not {value!r:.60}.")
    return str(value) if isinstance(value, str) else ""

"""Texts and labels as people hold them: lists, arrays, Series and DataFrames."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from highlit.errors import InputError
from highlit.records import Record

Texts = Iterable[Any]
_SEVERAL = (list, tuple, set, frozenset, np.ndarray)


def records(texts: Texts) -> list[Record]:
    if hasattr(texts, "columns") and len(texts.columns) > 1:
        from highlit.formats import read

        named = [name for name in texts.columns if str(name).lower() in ("title", "text", "abstract")]
        return list(map(_record, texts[named].to_dict("records"))) if named else list(read(texts))  # type: ignore[index]
    if hasattr(texts, "columns") or getattr(texts, "shape", ())[1:] == (1,):
        texts = np.asarray(texts, object)[:, 0]
    return list(map(_record, as_list(texts, "texts")))


def as_list(values: Any, name: str, length: int | None = None) -> list[Any]:
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        raise InputError(f"{name} must be a list with one entry per document, not a {type(values).__name__}.")
    values = list(values)
    if length is not None and len(values) != length:
        raise InputError(f"There are {length} texts but {len(values)} {name}.")
    return list(values)


def by_class(table: Any, name: str) -> dict[Any, list[str]]:
    """A mapping from each class to one string or to several."""
    if table is None:
        return {}
    if isinstance(table, Mapping):
        lists = {
            _plain(k): list(own) if isinstance(own, Iterable) and not isinstance(own, str) else [own]
            for k, own in table.items()
        }
        if all(isinstance(text, str) for own in lists.values() for text in own):
            return lists
    raise InputError(f"{name} must be a dict from each class to its strings, not {table!r:.60}.")


def columns(labels: Any) -> list[Any] | None:
    """The classes of a table of 0 and 1, in its order."""
    shape: tuple[int, ...] = getattr(labels, "shape", ())
    if len(shape) != 2 or shape[1] < 2:
        return None
    return list(map(_plain, getattr(labels, "columns", range(shape[1]))))


def label_sets(labels: Any, length: int) -> tuple[list[tuple[Any, ...] | None], bool]:
    """Each document's labels, None where they are missing, and whether documents may have several."""
    if hasattr(labels, "columns") or getattr(labels, "ndim", 1) == 2:
        table = np.asarray(labels)
        if table.shape[1] > 1 and not np.isin(table, (0, 1)).all():
            raise InputError("A table of labels must hold 0 or 1, with one column per class.")
        names = np.array(columns(labels), object)
        labels = table[:, 0] if table.shape[1] == 1 else [names[row == 1] for row in table]
    labels = as_list(labels, "labels", length)
    sets = [
        None if is_missing(own) else tuple(map(_plain, own if isinstance(own, _SEVERAL) else [own]))
        for own in labels
    ]
    return sets, any(isinstance(own, _SEVERAL) for own in labels)


def is_missing(value: Any) -> bool:
    """None, NaN, or pandas' NA."""
    return (
        value is None
        or type(value).__name__ == "NAType"
        or (isinstance(value, float | np.floating) and np.isnan(value))
    )


def _plain(label: Any) -> Any:
    label = label.item() if isinstance(label, np.generic) else label
    if not isinstance(label, str | int | float):
        raise InputError(f"A label is a string or a number, not {label!r}.")
    return label


def _record(text: Any) -> Record:
    if isinstance(text, Record):
        return text
    if isinstance(text, Mapping):
        parts = {str(key).lower(): value for key, value in text.items()}
        if parts.keys() & {"title", "text", "abstract"}:
            return Record(
                title=_text(parts.get("title")), text=_text(parts.get("text", parts.get("abstract")))
            )
    return Record(text=_text(text))


def _text(value: Any) -> str:
    if not (isinstance(value, str) or is_missing(value)):
        raise InputError(f"A text must be a string, not {value!r:.60}.")
    return str(value) if isinstance(value, str) else ""

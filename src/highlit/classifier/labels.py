"""Labels as people hold them: one for each text, several, or a table of 0 and 1."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from highlit.classifier.inputs import as_list, is_missing
from highlit.errors import InputError

_SEVERAL = (list, tuple, set, frozenset, np.ndarray)
_NUMBER = (int, float, np.number, np.bool_)


@dataclass(frozen=True)
class Labels:
    """`sets` holds each text's labels, or None where they are missing. A table gives `columns`."""

    sets: list[tuple[Any, ...] | None]
    multilabel: bool
    columns: list[Any] | None = None

    @classmethod
    def of(cls, given: Any, length: int, classes: Sequence[Any] = ()) -> Self:
        """`classes` names the columns of a table that has no names of its own."""
        names = list(given.columns) if hasattr(given, "columns") else None
        given = given.toarray() if hasattr(given, "toarray") else given
        if getattr(given, "ndim", 1) != 2 and names is None:
            rows = as_list(given, "labels", length)
            return cls._of_table(rows, list(classes)) if _is_table(rows) else cls._of_rows(rows)
        rows = as_list(np.asarray(given, object), "labels", length)
        if given.shape[1] == 1:
            return cls._of_rows([row[0] for row in rows])
        if not _is_table(rows):
            raise InputError("A table of labels must hold 0 or 1, with one column per class.")
        return cls._of_table(rows, names or list(classes))

    @classmethod
    def _of_rows(cls, rows: list[Any]) -> Self:
        return cls(list(map(_set, rows)), any(isinstance(row, _SEVERAL) for row in rows))

    @classmethod
    def _of_table(cls, rows: list[Any], names: list[Any]) -> Self:
        columns = list(map(plain, names or range(len(rows[0]))))
        if len(set(columns)) != len(rows[0]):
            listed = ", ".join(map(repr, dict.fromkeys(columns)))
            raise InputError(f"The table of labels must have one column for each of {listed}.")
        sets = [tuple(name for name, cell in zip(columns, row, strict=True) if cell) for row in rows]
        return cls([*sets], True, columns)

    def classes(self, hinted: Iterable[Any]) -> NDArray[Any]:
        """Those of the labels and those with hints alone: in a table's order, or else sorted."""
        found = {label for own in self.sets for label in own or ()} | set(hinted)
        if self.columns:
            if strays := found - set(self.columns):
                raise InputError(f"The table of labels has no column for {min(strays, key=str)!r}.")
            return class_array(self.columns)
        if not found:
            raise InputError("There are no classes to learn: give labels, keywords or descriptions.")
        if len(kinds := {isinstance(label, str): repr(label) for label in sorted(found, key=str)}) > 1:
            raise InputError(f"Classes must be all strings or all numbers: {kinds[True]}, {kinds[False]}.")
        return class_array(sorted(found))


class Names(dict[Any, str]):
    """The name by which learners know each class. It is the same for 1, 1.0 and True."""

    def __init__(self, classes: NDArray[Any]) -> None:
        super().__init__((label, str(label)) for label in classes.tolist())

    def __missing__(self, label: Any) -> str:
        return str(label)


def class_array(classes: Sequence[Any]) -> NDArray[Any]:
    return np.array(classes, object if any(isinstance(label, str) for label in classes) else None)


def plain(label: Any) -> Any:
    label = label.item() if isinstance(label, np.generic) else label
    if not isinstance(label, str | int | float) or label != label:
        raise InputError(f"A label is a string or a number, not {label!r:.60}.")
    return label


def _set(row: Any) -> tuple[Any, ...] | None:
    if isinstance(row, _SEVERAL):
        return tuple(plain(label) for label in row if not is_missing(label))
    return None if is_missing(row) else (plain(row),)


def _is_table(rows: list[Any]) -> bool:
    """Whether the rows are equally long and hold only 0 and 1. As sets of labels, those would say nothing."""
    if not rows or not all(isinstance(row, list | tuple | np.ndarray) for row in rows):
        return False
    even = all(len(row) == len(rows[0]) > 1 for row in rows)
    return even and all(isinstance(cell, _NUMBER) and cell in (0, 1) for row in rows for cell in row)

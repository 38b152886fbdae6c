"""The one error that users are meant to see."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from numbers import Integral
from typing import TypeVar

T = TypeVar("T")


class InputError(ValueError):
    """Something that the user gave cannot be used. The message is one line and names the cause."""


def pick(table: Mapping[str, T], name: str, kind: str) -> T:
    """The entry that a user named, or an error that lists the choices."""
    if not isinstance(name, str) or name not in table:
        raise InputError(f"Unknown {kind} {name!r}. Choose from: {', '.join(table)}.")
    return table[name]


def whole(value: object, what: str, least: int = 0) -> int:
    if not (isinstance(value, Integral) and int(value) >= least):
        raise InputError(f"{what} must be a whole number of at least {least}, not {value!r:.60}.")
    return int(value)


@contextmanager
def needs_extra(extra: str, feature: str) -> Iterator[None]:
    """Turn a failed import inside the block into the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
        command = f'{python} -m pip install "highlit[{extra}]"'
        raise InputError(f"{feature} needs {error.name}. Run: {command}") from error

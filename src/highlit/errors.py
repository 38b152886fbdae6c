"""The one error that users are meant to see."""

import sys
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from numbers import Integral
from typing import TypeVar

T = TypeVar("T")
Name = TypeVar("Name", bound=str)


class InputError(ValueError):
    """Something that the user gave cannot be used. The message is one line and names the cause."""


def one_of(choices: Collection[str], name: Name, kind: str) -> Name:
    """The name that a user gave, or an error that lists the choices."""
    if not isinstance(name, str) or name not in choices:
        raise InputError(f"Unknown {kind} {name!r}. Choose from: {', '.join(choices)}.")
    return name


def pick(table: Mapping[str, T], name: str, kind: str) -> T:
    return table[one_of(table, name, kind)]


def whole(value: object, what: str, least: int = 0, most: int = 2**32 - 1) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not least <= int(value) <= most:
        raise InputError(f"The {what} must be a whole number from {least} to {most:,}, not {value!r:.60}.")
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

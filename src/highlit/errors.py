"""The one error that users are meant to see."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")


class InputError(ValueError):
    """Something that the user gave cannot be used. The message is one line and names the cause."""


def pick(table: Mapping[str, T], name: str, kind: str) -> T:
    """The entry that a user named, or an error that lists the choices."""
    if not isinstance(name, str) or name not in table:
        raise InputError(f"Unknown {kind} {name!r}. Choose from: {', '.join(table)}.")
    return table[name]


@contextmanager
def needs_extra(extra: str, feature: str) -> Iterator[None]:
    """Turn a failed import inside the block into the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise InputError(
            f'{feature} needs {error.name}. In highlit\'s folder, run: pip install ".[{extra}]"'
        ) from error

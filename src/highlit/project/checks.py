"""Checks of the plain values that users pass."""

import os
import re
from collections.abc import Iterable
from numbers import Integral, Real
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from highlit.errors import InputError

MAX_NAME = 200
MAX_PROSE = 100_000


def prose(value: Any, what: str, limit: int = MAX_PROSE) -> str:
    if not isinstance(value, str):
        raise InputError(f"The {what} must be text, not {value!r:.60}.")
    if len(value) > limit:
        raise InputError(f"The {what} has {len(value):,} characters; the limit is {limit:,}.")
    if re.search("[\ud800-\udfff]", value):
        raise InputError(f"The {what} holds half of a Unicode character.")
    return value


def name(value: Any, what: str) -> str:
    """One short line that is not blank. A whole number stands for its digits."""
    text = prose(str(value) if isinstance(value, Integral) else value, what, MAX_NAME).strip()
    if len(text.splitlines()) != 1:
        raise InputError(f"The {what} must be one line that is not blank, not {text!r}.")
    return text


def names(values: Any, what: str) -> tuple[str, ...]:
    """One name or several, once each."""
    return tuple(dict.fromkeys(name(value, what) for value in several(values)))


def several(values: Any) -> list[Any]:
    """Wherever a list is taken, so is one value."""
    return list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]


def share(value: Any, what: str) -> float:
    if not isinstance(value, Real) or not 0 < float(value) < 1:
        raise InputError(f"The {what} must be above 0 and below 1, such as 0.95, not {value!r:.60}.")
    return float(value)


def flag(value: Any, what: str) -> bool:
    if not isinstance(value, bool):
        raise InputError(f"{what} must be true or false, not {value!r:.60}.")
    return value


def place(value: Any, what: str) -> str:
    """A name or a path. A folder is kept by its full path, so that it is found from anywhere."""
    text = prose(os.fspath(value) if isinstance(value, os.PathLike) else value, what, 4096)
    if not text.strip() or "\0" in text:
        raise InputError(f"The {what} must be a name or a folder, not {text!r}.")
    folder = text not in ("auto", "none") and os.path.isdir(text)  # noqa: PTH112 (never raises)
    return str(Path(text).resolve()) if folder else text


def path(value: Any) -> Path:
    if not isinstance(value, str | os.PathLike) or "\0" in str(value):
        raise InputError(f"A file's path is needed, not {value!r:.60}.")
    return Path(os.path.expanduser(value))  # noqa: PTH111 (never raises)


def is_web_link(url: str) -> bool:
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    return parts.scheme in ("http", "https") and bool(parts.netloc) and url.isprintable() and " " not in url

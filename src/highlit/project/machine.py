"""What has happened on this machine. It is in the cache, where a project from elsewhere cannot claim it."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from highlit.errors import InputError
from highlit.text import cache

PLACES = ("model", "vectors")
"""The options of methods that name a model or a file."""


def remember(*fact: str) -> None:
    try:
        _mark(fact).parent.mkdir(exist_ok=True)
        _mark(fact).touch()
    except OSError as error:
        raise InputError(f"Cannot write to the cache at {error.filename}: {error.strerror}.") from error


def knows(*fact: str) -> bool:
    with suppress(OSError):
        return _mark(fact).exists()
    return False


def trust(*places: str) -> None:
    """The user has named these models and files themselves."""
    for place in places:
        if not trusts(place):
            remember("named", place)


def trusts(place: str) -> bool:
    """Whether highlit may fetch or read it without being asked."""
    return place in ("auto", "none", "static") or knows("named", place)


def places(options: Mapping[str, Any]) -> list[str]:
    return [str(options[name]) for name in PLACES if options.get(name) is not None]


def _mark(fact: tuple[str, ...]) -> Path:
    return cache.folder() / "facts" / hashlib.sha256(ascii(fact).encode()).hexdigest()

"""What has happened on this machine. It is in the cache, where a project from elsewhere cannot claim it."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from highlit.text import cache

PLACES = ("model", "vectors")
"""The options of methods that name a model or a file."""


def remember(*fact: str) -> None:
    _mark(fact).parent.mkdir(exist_ok=True)
    _mark(fact).touch()


def knows(*fact: str) -> bool:
    return _mark(fact).exists()


def confirm(settings: Mapping[str, Any]) -> None:
    """The user has named these models and files themselves."""
    for name in _named(settings):
        remember("named", name)


def unconfirmed(settings: Mapping[str, Any]) -> list[str]:
    return [name for name in _named(settings) if not knows("named", name)]


def _named(settings: Mapping[str, Any]) -> list[str]:
    """The values that could make highlit fetch or read something."""
    values = [settings.get("encoder"), *map(settings.get("options", {}).get, PLACES)]
    return [str(value) for value in values if value not in (None, "auto", "none", "static")]


def _mark(fact: tuple[str, ...]) -> Path:
    return cache.folder() / "facts" / hashlib.sha256(ascii(fact).encode()).hexdigest()

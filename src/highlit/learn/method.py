"""What is known of a method without loading it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Method:
    """`path` is "module:Class". The app trains `slow` ones in a thread; `stochastic` ones can be sampled."""

    path: str
    summary: str
    slow: bool = False
    stochastic: bool = False
    extra: str | None = None
    options: Mapping[str, Any] = field(default_factory=dict)

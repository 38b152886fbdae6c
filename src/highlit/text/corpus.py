"""A pile of documents and the features computed from it."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar, cast

from highlit.records import Record

T = TypeVar("T")


class Corpus:
    """Documents in a fixed order. Each feature is computed once and shared by all who learn from them.

    `records` may be a lazy sequence; it is read in slices. `key` names the exact contents, and lets
    features be kept on disk between runs.
    """

    def __init__(self, records: Sequence[Record], key: str | None = None) -> None:
        self.records = records
        self.key = key
        self._features: dict[Hashable, Any] = {}

    def __len__(self) -> int:
        return len(self.records)

    def feature(self, name: Hashable, compute: Callable[[], T]) -> T:
        if name not in self._features:
            self._features[name] = compute()
        return cast(T, self._features[name])

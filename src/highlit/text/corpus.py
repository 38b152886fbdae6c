"""A pile of documents and the features computed from it."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from threading import Lock
from typing import TYPE_CHECKING, Any, TypeVar, cast

from highlit.records import Progress, Record
from highlit.text.choice import resolve

if TYPE_CHECKING:
    from highlit.text.deep import Encoded

T = TypeVar("T")
Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]


class Corpus:
    """Documents in a fixed order. Each feature is computed once and shared by all who learn from them.

    `records` may be a lazy sequence; it is read in slices. `key` names the exact contents, and lets
    features be kept on disk between runs. `setting` is the encoder that the user asked for.
    """

    def __init__(self, records: Sequence[Record], key: str | None = None, setting: str = "auto") -> None:
        self.records = records
        self.key = key
        self.setting = setting
        self.deep: Encoded | None = None
        self._features: dict[Hashable, Any] = {}
        self._computing: dict[Hashable, Lock] = {}

    def __len__(self) -> int:
        return len(self.records)

    @property
    def encoder(self) -> str | None:
        """The deep encoder that has read every record."""
        return self.deep.model if self.deep and self.deep.complete else None

    def chunks(self, size: int) -> Iterator[Sequence[Record]]:
        return (self.records[start : start + size] for start in range(0, len(self), size))

    def feature(self, name: Hashable, compute: Callable[[], T]) -> T:
        """Each has its own lock, so that training in the background never holds up the app."""
        if name not in self._features:
            with self._computing.setdefault(name, Lock()):
                if name not in self._features:
                    self._features[name] = compute()
        return cast(T, self._features[name])

    def prepare(
        self,
        encoder: str = "auto",
        progress: Progress | None = None,
        order: Iterable[int] | None = None,
        mapper: Mapper = map,
        *,
        profiles: bool = False,
    ) -> None:
        """Encode every record, those in `order` first. Other threads may go on reading meanwhile.

        With `profiles`, those are worked out here too, so that no reader has to wait for them.
        """
        from highlit.text import deep

        self.setting, model = encoder, resolve(encoder, self.records)
        if model is None or not len(self):
            self.deep = None
        elif not self._attach(model):
            for encoded in deep.encode_all(self, model, order, progress, mapper):
                if profiles:
                    encoded.profiles()
                self.deep = encoded

    def attach(self, encoder: str = "auto") -> bool:
        """Use deep vectors if they have all been computed before. Nothing is downloaded or encoded."""
        self.setting, model = encoder, resolve(encoder, self.records)
        return model is not None and len(self) > 0 and self._attach(model)

    def _attach(self, model: str) -> bool:
        from highlit.text import deep

        if self.encoder != model:
            if (found := deep.cached(self, model)) is None:
                return False
            self.deep = found
        return True

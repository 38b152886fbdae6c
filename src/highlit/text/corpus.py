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
    features be kept on disk between runs. `setting` is the encoder that the user asked for. A `profiled`
    corpus gets a profile of each record along with the encoder's vectors, as screening needs.
    """

    def __init__(
        self,
        records: Sequence[Record],
        key: str | None = None,
        setting: str = "auto",
        *,
        profiled: bool = False,
    ) -> None:
        self.records = records
        self.key = key
        self.setting = setting
        self.profiled = profiled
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
    ) -> None:
        """Encode every record, those in `order` first. Other threads may go on reading meanwhile."""
        from highlit.text import deep

        self.setting, model = encoder, resolve(encoder, self.records)
        if model is None or not len(self):
            self.deep = None
        elif not self._attach(model):
            for encoded in deep.encode_all(self, model, order, progress, mapper):
                self.deep = encoded

    def attach(self, encoder: str = "auto", *, quick: bool = False) -> bool:
        """Use deep vectors if they have all been computed before. Nothing is downloaded or encoded.

        If `quick`, only when that takes no pass over the records.
        """
        self.setting, model = encoder, resolve(encoder, self.records)
        return model is not None and len(self) > 0 and self._attach(model, quick=quick)

    def _attach(self, model: str, *, quick: bool = False) -> bool:
        from highlit.text import deep

        if self.encoder != model:
            found = deep.remembered(self, model) or (None if quick else deep.gathered(self, model))
            if found is None:
                return False
            self.deep = found
        return True

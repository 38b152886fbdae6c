"""Learners whose model is a PyTorch module."""

import warnings
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any, TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from highlit.errors import InputError
from highlit.learn.baselines.base import PaperLearner
from highlit.learn.baselines.taught import Taught
from highlit.learn.neural.allowance import Allowance
from highlit.learn.neural.batch import Batch, Shelf
from highlit.learn.neural.cnn import WIDTHS, KimCNN, Terms
from highlit.learn.neural.network import Embedder, Network
from highlit.learn.neural.noise import Noise
from highlit.learn.neural.options import TrainingOptions, WordOptions
from highlit.learn.neural.training import Loss, Schedule, shuffled_batches, train
from highlit.learn.neural.vectors import ENCODER, STATIC, load_vectors
from highlit.learn.protocol import Floats, Rows, State
from highlit.text.choice import resolve
from highlit.text.corpus import Corpus

TrainingT = TypeVar("TrainingT", bound=TrainingOptions)
WordT = TypeVar("WordT", bound=WordOptions)
DOCUMENTS_A_TABLE = 2000
WEIGHT = "weight:"
CNN_GAIN = 3
"""The CNN reads longer vectors than the GRU, or its attributions would take hundreds of epochs to grow."""


class TorchLearner(PaperLearner[TrainingT]):
    """`layout` is the plain data from which `_build` makes an untrained model."""

    model: Any
    layout: dict[str, Any]

    def __init__(self, seed: int = 0, /, **options: Any) -> None:
        super().__init__(seed, **options)
        self.device = self.options.torch_device()

    @abstractmethod
    def _build(self, noise: Noise) -> nn.Module: ...

    def _layout(self, taught: Taught) -> dict[str, Any]:
        return {}

    def _tensor(self, values: Rows | Floats) -> Tensor:
        return torch.from_numpy(values).to(self.device)

    def _state(self) -> State:
        weights = self.model.state_dict().items()
        return {"layout": self.layout} | {WEIGHT + name: value.cpu().numpy() for name, value in weights}

    def _restore(self, state: State) -> None:
        self.layout = state["layout"]
        saved = {name.removeprefix(WEIGHT): one for name, one in state.items() if name.startswith(WEIGHT)}
        with Allowance(sum(array.size for array in saved.values())):
            self.model = self._build(Noise(self.seed))
        self.model.load_state_dict({name: torch.tensor(array) for name, array in saved.items()})
        self.model.to(self.device).eval()


class WordLearner(TorchLearner[WordT]):
    """A learner with a `Network` over word vectors."""

    @property
    def encoder(self) -> str | None:
        source: str = self.layout["vectors"] if self.prior is None else STATIC
        return source.removeprefix(ENCODER) if source.startswith(ENCODER) else None

    @property
    def network(self) -> Network:
        network: Network = self.model
        return network

    def _layout(self, taught: Taught) -> dict[str, Any]:
        source = self._source(taught.corpus)
        vectors = self._vectors(taught.corpus, source)
        if not vectors.any():
            raise InputError(f"No word of these documents is in {source}.")
        return {"vectors": source, "width": vectors.shape[1]}

    def _source(self, corpus: Corpus) -> str:
        """What "auto" means: the corpus's encoder, or the static vectors where there is none."""
        if self.options.vectors != "auto":
            return self.options.vectors
        setting = corpus.setting
        if (model := resolve(setting, corpus.records)) is None:
            return STATIC
        try:
            self._vectors(corpus, ENCODER + model)
        except InputError as error:
            if setting != "auto":
                raise
            warnings.warn(f"{error} Using static word vectors.", stacklevel=2)
            return STATIC
        return ENCODER + model

    def _embedder(self, noise: Noise, gain: float = 1) -> Embedder:
        width, tuned = self.layout["width"], self.layout.get("tuned", ())
        return Embedder(width, noise, characters=self.options.characters, tuned=tuned, gain=gain)

    def _kim_cnn(self, noise: Noise, terms: Terms, widths: Sequence[int] = WIDTHS) -> KimCNN:
        return KimCNN(self._embedder(noise, CNN_GAIN), len(self.classes), noise, terms, widths)

    @torch.no_grad()
    def _probabilities(self, corpus: Corpus, rows: Rows, *, sampled: bool) -> Floats:
        shelf = self.shelf(corpus)
        chunks = np.split(rows, range(DOCUMENTS_A_TABLE, len(rows), DOCUMENTS_A_TABLE))
        logits = [self._sampled(shelf, chunk) if sampled else self._logits(shelf, chunk) for chunk in chunks]
        return probabilities(torch.cat(logits, dim=1))

    def _logits(self, shelf: Shelf, rows: Rows) -> Tensor:
        return self.network.logits(features(self.network, shelf, rows))[None]

    def _sampled(self, shelf: Shelf, rows: Rows) -> Tensor:
        """Dropout sits only before the output layer, so the passes share all the work below it."""
        found, noise = features(self.network, shelf, rows), Noise(self.seed)
        return torch.stack([self.network.logits(found, noise) for _ in range(dict(self.options)["passes"])])

    @torch.no_grad()
    def _word_weights(self, corpus: Corpus, row: int, label: int) -> Floats:
        batch = self.shelf(corpus).batch(np.array([row]))
        shares = self.network.shares(batch, self._tensor(np.array([label])))
        return shares[0, : int(batch.lengths)].cpu().numpy()

    def _vectors(self, corpus: Corpus, source: str) -> Floats:
        words, name = self.reader.read(corpus).vocabulary, ("word-vectors", self.reader, source)
        return corpus.feature(name, lambda: load_vectors(words, source))

    def shelf(self, corpus: Corpus) -> Shelf:
        vectors = self._vectors(corpus, source := self.layout["vectors"])
        if vectors.shape[1] != self.layout["width"]:
            raise InputError(f"{source} no longer holds the vectors that this model learnt from.")
        return Shelf(self.reader.read(corpus), vectors, self.device)


class NetworkLearner(WordLearner[WordT]):
    """One whose model is the network alone, trained on the examples."""

    schedules: Mapping[str, Schedule]

    def _schedule(self) -> Schedule:
        return self.schedules[self.options.schedule]

    def _fit(self, taught: Taught) -> None:
        self.layout = self._layout(taught)
        shelf, noise = self.shelf(taught.corpus), Noise(self.seed)
        schedule, lengths = self.options.adjust(self._schedule()), shelf.lengths(taught.rows)

        def collate(*chosen: int) -> tuple[Batch, Tensor]:
            batch = shelf.batch(taught.rows[[*chosen]], [taught.marks[i] for i in chosen])
            return batch, self._tensor(taught.labels[[*chosen]])

        # With one document a step, the same few batches come round every epoch.
        batches = cache(collate) if schedule.batch_size == 1 and len(lengths) <= 500 else collate

        def epoch(model: Any, _: int) -> Iterator[Loss]:
            for chosen in shuffled_batches(lengths, schedule.batch_size, noise):
                yield model.loss(*batches(*chosen), noise)

        self.model = train(lambda: self._build(noise).to(self.device), epoch, schedule)


def features(network: Network, shelf: Shelf, rows: Rows) -> Tensor:
    """Each document's feature vector, from one table of their distinct words."""
    parts, batches = zip(*shelf.by_length(rows, network.tokens_at_once), strict=True)
    table = network.table(batches[0].words)
    return in_order(parts, [network.features(table, batch) for batch in batches])


def in_order(positions: Sequence[Rows], values: list[Tensor]) -> Tensor:
    """Undo a sort into batches."""
    return torch.cat(values)[torch.from_numpy(np.concatenate(positions).argsort())]


def probabilities(logits: Tensor) -> Floats:
    """In double precision, so that confident documents still differ in rank."""
    return logits.cpu().double().softmax(-1).numpy()

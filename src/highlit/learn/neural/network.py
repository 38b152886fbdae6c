"""What the networks that read words in order have in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from highlit.learn.neural.batch import Batch, Words
from highlit.learn.neural.noise import Dense, Noise, dropout
from highlit.learn.neural.training import Loss

LETTERS, LETTER_WIDTH, SPELLING_FEATURES, MAX_LETTERS = 512, 16, 64, 20


class Spelling(nn.Module):
    """A word's vector from its characters: a width-3 convolution and a max, so misspellings land nearby."""

    def __init__(self, width: int, noise: Noise) -> None:
        super().__init__()
        self.letters = nn.Parameter(noise.normal(torch.empty(LETTERS, LETTER_WIDTH)))
        self.filters = Dense(3 * LETTER_WIDTH, SPELLING_FEATURES, noise)
        self.output = Dense(SPELLING_FEATURES, width, noise, gain=0.1)

    def forward(self, spellings: list[str]) -> Tensor:
        padded = "".join(f" {word[:MAX_LETTERS]}".ljust(MAX_LETTERS + 2) for word in spellings)
        codes = torch.frombuffer(bytearray(padded.encode("utf-32-le")), dtype=torch.int32)
        codes = codes.view(len(spellings), -1).to(self.letters.device)
        windows = nn.functional.embedding(codes % LETTERS, self.letters).unfold(1, 3, 1).flatten(2)
        in_word = (codes[:, 1:-1] != ord(" "))[..., None]
        vectors: Tensor = self.output((self.filters(windows).relu() * in_word).amax(1))
        return vectors * in_word[:, 0]


class Embedder(nn.Module):
    """Frozen vectors, plus a learnt change for each `tuned` word, plus a vector from the spelling."""

    def __init__(
        self,
        width: int,
        noise: Noise,
        *,
        characters: bool = False,
        tuned: Sequence[str] = (),
        gain: float = 1,
    ):
        super().__init__()
        self.width, self.gain = width, gain
        self.tuned = {word: row for row, word in enumerate(tuned, 1)}
        self.changes = nn.Parameter(torch.zeros(len(tuned) + 1, width)) if tuned else None
        self.spelling = Spelling(width, noise) if characters else None

    def forward(self, words: Words) -> Tensor:
        vectors = words.vectors
        if self.changes is not None:
            rows = torch.tensor([self.tuned.get(word, 0) for word in words.spellings], device=vectors.device)
            vectors = vectors + nn.functional.embedding(rows, self.changes, padding_idx=0)
        return self.gain * (vectors if self.spelling is None else vectors + self.spelling(words.spellings))


class Network(nn.Module, ABC):
    """Words to a table, the table to one feature vector per document, and that to logits."""

    embedder: Embedder
    output: Dense
    dropout_rate = 0.0
    tokens_at_once = 4096

    def logits(self, features: Tensor, noise: Noise | None = None) -> Tensor:
        logits: Tensor = self.output(dropout(features, self.dropout_rate, noise))
        return logits

    @abstractmethod
    def table(self, words: Words) -> Tensor:
        """All the work that depends on a word alone, done once for each distinct word."""

    @abstractmethod
    def features(self, table: Tensor, batch: Batch) -> Tensor: ...

    @abstractmethod
    def loss(self, batch: Batch, labels: Tensor, noise: Noise | None) -> Loss:
        """The mean over the batch. With no noise there is no dropout."""

    @abstractmethod
    def shares(self, batch: Batch, labels: Tensor) -> Tensor:
        """How much of each document's evidence for its label each token holds."""

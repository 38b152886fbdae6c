"""Siddhant and Lipton's stacked CNN, with plain weights or with Bayes by Backprop's uncertain ones."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import conv1d, cross_entropy, embedding, pad, softplus

from highlit.learn.neural.batch import MIN_LENGTH, Batch, Words
from highlit.learn.neural.losses import attribution_shares, grad_x_input
from highlit.learn.neural.network import Embedder, Network
from highlit.learn.neural.noise import Dense, Noise
from highlit.learn.neural.training import Loss

CHANNELS = 100
PRIOR_SPREAD = math.exp(-3)
DRAWS = 3
STRETCH = 40  # words


class StackedCNN(Network):
    """ReLU convolutions, one on another, then a max over the document.

    A long document gives the mean of the maxima of its stretches. One max over it all lets the network
    learn each example by heart from a single phrase.
    """

    dropout_rate = 0.5
    tokens_at_once = 16_000

    def __init__(self, embedder: Embedder, classes: int, noise: Noise, widths: Sequence[int]) -> None:
        super().__init__()
        self.embedder, self.widths = embedder, widths
        inputs = [embedder.width, *[CHANNELS] * (len(widths) - 1)]
        self.layers = nn.ModuleList(
            Dense(i * w, CHANNELS, noise) for i, w in zip(inputs, widths, strict=True)
        )
        self.output = Dense(CHANNELS, classes, noise)

    def filters(self, noise: Noise | None) -> list[Tensor]:
        return [layer.get_parameter("weight") for layer in self.layers]

    def table(self, words: Words) -> Tensor:
        vectors: Tensor = self.embedder(words)
        return vectors

    def features(self, table: Tensor, batch: Batch) -> Tensor:
        return self.convolve(table, batch, self.filters(None))

    def convolve(self, table: Tensor, batch: Batch, filters: list[Tensor]) -> Tensor:
        """The documents lie end to end with one zero between, so that no work goes into batch padding."""
        ids, lengths = pad(batch.ids, (0, 1)), batch.lengths.clamp(min=MIN_LENGTH)
        documents, places = (torch.arange(ids.shape[1], device=ids.device) <= lengths[:, None]).nonzero().T
        values, left = embedding(ids[documents, places], table).T[None], lengths[documents] - places
        for width, weight, layer in zip(self.widths, filters, self.layers, strict=True):
            padding = int(width > 2)
            left = left - (width - 1 - 2 * padding)  # each layer shortens a document, as it would alone
            values = pad(values, (padding, width - 1 - padding))
            values = conv1d(values, weight.view(CHANNELS, -1, width), layer.get_parameter("bias"))
            values = values.relu() * (left > 0)
        stretches = (lengths // STRETCH).clamp(min=1)
        most = int(stretches.max())
        own = documents * most + places * stretches[documents] // (lengths[documents] + 1)
        best = values.new_zeros(len(ids) * most, CHANNELS)
        best = best.scatter_reduce(0, own[:, None].expand(-1, CHANNELS), values[0].T, "amax")
        return best.view(len(ids), most, CHANNELS).sum(dim=1) / stretches[:, None]

    def loss(self, batch: Batch, labels: Tensor, noise: Noise | None) -> Loss:
        features = self.convolve(self.table(batch.words), batch, self.filters(noise))
        return Loss(cross_entropy(self.logits(features, noise), labels))

    def shares(self, batch: Batch, labels: Tensor) -> Tensor:
        with torch.enable_grad():
            vectors = self.table(batch.words).detach()[batch.ids].requires_grad_()
            own = torch.arange(1, batch.ids.numel() + 1).to(batch.ids).view_as(batch.ids) * (batch.ids > 0)
            table = pad(vectors.flatten(0, 1), (0, 0, 1, 0))  # a row for each token, not for each word
            logits = self.logits(self.features(table, Batch(batch.words, own, batch.marks)))
            found = grad_x_input(logits.gather(1, labels[:, None]), vectors)
        return attribution_shares(found.detach(), batch.real)


class UncertainCNN(StackedCNN):
    """Each filter weight is a Gaussian. Prediction uses the means, and sampling draws the weights."""

    dropout_rate = 0.0

    def __init__(self, embedder: Embedder, classes: int, noise: Noise, widths: Sequence[int], examples: int):
        super().__init__(embedder, classes, noise, widths)
        self.examples = examples
        start = math.log(math.expm1(PRIOR_SPREAD / 10))
        self.spreads = nn.ParameterList(torch.full_like(mean, start) for mean in super().filters(None))

    def filters(self, noise: Noise | None) -> list[Tensor]:
        means = super().filters(None)
        if noise is None:
            return means
        return [
            mean + softplus(raw) * noise.normal(mean) for mean, raw in zip(means, self.spreads, strict=True)
        ]

    def loss(self, batch: Batch, labels: Tensor, noise: Noise | None) -> Loss:
        fit = torch.stack([StackedCNN.loss(self, batch, labels, noise).fit for _ in range(DRAWS)]).mean()
        pairs = zip(self.filters(None), self.spreads, strict=True)
        return Loss(fit, sum(gaussian_kl(mean, softplus(raw)) for mean, raw in pairs) / self.examples)


def gaussian_kl(mean: Tensor, spread: Tensor) -> Tensor:
    """KL(N(mean, spread²) ‖ N(0, PRIOR_SPREAD²)), summed."""
    relative = spread / PRIOR_SPREAD
    return ((relative.square() + (mean / PRIOR_SPREAD).square() - 1) / 2 - relative.log()).sum()

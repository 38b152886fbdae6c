"""The parts of the semi-supervised Dirichlet VAE (Burkhardt et al. 2018), on sparse word counts."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.autograd import Function
from torch.nn.functional import embedding_bag, softplus

from highlit.learn.neural import dirichlet
from highlit.learn.neural.noise import Dense, Noise, dropout

HIDDEN = 50
DROPOUT = 0.25
PRIOR = 0.1
LEAST_CONCENTRATION = 1e-3
EPSILON = 1e-5


@dataclass(frozen=True)
class Bags:
    """Word counts in compressed rows."""

    words: Tensor
    counts: Tensor
    starts: Tensor
    lengths: Tensor

    @classmethod
    def of(cls, counts: Any, device: torch.device) -> "Bags":
        words, starts = counts.indices.astype(np.int64), counts.indptr[:-1].astype(np.int64)
        arrays = words, counts.data, starts, counts.sum(axis=1)
        return cls(*(torch.from_numpy(array).to(device) for array in arrays))

    def times(self, table: Tensor) -> Tensor:
        return embedding_bag(self.words, table, self.starts, mode="sum", per_sample_weights=self.counts)


class Perceptron(nn.Module):
    """Two softplus layers on word counts, dropout, and a linear layer."""

    def __init__(self, words: int, outputs: int, noise: Noise) -> None:
        super().__init__()
        self.words = noise.xavier(words, HIDDEN)
        self.bias = nn.Parameter(torch.zeros(HIDDEN))
        self.hidden = Dense(HIDDEN, HIDDEN, noise)
        self.output = Dense(HIDDEN, outputs, noise)
        self.shift = nn.Parameter(torch.zeros(outputs))

    def features(self, summed: Tensor) -> Tensor:
        """`summed` is the counts times `words`, plus any other input to the first layer."""
        return softplus(self.hidden(softplus(summed + self.bias)))


class BagClassifier(Perceptron):
    """q(y|x). Batch normalisation has a learnt shift and no learnt scale."""

    def __init__(self, words: int, classes: int, noise: Noise) -> None:
        super().__init__(words, classes, noise)
        self.normalise = nn.BatchNorm1d(classes, EPSILON, affine=False)

    def read(self, bags: Bags) -> Tensor:
        return self.features(bags.times(self.words))

    def logits(self, features: Tensor, noise: Noise | None = None) -> Tensor:
        logits: Tensor = self.normalise(self.output(dropout(features, DROPOUT, noise))) + self.shift
        return logits


class TopicModel(nn.Module):
    """q(z|x,y) and p(x|y,z). They never predict, so they always normalise by the batch at hand."""

    def __init__(
        self, words: int, classes: int, topics: int, noise: Noise, gradients: str, draws: int
    ) -> None:
        super().__init__()
        self.draw = dirichlet.rsvi if gradients == "rsvi" else dirichlet.implicit
        self.draws, self.topics = draws, topics
        self.encoder = Perceptron(words, topics, noise)
        self.class_rows = noise.xavier(classes, HIDDEN)
        self.decoder = noise.xavier(words, topics + classes)
        self.shift = nn.Parameter(torch.zeros(words))

    def bound(self, bags: Bags, documents: Tensor, labels: Tensor, kl_weight: float, noise: Noise) -> Tensor:
        """L(x,y), less the constant log p(y), for each pair of a document and a label.

        All pairs go through batch normalisation together: with one label a batch, it would cancel the label.
        """
        encoder = self.encoder
        features = encoder.features(bags.times(encoder.words)[documents] + self.class_rows[labels])
        raw = encoder.output(dropout(features, DROPOUT, noise if self.training else None))
        normal = (raw - raw.mean(0)) * (raw.var(0, correction=0) + EPSILON).rsqrt()
        concentration = softplus(normal + encoder.shift).clamp(min=LEAST_CONCENTRATION)
        mixtures, log_density = self.draw(concentration.expand(self.draws, -1, -1), noise)
        one_hot = nn.functional.one_hot(labels, len(self.class_rows)).to(raw).expand(self.draws, -1, -1)
        cost = self.reconstruction(bags, documents, torch.cat([mixtures, one_hot], dim=2))
        divergence = dirichlet.kl_divergence(concentration, PRIOR)
        return dirichlet.corrected(cost, log_density).mean(0) + kl_weight * divergence

    def reconstruction(self, bags: Bags, documents: Tensor, latent: Tensor) -> Tensor:
        """−log p(x|y,z) for `latent` shaped (draws, pairs, topics + classes).

        The decoder is linear, so its batch normalisation folds into its weights through the covariance of
        `latent`. Only the softmax's normaliser then touches every word.
        """
        centred = latent.flatten(0, 1) - latent.mean((0, 1))
        variance = ((self.decoder @ (centred.T @ centred / len(centred))) * self.decoder).sum(1, keepdim=True)
        weights = torch.cat([self.decoder * (variance + EPSILON).rsqrt(), self.shift[:, None]], dim=1)
        inputs = nn.functional.pad(centred, (0, 1), value=1.0)
        normaliser: Tensor = _LogSumExp.apply(inputs, weights).view(latent.shape[:2])  # type: ignore[no-untyped-call]
        found = (inputs.view(*latent.shape[:2], -1) * bags.times(weights)[documents]).sum(2)
        return bags.lengths[documents] * normaliser - found


class VAE(nn.Module):
    def __init__(self, classifier: nn.Module, topics: TopicModel) -> None:
        super().__init__()
        self.classifier: Any = classifier
        self.topics = topics


class _LogSumExp(Function):
    """logsumexp(inputs · weightsᵀ) by rows, in a third of the passes over the large matrix."""

    @staticmethod
    def forward(context: Any, inputs: Tensor, weights: Tensor) -> Tensor:
        logits = inputs @ weights.T
        shares = logits.softmax(1)
        context.save_for_backward(inputs, weights, shares)
        return logits.amax(1) - shares.amax(1).log()

    @staticmethod
    def backward(context: Any, grad: Tensor) -> tuple[Tensor, Tensor]:
        inputs, weights, shares = context.saved_tensors
        return grad[:, None] * (shares @ weights), shares.T @ (grad[:, None] * inputs)

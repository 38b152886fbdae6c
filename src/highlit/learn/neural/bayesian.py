"""Burkhardt et al.'s CNN baselines, whose uncertainty can be sampled."""

from typing import Any

import torch
from torch import Tensor

from highlit.learn.baselines.base import Sampling
from highlit.learn.baselines.taught import Taught
from highlit.learn.neural.batch import Shelf
from highlit.learn.neural.dual import CNN_SCHEDULES, dual_terms
from highlit.learn.neural.learner import NetworkLearner, in_order
from highlit.learn.neural.network import Network
from highlit.learn.neural.noise import Noise
from highlit.learn.neural.options import BayesianOptions, CNNOptions, DropoutOptions
from highlit.learn.neural.stacked import StackedCNN, UncertainCNN
from highlit.learn.neural.training import Schedule
from highlit.learn.protocol import Rows

QUICK = Schedule(epochs=4, batch_size=50, rate=3e-3, min_steps=30)
DROPOUT_SCHEDULES = {"paper": Schedule(epochs=10, batch_size=50, min_steps=50), "quick": QUICK}
BACKPROP_SCHEDULES = {"paper": Schedule(epochs=25, batch_size=50, min_steps=50), "quick": QUICK}
LEAST_EVIDENCE = 100_000
"""The KL term is shared among at least this many examples. Among few, it drives the weights to the prior."""


class DropoutCNN(NetworkLearner[DropoutOptions], Sampling[DropoutOptions]):
    """With the trunk "kim" it is `dual-cnn` sampled by its own dropout, so BALD works with highlights."""

    options_type = DropoutOptions

    def _schedule(self) -> Schedule:
        return (CNN_SCHEDULES if self.options.trunk == "kim" else DROPOUT_SCHEDULES)[self.options.schedule]

    def _layout(self, taught: Taught) -> dict[str, Any]:
        return super()._layout(taught) | ({} if self.options.trunk == "kim" else _tuned(taught))

    def _build(self, noise: Noise) -> Network:
        widths = self.options.widths
        if self.options.trunk == "kim":
            return self._kim_cnn(noise, dual_terms(CNNOptions(), self.reader.screening), widths)
        return StackedCNN(self._embedder(noise), len(self.classes), noise, widths)


class BackpropCNN(NetworkLearner[BayesianOptions], Sampling[BayesianOptions]):
    options_type = BayesianOptions
    schedules = BACKPROP_SCHEDULES
    model: UncertainCNN

    def _layout(self, taught: Taught) -> dict[str, Any]:
        return super()._layout(taught) | _tuned(taught) | {"examples": len(taught.rows)}

    def _build(self, noise: Noise) -> Network:
        sizes = self.options.widths, max(self.layout["examples"], LEAST_EVIDENCE)
        return UncertainCNN(self._embedder(noise), len(self.classes), noise, *sizes)

    def _sampled(self, shelf: Shelf, rows: Rows) -> Tensor:
        """Every document meets the same draws of the weights."""
        net, noise = self.model, Noise(self.seed)
        parts, batches = zip(*shelf.by_length(rows, net.tokens_at_once), strict=True)
        table, passes = net.table(batches[0].words), []
        for _ in range(self.options.passes):
            filters = net.filters(noise)
            features = in_order(parts, [net.convolve(table, batch, filters) for batch in batches])
            passes.append(net.logits(features))
        return torch.stack(passes)


def _tuned(taught: Taught) -> dict[str, Any]:
    """The vectors are trainable, and only those of the examples' words ever get a gradient."""
    words = sorted({int(word) for row in taught.rows for word in taught.texts.documents[row]})
    return {"tuned": [taught.texts.vocabulary[word] for word in words]}

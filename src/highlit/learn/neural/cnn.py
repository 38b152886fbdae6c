"""Kim's CNN, and the thesis's losses on it in closed form.

One product Q of the distinct words with every filter row serves the real network, the proxy, the masked pass
and the attributions. Leaky ReLU is piecewise linear, so its slopes are constants, and one ordinary backward
pass gives the gradients of double backprop.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, embedding, leaky_relu

from highlit.learn.neural.batch import MIN_LENGTH, Batch, Words
from highlit.learn.neural.losses import attribution_shares, misattribution
from highlit.learn.neural.network import Embedder, Network
from highlit.learn.neural.noise import Dense, Noise
from highlit.learn.neural.training import Loss

WIDTHS = (3, 4, 5)
FILTERS_A_WIDTH = 50
SLOPE = 0.2


@dataclass(frozen=True)
class Terms:
    """What joins the cross-entropy on a highlighted document. The defaults add nothing."""

    attribution: Literal["proxy", "pooled", "none"] = "none"
    target: Literal["logit", "features", "log-probabilities"] = "logit"
    gamma: Literal["masked", "path", "none"] = "none"
    targets: Mapping[str, float] = field(default_factory=dict)
    scaled_input: bool = False
    ross: float = 0.0


class KimCNN(Network):
    """`rows` holds every filter's first row, then every second row, and so on, widest filters first."""

    dropout_rate = 0.3
    row_filter: Tensor
    row_offset: Tensor
    fits: Tensor

    def __init__(
        self, embedder: Embedder, classes: int, noise: Noise, terms: Terms, widths: Sequence[int] = WIDTHS
    ) -> None:
        super().__init__()
        self.embedder, self.terms = embedder, terms
        width = torch.tensor(sorted(widths, reverse=True)).repeat_interleave(FILTERS_A_WIDTH)
        fits = torch.arange(MIN_LENGTH + 1)[:, None] >= width  # by the tokens left, and the filter
        offset, owner = fits[:-1].logical_not().nonzero().T
        self.rows_by_offset: list[int] = offset.bincount().tolist()
        for name, value in {"row_filter": owner, "row_offset": offset, "fits": fits.float()}.items():
            self.register_buffer(name, value, persistent=False)
        xavier = (6 / (width[owner, None] * (embedder.width + FILTERS_A_WIDTH))).sqrt()
        self.rows = nn.Parameter(xavier * (2 * noise.uniform(xavier, len(owner), embedder.width) - 1))
        self.bias = nn.Parameter(torch.zeros(len(width)))
        self.output = Dense(len(width), classes, noise, gain=0.01)

    def table(self, words: Words) -> Tensor:
        return nn.functional.linear(self.embedder(words), self.rows)

    def features(self, table: Tensor, batch: Batch) -> Tensor:
        return leaky_relu(self.windows(embedding(batch.ids, table), batch).amax(1), SLOPE)

    def windows(self, products: Tensor, batch: Batch, scale: Tensor | None = None) -> Tensor:
        """z (documents, tokens, filters), with tokens scaled; -inf where a window runs off the document."""
        scores = embedding(tokens_left(batch), self.fits.log() + self.bias)
        length = scores.shape[1]
        for offset, part in enumerate(torch.split(products, self.rows_by_offset, dim=2)):
            into = scores[:, : length - offset, : part.shape[2]]
            if scale is None:
                into.add_(part[:, offset:])
            else:
                into.addcmul_(part[:, offset:], scale[:, offset:, None])
        return scores

    def shares(self, batch: Batch, labels: Tensor) -> Tensor:
        return attribution_shares(Pass(self, batch, dense=True).proxy(self.output.weight[labels]), batch.real)

    def loss(self, batch: Batch, labels: Tensor, noise: Noise | None) -> Loss:
        terms = self.terms if batch.highlighted else Terms()
        run = Pass(self, batch, dense=terms.attribution == "proxy")
        best = run.winners(batch.input_scale if terms.scaled_input else None)
        logits = self.logits(best.features, noise)
        loss = cross_entropy(logits, labels, reduction="none")
        marked = batch.marks.amax(1)
        if terms.attribution != "none":
            direction = self._direction(labels, best)
            found = run.proxy(direction) if terms.attribution == "proxy" else best.attributions(direction)
            loss = loss + misattribution(attribution_shares(found, batch.real), batch.marks, **terms.targets)
        if terms.gamma != "none":
            masked = run.winners(batch.marks)
            votes = self.logits(masked.features, noise) if terms.gamma == "masked" else masked.path_votes()
            loss = loss + marked * cross_entropy(votes, labels, reduction="none")
        if terms.ross:
            gradients = best.input_gradients(self._direction(labels, best)).square().sum(2)
            loss = loss + marked * terms.ross * (gradients * (1 - batch.marks) * batch.real).sum(1)
        return Loss(loss.mean())

    def _direction(self, labels: Tensor, best: "Winners") -> Tensor:
        """The derivative of the explained score by each pooled feature."""
        weight = self.output.weight
        if self.terms.target == "log-probabilities":
            return (1 - len(weight) * self.logits(best.features).softmax(1)) @ weight
        return weight[labels] if self.terms.target == "logit" else torch.ones_like(best.features)


class Pass:
    """One batch through the filters. `dense` keeps a gradient through all of Q, for the proxy."""

    def __init__(self, net: KimCNN, batch: Batch, *, dense: bool) -> None:
        self.net, self.batch, self.dense = net, batch, dense
        self.vectors: Tensor = net.embedder(batch.words)
        with torch.set_grad_enabled(dense and torch.is_grad_enabled()):
            self.table = nn.functional.linear(self.vectors, net.rows)
            self.products = self.table.index_select(0, batch.ids.flatten()).view(*batch.ids.shape, -1)

    @cached_property
    @torch.no_grad()
    def scores(self) -> Tensor:
        return self.net.windows(self.products, self.batch)

    def winners(self, scale: Tensor | None = None) -> "Winners":
        net, ids = self.net, self.batch.ids
        with torch.no_grad():
            scores = self.scores if scale is None else net.windows(self.products, self.batch, scale)
        tokens = scores.max(1).indices[:, net.row_filter] + net.row_offset
        if self.dense:
            parts = self.table.gather(0, ids.gather(1, tokens))
        else:
            parts = (embedding(ids.gather(1, tokens), self.vectors) * net.rows).sum(2)
        return Winners(net, tokens, parts if scale is None else parts * scale.gather(1, tokens), ids.shape[1])

    def proxy(self, direction: Tensor) -> Tensor:
        """Gradient × input on the network that sums its windows, so that every token gets gradient."""
        net, length = self.net, self.batch.ids.shape[1]
        slopes = _slopes(self.scores).mul_(embedding(tokens_left(self.batch), net.fits))
        by_row = torch.empty_like(self.products)
        for offset, part in enumerate(torch.split(by_row, net.rows_by_offset, dim=2)):
            part[:, :offset] = 0
            part[:, offset:] = slopes[:, : length - offset, : part.shape[2]]
        return torch.linalg.vecdot(self.products, by_row * direction[:, None, net.row_filter])  # type: ignore[no-any-return]


@dataclass(frozen=True)
class Winners:
    """Each filter's best window. For each document and filter row: the token under it, and their product."""

    net: KimCNN
    tokens: Tensor
    parts: Tensor
    length: int

    @cached_property
    def scores(self) -> Tensor:
        return self.net.bias.expand(len(self.parts), -1).index_add(1, self.net.row_filter, self.parts)

    @cached_property
    def features(self) -> Tensor:
        return leaky_relu(self.scores, SLOPE)

    def path_votes(self) -> Tensor:
        """The highlights' attribution to each class along each filter's best window."""
        return (_slopes(self.scores) * (self.scores - self.net.bias)) @ self.net.output.weight.T

    def attributions(self, direction: Tensor) -> Tensor:
        zeros = self.parts.new_zeros(len(self.parts), self.length)
        return zeros.scatter_add(1, self.tokens, self._by_row(direction) * self.parts)

    def input_gradients(self, direction: Tensor) -> Tensor:
        gradients = self._by_row(direction)[..., None] * self.net.rows
        zeros = gradients.new_zeros(len(gradients), self.length, gradients.shape[2])
        return zeros.scatter_add(1, self.tokens[..., None].expand_as(gradients), gradients)

    def _by_row(self, direction: Tensor) -> Tensor:
        return (direction * _slopes(self.scores))[:, self.net.row_filter]


def tokens_left(batch: Batch) -> Tensor:
    positions = torch.arange(batch.ids.shape[1], device=batch.ids.device)
    return (batch.lengths.clamp(min=MIN_LENGTH)[:, None] - positions).clamp(0, MIN_LENGTH)


def _slopes(scores: Tensor) -> Tensor:
    return scores.detach().sign().clamp_(min=SLOPE)

"""The thesis's GRU with attention, and its attributions in closed form."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, embedding, leaky_relu, linear

from highlit.learn.neural.batch import Batch, Words
from highlit.learn.neural.losses import attribution_shares, misattribution
from highlit.learn.neural.network import Embedder, Network
from highlit.learn.neural.noise import Dense, Noise, keep_mask
from highlit.learn.neural.recurrence import Cells, run_cells, sweep
from highlit.learn.neural.training import Loss

UNITS, ATTENTION = 100, 50
DROPOUT = 0.3
DECAY = 1e-4
RELEASED_SLOPE = 0.01
RELEASED_BOUND = 1e4  # dropout scales the carried state up at every word, and long texts would overflow


@dataclass(frozen=True)
class GRUTerms:
    """What joins the cross-entropy on a highlighted document. The defaults add nothing."""

    attention: bool = False
    attribution: Literal["local", "full", "logit", "none"] = "none"
    targets: Mapping[str, float] = field(default_factory=dict)
    scaled_input: bool = False


class Attended(NamedTuple):
    """`keys` is (steps, documents, ·); `weights`, α, is (documents, steps)."""

    keys: Tensor
    weights: Tensor
    features: Tensor


class AttentionGRU(Network):
    tokens_at_once = 24_000

    def __init__(self, embedder: Embedder, classes: int, noise: Noise, terms: GRUTerms) -> None:
        super().__init__()
        self.embedder, self.terms = embedder, terms
        self.input = nn.Parameter(torch.cat([noise.xavier(UNITS, embedder.width, 0.01) for _ in "zrn"]))
        self.recurrent = nn.Parameter(torch.cat([noise.xavier(UNITS, UNITS, 0.01) for _ in "zrn"]))
        self.bias = nn.Parameter(torch.zeros(3 * UNITS))
        self.keys = Dense(UNITS, ATTENTION, noise)
        self.query = noise.xavier(1, ATTENTION)
        self.output = Dense(UNITS, classes, noise)

    def table(self, words: Words) -> Tensor:
        return linear(self.embedder(words), self.input)

    def features(self, table: Tensor, batch: Batch) -> Tensor:
        return self._plain_pass(table, batch).features

    def shares(self, batch: Batch, labels: Tensor) -> Tensor:
        return self._plain_pass(self.table(batch.words), batch).weights

    def loss(self, batch: Batch, labels: Tensor, noise: Noise | None) -> Loss:
        terms = self.terms if batch.highlighted else GRUTerms()
        inputs = self._dropped_inputs(batch, noise)
        if terms.scaled_input:
            inputs = inputs * batch.input_scale.T[..., None]
        keep = keep_mask(noise, DROPOUT, inputs, len(labels), UNITS)
        cells = self.cells(inputs, keep)
        attended = self._attend(cells.state, batch)
        loss = cross_entropy(self.logits(attended.features), labels, reduction="none")
        if terms.attention:
            loss = loss + misattribution(attended.weights, batch.marks, **terms.targets)
        if terms.attribution != "none":
            found = self.attributions(inputs, cells, keep, self._sources(cells, attended, batch, labels))
            shares = attribution_shares(found.T, batch.real)
            loss = loss + misattribution(shares, batch.marks, **terms.targets)
        activity = (cells.state.square().sum(2) * batch.real.T).sum() / len(labels)
        return Loss(loss.mean(), DECAY * (activity + self.squared_weights()))

    def squared_weights(self) -> Tensor:
        matrices = (self.input, self.recurrent, self.keys.weight, self.query, self.output.weight)
        return torch.stack([matrix.flatten() @ matrix.flatten() for matrix in matrices]).sum()

    def cells(self, inputs: Tensor, keep: Tensor) -> Cells:
        return run_cells(inputs + self.bias, self.recurrent, keep)

    def attributions(self, inputs: Tensor, cells: Cells, keep: Tensor, sources: Tensor | None) -> Tensor:
        """A, as (steps, documents): the change in each state along its own token, summed or carried on."""
        slopes = cells.slopes()
        to_update, to_reset, to_candidate = inputs.chunk(3, dim=2)
        change = (slopes[0] * to_update).addcmul(slopes[1], to_reset).addcmul(slopes[2], to_candidate)
        if sources is not None:
            change = change * sweep(sources, cells, cells.couplings(slopes), self.recurrent, keep)
        return change.sum(2)

    def _sources(self, cells: Cells, attended: Attended, batch: Batch, labels: Tensor) -> Tensor | None:
        """The explained score's direct derivative by each state; None for the local form."""
        if self.terms.attribution == "local":
            return None
        if self.terms.attribution == "full":
            return batch.real.T[..., None].to(cells.state).expand_as(cells.state)
        direction = self.output.weight[labels]
        gain = ((cells.state - attended.features) * direction).sum(2, keepdim=True)
        through_attention = (self.query * (1 - attended.keys.square())) @ self.keys.weight
        return attended.weights.T[..., None] * (direction + gain * through_attention)

    def _dropped_inputs(self, batch: Batch, noise: Noise | None) -> Tensor:
        """W·x. A document keeps one dropout mask, so each of its distinct words is multiplied once."""
        vectors = self.embedder(batch.words)
        masks = keep_mask(noise, DROPOUT, vectors, len(batch.ids), vectors.shape[1])
        documents = torch.arange(len(batch.ids), device=vectors.device)
        pairs, where = torch.unique(batch.ids.T + len(vectors) * documents, return_inverse=True)
        products = linear(vectors[pairs % len(vectors)] * masks[pairs // len(vectors)], self.input)
        return products.index_select(0, where.flatten()).view(*where.shape, -1)

    def _plain_pass(self, table: Tensor, batch: Batch) -> Attended:
        cells = self.cells(embedding(batch.ids.T, table), table.new_ones(len(batch.ids), UNITS))
        return self._attend(cells.state, batch)

    def _attend(self, states: Tensor, batch: Batch) -> Attended:
        keys = self.keys(states).tanh()
        weights = attribution_shares(linear(keys, self.query)[..., 0].T, batch.real)
        return Attended(keys, weights, (weights.T[..., None] * states).sum(0))


class ReleasedGRU(AttentionGRU):
    """The cell of the thesis's released code, which differs from its Eq. 3.3. It runs step by step, slowly.

    The candidate is a leaky ReLU, the reset comes before U_h, dropout also hits the carried state, attention
    has no bias, and the attribution holds the gates constant.
    """

    def __init__(self, embedder: Embedder, classes: int, noise: Noise, terms: GRUTerms) -> None:
        super().__init__(embedder, classes, noise, terms)
        self.keys.bias.requires_grad_(False)

    def cells(self, inputs: Tensor, keep: Tensor) -> Cells:
        to_gates, to_candidate = torch.split(self.recurrent.T, 2 * UNITS, dim=1)
        state, steps = torch.zeros_like(keep), []
        for gate_input, own_input in zip(*torch.split(inputs + self.bias, 2 * UNITS, dim=2), strict=True):
            state = (state * keep).clamp(-RELEASED_BOUND, RELEASED_BOUND)
            update, reset = gate_input.addmm(state, to_gates).sigmoid().chunk(2, dim=1)
            recalled = (reset * state) @ to_candidate
            candidate = leaky_relu(own_input + recalled, RELEASED_SLOPE)
            state = state.lerp(candidate, update)
            steps.append((state, update, reset, candidate, recalled))
        return Cells(*map(torch.stack, zip(*steps, strict=True)))

    def attributions(self, inputs: Tensor, cells: Cells, keep: Tensor, sources: Tensor | None) -> Tensor:
        slopes = cells.update * cells.candidate.sign().clamp(min=RELEASED_SLOPE)
        return (slopes.detach() * inputs[..., 2 * UNITS :]).sum(2)

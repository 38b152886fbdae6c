"""The GRU's loops over time, with their derivatives written out.

A step on 100 units is too small for PyTorch's dispatch or a GPU's launch, so the loops run in NumPy, and all
that can be done for every step at once stays on the device. Tensors are (steps, documents, units); where the
three gates lie side by side, the order is update, reset, candidate.
"""

from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.autograd import Function


class Cells(NamedTuple):
    """Every step's values in Eq. 3.3: h, z, r, n, and q = U_h·h of the step before."""

    state: Tensor
    update: Tensor
    reset: Tensor
    candidate: Tensor
    recalled: Tensor

    def slopes(self) -> tuple[Tensor, Tensor, Tensor]:
        """The state's derivatives by the input to each gate."""
        state, update, reset, candidate, recalled = self
        by_candidate = update * (1 - candidate.square())
        by_update = (candidate - state) * update  # since n − h = (1 − z)(n − h of the step before)
        return by_update, by_candidate * recalled * (reset - reset.square()), by_candidate

    def couplings(self, slopes: tuple[Tensor, Tensor, Tensor]) -> Tensor:
        """Its derivatives by each gate's recurrent term, as (steps, documents, 3, units)."""
        return torch.stack([slopes[0], slopes[1], slopes[2] * self.reset], dim=2)


def run_cells(inputs: Tensor, recurrent: Tensor, keep: Tensor) -> Cells:
    """`inputs` is W·x + b, `recurrent` the stacked Us, `keep` the dropout masks on h."""
    return Cells(*_Run.apply(inputs, recurrent, keep))  # type: ignore[no-untyped-call]


def sweep(sources: Tensor, cells: Cells, couplings: Tensor, recurrent: Tensor, keep: Tensor) -> Tensor:
    """A score's total derivative by each state, from its direct ones in `sources`, in linear time."""
    carried = 1 - cells.update
    return _Sweep.apply(sources, carried, couplings, recurrent, keep)  # type: ignore[no-untyped-call, no-any-return]


class _Run(Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, recurrent: Tensor, keep: Tensor) -> tuple[Tensor, ...]:
        cells = tuple(torch.from_numpy(a).to(inputs) for a in _forward(*_arrays(inputs, recurrent, keep)))
        context.save_for_backward(recurrent, keep, *cells)
        context.set_materialize_grads(False)
        return cells

    @staticmethod
    def backward(context: Any, *grads: Tensor | None) -> tuple[Tensor, Tensor, None]:
        recurrent, keep, *values = context.saved_tensors
        cells = Cells(*values)
        given = Cells(*(torch.zeros_like(cells.state) if grad is None else grad for grad in grads))
        by_candidate = torch.ops.aten.tanh_backward(given.candidate, cells.candidate)
        by_update = torch.ops.aten.sigmoid_backward(given.update, cells.update)
        by_reset = torch.ops.aten.sigmoid_backward(
            given.reset.addcmul(by_candidate, cells.recalled), cells.reset
        )
        direct = torch.stack([by_update, by_reset, given.recalled.addcmul(by_candidate, cells.reset)], dim=2)
        slopes = cells.slopes()
        totals, by_terms = _backward(
            given.state, 1 - cells.update, cells.couplings(slopes), recurrent, keep, direct
        )
        by_recurrent = _by_recurrent(by_terms, cells.state * keep)
        by_terms[:, :, 2] = by_candidate.addcmul_(totals, slopes[2])
        return by_terms.flatten(2), by_recurrent, None


class _Sweep(Function):
    @staticmethod
    def forward(context: Any, sources: Tensor, *links: Tensor) -> Tensor:
        carried, couplings, recurrent, keep = links
        totals, _ = _backward(sources, carried, couplings, recurrent, keep, torch.zeros_like(couplings))
        context.save_for_backward(totals, *links)
        return totals

    @staticmethod
    def backward(context: Any, grad: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor, None]:
        totals, carried, couplings, recurrent, keep = context.saved_tensors
        arrays = _tangents(*_arrays(grad, carried, couplings, recurrent, keep))
        changes, terms = (torch.from_numpy(array).to(grad) for array in arrays)
        by_recurrent = _by_recurrent(couplings * totals[:, :, None], changes[1:] * keep)
        return changes[1:], totals * changes[:-1], totals[:, :, None] * terms, by_recurrent, None


def _forward(inputs: Any, recurrent: Any, keep: Any) -> tuple[Any, ...]:
    steps, (documents, units) = len(inputs), keep.shape
    half = np.array(0.5, inputs.dtype)
    # σ(x) = ½ + ½·tanh(x/2), and NumPy vectorises tanh.
    weights = np.ascontiguousarray(recurrent.T) * np.repeat([half, half, 2 * half], units)
    states = np.zeros((steps + 1, documents, units), inputs.dtype)
    gates, candidates = inputs[..., : 2 * units] * half, inputs[..., 2 * units :].copy()
    terms, work = np.empty(inputs.shape, inputs.dtype), np.empty_like(keep)
    updates, resets, recalled = gates[..., :units], gates[..., units:], terms[..., 2 * units :]
    views = terms, terms[..., : 2 * units], recalled, gates, updates, resets, candidates
    each = zip(states, states[1:], *views, strict=False)
    multiply, add, tanh = np.multiply, np.add, np.tanh
    for before, after, term, gate_term, recall, gate, update, reset, candidate in each:
        multiply(before, keep, work).dot(weights, term)
        add(multiply(tanh(add(gate, gate_term, gate), gate), half, gate), half, gate)
        tanh(add(candidate, multiply(reset, recall, work), candidate), candidate)
        add(before, multiply(np.subtract(candidate, before, work), update, work), after)
    return states[1:], *map(np.ascontiguousarray, (updates, resets, candidates, recalled))


def _backward(
    sources: Tensor, carried: Tensor, couplings: Tensor, recurrent: Tensor, keep: Tensor, direct: Tensor
) -> tuple[Tensor, Tensor]:
    """Total derivatives by the states, and by the recurrent terms, whose direct ones are given."""
    totals, carries, links, weights, mask, terms = _arrays(
        sources.clone(), carried, couplings, recurrent, keep, direct
    )
    flat, spread = terms.reshape(*totals.shape[:2], -1), totals[:, :, None]
    passed, work, wide = np.zeros_like(mask), np.empty_like(mask), np.empty_like(terms[0])
    multiply, add = np.multiply, np.add
    each = zip(*(array[::-1] for array in (totals, spread, carries, links, terms, flat)), strict=True)
    for total, to_gates, carry, link, term, flat_term in each:
        add(total, passed, total)
        add(term, multiply(link, to_gates, wide), term)
        add(multiply(flat_term.dot(weights, passed), mask, passed), multiply(total, carry, work), passed)
    return torch.from_numpy(totals).to(sources), torch.from_numpy(terms).to(sources)


def _tangents(sources: Any, carried: Any, couplings: Any, recurrent: Any, keep: Any) -> tuple[Any, Any]:
    """The transpose of `_backward`: how a change at each step travels forward in time."""
    changes = np.concatenate([np.zeros_like(sources[:1]), sources])
    terms, weights = np.empty_like(couplings), np.ascontiguousarray(recurrent.T)
    each = zip(changes, changes[1:], carried, couplings, terms, strict=False)
    for before, after, carry, link, term in each:
        (before * keep).dot(weights, term.reshape(len(keep), -1))
        after += carry * before + (link * term).sum(1)
    return changes, terms


def _by_recurrent(by_terms: Tensor, states: Tensor) -> Tensor:
    """The derivative by U. Each step's term was computed from the state of the step before."""
    return by_terms[1:].flatten(2).flatten(0, 1).T @ states[:-1].flatten(0, 1)


def _arrays(*tensors: Tensor) -> list[Any]:
    return [tensor.detach().contiguous().cpu().numpy() for tensor in tensors]

"""The one training loop."""

import math
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import count, repeat
from typing import NamedTuple, TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from highlit.errors import InputError
from highlit.learn.neural.noise import Noise
from highlit.learn.protocol import Rows

Model = TypeVar("Model", bound=nn.Module)
RESTARTS = 3
SETTLED = 0.05
WARM_UP_EPOCHS = 10


class Loss(NamedTuple):
    """`fit` is what the stopping rules watch; `penalty` holds the regularisers."""

    fit: Tensor
    penalty: Tensor | float = 0.0


@dataclass(frozen=True)
class Schedule:
    """Adam runs for `epochs` and on to `min_steps`, unless a rule on an epoch's mean loss ends it sooner."""

    epochs: int
    batch_size: int
    rate: float = 1e-3
    min_steps: int = 0
    anneal: bool = False  # after the first epoch, lower the rate evenly to zero
    amsgrad: bool = False
    clip: float | None = None
    settled_epochs: int | None = None  # stop after this many running with a loss under SETTLED
    done_below: float = -math.inf
    diverged_above: float = math.inf  # restart if the loss is higher after WARM_UP_EPOCHS
    patience: int = 15  # epochs with no gain in the validation loss

    def rates(self, steps_an_epoch: int) -> Iterator[float]:
        """The rate of each step after the first epoch."""
        left = (max(self.epochs, math.ceil(self.min_steps / steps_an_epoch)) - 1) * steps_an_epoch
        return (self.rate * (max(0, 1 - step / left) if self.anneal else 1) for step in count())

    def converged(self, losses: list[float]) -> bool:
        run = self.settled_epochs
        settled = run is not None and len(losses) >= run and max(losses[-run:]) < SETTLED
        return settled or losses[-1] < self.done_below

    def diverged(self, losses: list[float]) -> bool:
        too_high = len(losses) > WARM_UP_EPOCHS and losses[-1] > self.diverged_above
        return too_high or not math.isfinite(losses[-1])


def train(
    build: Callable[[], Model],
    epoch: Callable[[Model, int], Iterable[Loss]],
    schedule: Schedule,
    validate: Callable[[Model], float] | None = None,
) -> Model:
    """Fit fresh weights, starting again if they diverge. `epoch` yields the loss of each step."""
    runs: list[tuple[float, Model]] = []
    for _ in range(1 + RESTARTS):
        model = build()
        with torch.enable_grad():
            losses = _run(model, epoch, schedule, validate)
        if not schedule.diverged(losses):
            return model.eval()
        runs.append((losses[-1], model))
    finite = [run for run in runs if math.isfinite(run[0])]
    if not finite:
        raise InputError(f"Training diverged {len(runs)} times. Try a rate under {schedule.rate:g}.")
    warnings.warn(f"Training diverged {len(runs)} times; keeping the best run.", RuntimeWarning, stacklevel=2)
    return min(finite, key=lambda run: run[0])[1].eval()


def shuffled_batches(lengths: Rows, size: int, noise: Noise, window: int = 4) -> Iterator[Rows]:
    """One pass in batches of near-equal size. Sorting within `window` batches saves padding."""
    order = noise.numpy.permutation(len(lengths))
    batches = []
    for part in _split(order, size * window):
        batches += _split(part[np.argsort(lengths[part], kind="stable")], size)
    return (batches[i] for i in noise.numpy.permutation(len(batches)))


def _split(rows: Rows, size: int) -> list[Rows]:
    return list(np.array_split(rows, math.ceil(len(rows) / size)))


def _run(
    model: Model,
    epoch: Callable[[Model, int], Iterable[Loss]],
    schedule: Schedule,
    validate: Callable[[Model], float] | None,
) -> list[float]:
    """Train in place, and return each epoch's mean loss."""
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    adam = torch.optim.Adam(weights, schedule.rate, amsgrad=schedule.amsgrad, fused=True)
    best = _Best(model)
    losses: list[float] = []
    rates: Iterator[float] = repeat(schedule.rate)
    steps = 0
    for number in count():
        model.train()
        seen = [_step(loss, adam, next(rates), schedule.clip) for loss in epoch(model, number)]
        losses.append(float(torch.stack(seen).mean()))
        rates = rates if steps else schedule.rates(len(seen))
        steps += len(seen)
        if schedule.diverged(losses) or schedule.converged(losses):
            break
        if steps < schedule.min_steps:
            continue
        if validate:
            with torch.no_grad():
                best.offer(validate(model.eval()))
        if len(losses) >= schedule.epochs or best.age >= schedule.patience:
            break
    best.restore()
    return losses


def _step(loss: Loss, adam: torch.optim.Adam, rate: float, clip: float | None) -> Tensor:
    (group,) = adam.param_groups
    group["lr"] = rate
    adam.zero_grad()
    torch.autograd.backward(loss.fit + loss.penalty)
    if clip is not None:
        nn.utils.clip_grad_norm_(group["params"], clip)
    adam.step()
    return loss.fit.detach()


class _Best:
    """The weights with the lowest validation loss so far."""

    def __init__(self, model: nn.Module) -> None:
        self.model, self.loss, self.age = model, math.inf, 0
        self.weights: dict[str, Tensor] = {}

    def offer(self, loss: float) -> None:
        self.age += 1
        if loss < self.loss:
            self.loss, self.age = loss, 0
            self.weights = {name: value.clone() for name, value in self.model.state_dict().items()}

    def restore(self) -> None:
        if self.weights:
            self.model.load_state_dict(self.weights)

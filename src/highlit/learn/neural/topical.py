"""What the learners built on the Dirichlet VAE share: the loss, the training plan, the topics."""

import math
from abc import abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from highlit.learn.baselines.base import Sampling
from highlit.learn.baselines.reading import Texts, is_content
from highlit.learn.baselines.taught import Taught
from highlit.learn.neural.learner import TorchLearner
from highlit.learn.neural.noise import Noise
from highlit.learn.neural.options import VAEOptions
from highlit.learn.neural.training import Loss, Schedule, train
from highlit.learn.neural.vae import VAE, Bags, TopicModel
from highlit.learn.protocol import Floats, Rows

VAET = TypeVar("VAET", bound=VAEOptions)
MAX_VOCABULARY = 5000
LABEL_WEIGHT_A_WORD = 40
"""A floor under η, near the paper's on tweets. Without it, long texts or a small pool drown the labels."""


@dataclass(frozen=True)
class Plan:
    """`unlabelled` caps the documents that an epoch draws from the pool, though never below the labelled."""

    schedule: Schedule
    draws: int
    unlabelled: int
    held_out: float = 0


@dataclass(frozen=True)
class Step:
    """`examples` index the lesson and `unlabelled` the corpus. `bags` holds the first, then the second."""

    taught: Taught
    examples: Rows
    labels: Tensor
    unlabelled: Rows
    bags: Bags


class TopicLearner(TorchLearner[VAET], Sampling[VAET]):
    model: VAE
    plans: Mapping[str, Plan]
    uses_pool = True
    _label_weight: float

    def topics(self, count: int = 10) -> list[list[str]]:
        """Words by how far above their usual weight a topic puts them, leaving out stop words."""
        if self.prior is not None:
            return []
        words, own = self.layout["vocabulary"], self.model.topics.decoder.detach()[:, : self.options.topics]
        scaled = (own - own.mean(1, keepdim=True)) / own.std(1, keepdim=True)
        ranked = (scaled + self.model.topics.shift.detach()[:, None]).T.argsort(descending=True).tolist()
        return [[*filter(is_content, map(words.__getitem__, order))][:count] for order in ranked]

    @abstractmethod
    def _classifier(self, noise: Noise) -> nn.Module: ...

    @abstractmethod
    def _classify(self, model: VAE, step: Step, noise: Noise | None) -> tuple[Tensor, Tensor]:
        """The mean supervised loss of the step's examples, and the logits of its unlabelled rows."""

    def _build(self, noise: Noise) -> VAE:
        sizes = len(self.layout["vocabulary"]), len(self.classes), self.options.topics
        draws = self.plans[self.options.schedule].draws
        return VAE(self._classifier(noise), TopicModel(*sizes, noise, self.options.gradients, draws))

    def _fit(self, taught: Taught) -> None:
        self.layout = self._layout(taught) | {"vocabulary": _vocabulary(taught.texts)}
        plan, noise = self.plans[self.options.schedule], Noise(self.seed)
        schedule = self.options.adjust(plan.schedule)
        counts = taught.texts.bags(self.layout["vocabulary"], np.arange(len(taught.corpus)))
        usual = max(0.1 * len(taught.corpus), LABEL_WEIGHT_A_WORD * float(counts.sum()) / len(taught.corpus))
        self._label_weight = self.options.label_weight or usual
        examples, held_out = _hold_out(taught.labels, plan.held_out, noise)
        pool = taught.unlabelled if self.uses_pool else taught.rows[:0]
        drawn = min(len(pool), max(plan.unlabelled, len(examples)))

        def step(chosen: Rows, unlabelled: Rows) -> Step:
            bags = Bags.of(counts[np.concatenate([taught.rows[chosen], unlabelled])], self.device)
            return Step(taught, chosen, self._tensor(taught.labels[chosen]), unlabelled, bags)

        def epoch(model: VAE, number: int) -> Iterator[Loss]:
            unlabelled = noise.numpy.choice(pool, drawn, replace=False)
            for rows in _balanced_steps(examples, unlabelled, schedule.batch_size, noise):
                yield Loss(self._loss(model, step(*rows), min(1, number / schedule.epochs), noise))

        def validate(model: VAE) -> float:
            return float(self._loss(model, step(held_out, pool[:0]), 1, Noise(self.seed)))

        def build() -> VAE:
            model = self._build(noise).to(self.device)
            model.topics.shift.data = self._tensor(centred_logs(counts.sum(axis=0)))
            return model

        self.model = train(build, epoch, schedule, validate if len(held_out) else None)

    def _loss(self, model: VAE, step: Step, kl_weight: float, noise: Noise) -> Tensor:
        """Per example. Each unlabelled document is tried under every class, weighted by q(y|x)."""
        supervised, logits = self._classify(model, step, noise if model.training else None)
        known, (unknown, classes) = len(step.labels), logits.shape
        rows = torch.arange(known + unknown, device=self.device)
        documents = torch.cat([rows[:known], rows[known:].repeat_interleave(classes)])
        labels = torch.cat([step.labels, torch.arange(classes, device=self.device).repeat(unknown)])
        bounds = model.topics.bound(step.bags, documents, labels, kl_weight, noise)
        logs = logits.log_softmax(1)
        unlabelled = (logs.exp() * (bounds[known:].view_as(logs) + logs)).sum()
        return (bounds[:known].sum() + unlabelled) / known + self._label_weight * supervised


def _vocabulary(texts: Texts) -> list[str]:
    """The most widespread words, short of those in over half of the corpus, which mark no topic."""
    frequencies = texts.frequencies
    order = np.argsort(-frequencies, kind="stable")
    telling = order[frequencies[order] <= max(len(texts.documents) / 2, 10, frequencies.min())]
    return [texts.vocabulary[word] for word in telling[:MAX_VOCABULARY]]


def _hold_out(labels: Rows, share: float, noise: Noise) -> tuple[Rows, Rows]:
    """Examples to train on and to stop by. A class too small to spare one keeps them all."""
    by_class = [noise.numpy.permutation(np.flatnonzero(labels == label)) for label in np.unique(labels)]
    held_out = np.concatenate([own[: int(share * len(own))] for own in by_class])
    return np.setdiff1d(np.arange(len(labels)), held_out), held_out


def _balanced_steps(examples: Rows, unlabelled: Rows, size: int, noise: Noise) -> Iterator[tuple[Rows, Rows]]:
    """One pass over the unlabelled rows beside ⌈unlabelled / labelled⌉ passes over the examples."""
    passes = max(1, math.ceil(len(unlabelled) / len(examples)))
    stream = np.concatenate([noise.numpy.permutation(examples) for _ in range(passes)])
    steps = math.ceil(len(stream) / size)
    return zip(np.array_split(stream, steps), np.array_split(unlabelled, steps), strict=True)


def centred_logs(counts: Floats) -> Floats:
    logs = np.log(counts + 0.5, dtype=np.float32)
    return np.asarray(logs - logs.mean())

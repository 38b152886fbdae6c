"""Learners built on the Dirichlet VAE. They differ in the classifier, and in whether they use the pool."""

import math
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from highlit.learn.baselines.base import Sampling
from highlit.learn.baselines.reading import Texts, is_content
from highlit.learn.baselines.taught import Taught
from highlit.learn.neural.cnn import Pass
from highlit.learn.neural.dual import dual_terms
from highlit.learn.neural.learner import TorchLearner, WordLearner, probabilities
from highlit.learn.neural.losses import grad_x_input
from highlit.learn.neural.network import Network
from highlit.learn.neural.noise import Noise
from highlit.learn.neural.options import DualVAEOptions, VAEOptions
from highlit.learn.neural.training import Loss, Schedule, train
from highlit.learn.neural.vae import VAE, BagClassifier, Bags, TopicModel
from highlit.learn.protocol import Floats, Rows
from highlit.text.corpus import Corpus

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
    held_out: float


class TopicLearner(TorchLearner[VAET], Sampling[VAET]):
    model: VAE
    plans: dict[str, Plan]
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
    def _classify(self, model: VAE, step: "Step", noise: Noise | None) -> tuple[Tensor, Tensor]:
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
            model.topics.shift.data = self._tensor(_centred_logs(counts.sum(axis=0)))
            return model

        self.model = train(build, epoch, schedule, validate if len(held_out) else None)

    def _loss(self, model: VAE, step: "Step", kl_weight: float, noise: Noise) -> Tensor:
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


@dataclass(frozen=True)
class Step:
    """`examples` index the lesson and `unlabelled` the corpus. `bags` holds the first, then the second."""

    taught: Taught
    examples: Rows
    labels: Tensor
    unlabelled: Rows
    bags: Bags


class DirichletVAE(TopicLearner[VAEOptions]):
    options_type = VAEOptions
    plans = {  # noqa: RUF012
        "paper": Plan(
            Schedule(epochs=100, batch_size=50, min_steps=100), draws=3, unlabelled=10_000, held_out=0.1
        ),
        "quick": Plan(
            Schedule(epochs=5, batch_size=50, rate=5e-3, min_steps=100), draws=1, unlabelled=500, held_out=0
        ),
    }

    def _layout(self, taught: Taught) -> dict[str, Any]:
        return {"sizes": np.bincount(taught.labels, minlength=len(self.classes)).tolist()}

    def _classifier(self, noise: Noise) -> nn.Module:
        classifier = BagClassifier(len(self.layout["vocabulary"]), len(self.classes), noise)
        # Adam moves the shift by 0.001 a step: from zero it would never reach a rare class's odds.
        classifier.shift.data = torch.from_numpy(_centred_logs(np.array(self.layout["sizes"])))
        return classifier

    def _classify(self, model: VAE, step: Step, noise: Noise | None) -> tuple[Tensor, Tensor]:
        logits = model.classifier.logits(model.classifier.read(step.bags), noise)
        return cross_entropy(logits[: len(step.labels)], step.labels), logits[len(step.labels) :]

    @torch.no_grad()
    def _probabilities(self, corpus: Corpus, rows: Rows, *, sampled: bool) -> Floats:
        classifier, noise = self.model.classifier, Noise(self.seed)
        features = classifier.read(
            Bags.of(self.reader.read(corpus).bags(self.layout["vocabulary"], rows), self.device)
        )
        passes = [noise] * self.options.passes if sampled else [None]
        return probabilities(torch.stack([classifier.logits(features, one) for one in passes]))

    @torch.enable_grad()
    def _word_weights(self, corpus: Corpus, row: int, label: int) -> Floats:
        """Gradient × input of the class's logit, against the others'."""
        texts, classifier = self.reader.read(corpus), self.model.classifier
        columns = self._tensor(texts.columns(self.layout["vocabulary"])[texts.documents[row]])
        vectors = (classifier.words.detach()[columns] * (columns >= 0)[:, None]).requires_grad_()
        logits = classifier.logits(classifier.features(vectors.sum(0, keepdim=True)))[0]
        return grad_x_input(logits[label] - logits.mean(), vectors).detach().cpu().numpy()


class SupervisedVAE(DirichletVAE):
    uses_pool = False


class DualVAE(TopicLearner[DualVAEOptions], WordLearner[DualVAEOptions]):
    """Both papers in one model: q(y|x) is `dual-cnn`, so highlights teach it while the pool does."""

    options_type = DualVAEOptions
    plans = {  # noqa: RUF012
        "paper": Plan(Schedule(epochs=10, batch_size=5, min_steps=100), draws=3, unlabelled=50, held_out=0),
        "quick": Plan(
            Schedule(epochs=4, batch_size=5, rate=3e-3, min_steps=40), draws=1, unlabelled=50, held_out=0
        ),
    }

    @property
    def network(self) -> Network:
        network: Network = self.model.classifier
        return network

    def _classifier(self, noise: Noise) -> nn.Module:
        terms = dual_terms(self.options, self.reader.screening)
        return self._kim_cnn(noise, terms, self.options.widths)

    def _classify(self, model: VAE, step: Step, noise: Noise | None) -> tuple[Tensor, Tensor]:
        taught, net = step.taught, model.classifier
        shelf = self.shelf(taught.corpus)
        batch = shelf.batch(taught.rows[step.examples], [taught.marks[i] for i in step.examples])
        supervised = net.loss(batch, step.labels, noise).fit
        if not len(step.unlabelled):
            return supervised, supervised.new_zeros(0, len(self.classes))
        return supervised, net.logits(
            Pass(net, shelf.batch(step.unlabelled), dense=False).winners().features, noise
        )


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


def _centred_logs(counts: Floats) -> Floats:
    logs = np.log(counts + 0.5, dtype=np.float32)
    return np.asarray(logs - logs.mean())

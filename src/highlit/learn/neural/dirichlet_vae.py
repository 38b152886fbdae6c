"""Burkhardt et al.'s VAE, whose classifier reads word counts."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from highlit.learn.baselines.taught import Taught
from highlit.learn.neural.learner import probabilities
from highlit.learn.neural.losses import grad_x_input
from highlit.learn.neural.noise import Noise
from highlit.learn.neural.options import VAEOptions
from highlit.learn.neural.topical import Plan, Step, TopicLearner, centred_logs
from highlit.learn.neural.training import Schedule
from highlit.learn.neural.vae import VAE, BagClassifier, Bags
from highlit.learn.protocol import Floats, Rows
from highlit.text.corpus import Corpus

PLANS = {
    "paper": Plan(Schedule(100, batch_size=50, min_steps=100), draws=3, unlabelled=10_000, held_out=0.1),
    "quick": Plan(Schedule(5, batch_size=50, rate=5e-3, min_steps=100), draws=1, unlabelled=500),
}


class DirichletVAE(TopicLearner[VAEOptions]):
    options_type = VAEOptions
    plans = PLANS

    def _layout(self, taught: Taught) -> dict[str, Any]:
        return {"sizes": np.bincount(taught.labels, minlength=len(self.classes)).tolist()}

    def _classifier(self, noise: Noise) -> nn.Module:
        classifier = BagClassifier(len(self.layout["vocabulary"]), len(self.classes), noise)
        # Adam moves the shift by 0.001 a step: from zero it would never reach a rare class's odds.
        classifier.shift.data = torch.from_numpy(centred_logs(np.array(self.layout["sizes"])))
        return classifier

    def _classify(self, model: VAE, step: Step, noise: Noise | None) -> tuple[Tensor, Tensor]:
        logits = model.classifier.logits(model.classifier.read(step.bags), noise)
        return cross_entropy(logits[: len(step.labels)], step.labels), logits[len(step.labels) :]

    @torch.no_grad()
    def _probabilities(self, corpus: Corpus, rows: Rows, *, sampled: bool) -> Floats:
        classifier, noise = self.model.classifier, Noise(self.seed)
        counts = self.reader.read(corpus).bags(self.layout["vocabulary"], rows)
        features = classifier.read(Bags.of(counts, self.device))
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

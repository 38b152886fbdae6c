"""Both papers in one model."""

from torch import Tensor, nn

from highlit.learn.neural.cnn import Pass
from highlit.learn.neural.dual import dual_terms
from highlit.learn.neural.learner import WordLearner
from highlit.learn.neural.network import Network
from highlit.learn.neural.noise import Noise
from highlit.learn.neural.options import DualVAEOptions
from highlit.learn.neural.topical import Plan, Step, TopicLearner
from highlit.learn.neural.training import Schedule
from highlit.learn.neural.vae import VAE

PLANS = {
    "paper": Plan(Schedule(epochs=10, batch_size=5, min_steps=100), draws=3, unlabelled=50),
    "quick": Plan(Schedule(epochs=4, batch_size=5, rate=3e-3, min_steps=40), draws=1, unlabelled=50),
}


class DualVAE(TopicLearner[DualVAEOptions], WordLearner[DualVAEOptions]):
    """The VAE's q(y|x) is `dual-cnn`, so highlights teach it while the pool does."""

    options_type = DualVAEOptions
    plans = PLANS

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
        best = Pass(net, shelf.batch(step.unlabelled), dense=False).winners()
        return supervised, net.logits(best.features, noise)

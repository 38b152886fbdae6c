"""The thesis's learners: its two networks, with highlights and in its baselines' ways."""

from highlit.learn.neural.cnn import Terms
from highlit.learn.neural.gru import AttentionGRU, GRUTerms, ReleasedGRU
from highlit.learn.neural.learner import NetworkLearner
from highlit.learn.neural.network import Network
from highlit.learn.neural.noise import Noise
from highlit.learn.neural.options import CNNOptions, GRUOptions, NetworkOptions, RossOptions
from highlit.learn.neural.training import Schedule

CNN_SCHEDULES = {
    "paper": Schedule(epochs=200, batch_size=1, settled_epochs=10, diverged_above=4),
    "quick": Schedule(epochs=4, batch_size=1, rate=1.5e-3, min_steps=150, anneal=True),
}
GRU_SCHEDULES = {
    "paper": Schedule(epochs=100, batch_size=1, amsgrad=True, clip=10, settled_epochs=5, done_below=0.01),
    "quick": Schedule(epochs=5, batch_size=2, rate=7e-3, min_steps=60, anneal=True, amsgrad=True, clip=10),
}


def dual_terms(options: CNNOptions, screening: bool) -> Terms:
    """Γ brought the thesis nothing in screening, so there it is off unless asked for."""
    gamma = options.gamma or ("none" if screening else "masked")
    return Terms(options.attribution, options.target, gamma, options.targets(screening))


class DualCNN(NetworkLearner[CNNOptions]):
    options_type = CNNOptions
    schedules = CNN_SCHEDULES

    def _build(self, noise: Noise) -> Network:
        return self._kim_cnn(noise, dual_terms(self.options, self.reader.screening), self.options.widths)


class DualGRU(NetworkLearner[GRUOptions]):
    options_type = GRUOptions
    schedules = GRU_SCHEDULES

    def _build(self, noise: Noise) -> Network:
        terms = GRUTerms(True, self.options.attribution, self.options.targets(self.reader.screening))
        kind = ReleasedGRU if self.options.cell == "released" else AttentionGRU
        return kind(self._embedder(noise), len(self.classes), noise, terms)


class LabelsOnly(NetworkLearner[NetworkOptions]):
    options_type = NetworkOptions
    scaled_input = False

    def _schedule(self) -> Schedule:
        return (GRU_SCHEDULES if self.options.network == "gru" else CNN_SCHEDULES)[self.options.schedule]

    def _build(self, noise: Noise) -> Network:
        if self.options.network == "gru":
            terms = GRUTerms(scaled_input=self.scaled_input)
            return AttentionGRU(self._embedder(noise), len(self.classes), noise, terms)
        return self._kim_cnn(noise, Terms(scaled_input=self.scaled_input))


class ScaledInput(LabelsOnly):
    scaled_input = True


class RossPenalty(NetworkLearner[RossOptions]):
    options_type = RossOptions
    schedules = CNN_SCHEDULES

    def _build(self, noise: Noise) -> Network:
        return self._kim_cnn(noise, Terms(target=self.options.target, ross=self.options.strength))

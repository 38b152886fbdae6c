"""The closed forms against plain double backprop, in float64: values and every weight's gradient."""

import numpy as np
import pytest
import torch
from torch.nn.functional import conv1d, leaky_relu

from highlit.experiments import plain
from highlit.learn.baselines.reading import Texts
from highlit.learn.neural.batch import Shelf
from highlit.learn.neural.cnn import KimCNN, Pass, Terms
from highlit.learn.neural.gru import AttentionGRU, GRUTerms, ReleasedGRU
from highlit.learn.neural.learner import features
from highlit.learn.neural.network import Embedder
from highlit.learn.neural.noise import Noise
from highlit.learn.neural.stacked import StackedCNN

WIDTH, CLASSES = 6, 3
LENGTHS = [17, 3, 9, 0, 12]
TIGHT = {"highlight_share": 0.9, "token_cap": 0.15}  # low enough for the cap to bite
rng = np.random.default_rng(0)
DOCUMENTS = [rng.integers(20, size=length).astype(np.int32) for length in LENGTHS]
MARKS = [(np.arange(length) % 7 < 2) & (length != 9) for length in LENGTHS]
LABELS = torch.tensor([0, 2, 1, 1, 2])
SHELF = Shelf(
    Texts([f"w{i}" for i in range(20)], DOCUMENTS), rng.normal(size=(20, WIDTH)), torch.device("cpu")
)

CNN_TERMS = {
    "labels-only": Terms(),
    "dual": Terms("proxy", gamma="masked", targets=TIGHT),
    "features-and-path": Terms("proxy", "features", "path", TIGHT),
    "no-proxy": Terms("pooled", gamma="masked", targets=TIGHT),
    "no-proxy-features": Terms("pooled", "features", targets=TIGHT),
    "scaled-input": Terms(scaled_input=True),
    "ross": Terms(ross=3.0),
    "ross-own": Terms(target="log-probabilities", ross=3.0),
}
GRU_TERMS = {
    "labels-only": GRUTerms(),
    "scaled-input": GRUTerms(scaled_input=True),
    **{name: GRUTerms(True, name, TIGHT) for name in ("none", "local", "full", "logit")},
}


def network(kind, *arguments, characters=False):
    """Weights far from their start, where zero biases and tiny matrices would hide mistakes."""
    noise = Noise(1)
    net = kind(Embedder(WIDTH, noise, characters=characters), CLASSES, noise, *arguments).double()
    for weight in net.parameters():
        weight.data = 0.2 * noise.normal(weight)
    return net


def batch(*rows):
    return SHELF.batch(np.array(rows), [MARKS[row] for row in rows])


def assert_same(net, fast, slow):
    torch.testing.assert_close(fast, slow, rtol=1e-9, atol=1e-11)
    weights = list(net.parameters())
    for ours, theirs in zip(
        torch.autograd.grad(fast, weights), torch.autograd.grad(slow, weights), strict=True
    ):
        assert theirs.abs().max() > 1e-7
        torch.testing.assert_close(ours, theirs, rtol=1e-7, atol=1e-10)


CASES = [pytest.param(KimCNN, terms, plain.cnn_loss, id=f"cnn-{name}") for name, terms in CNN_TERMS.items()]
CASES += [pytest.param(AttentionGRU, t, plain.gru_loss, id=f"gru-{name}") for name, t in GRU_TERMS.items()]


@pytest.mark.parametrize(("kind", "terms", "reference"), CASES)
def test_one_document_with_dropout(kind, terms, reference):
    net = network(kind, terms)
    fast = sum(net.loss(batch(0), LABELS[:1], Noise(5)))
    assert_same(net, fast, reference(net, batch(0), LABELS[:1], Noise(5)))


@pytest.mark.parametrize(("kind", "terms", "reference"), CASES)
@pytest.mark.parametrize("characters", [False, True])
def test_a_padded_batch_is_the_mean_of_its_documents(kind, terms, reference, characters):
    """Among them are a short, an empty and an unhighlighted one."""
    net = network(kind, terms, characters=characters)
    slow = torch.stack([reference(net, batch(row), LABELS[row : row + 1], None) for row in range(5)]).mean()
    assert_same(net, sum(net.loss(batch(*range(5)), LABELS, None)), slow)


@pytest.mark.parametrize(
    "arguments",
    [
        (KimCNN, Terms()),
        (KimCNN, Terms(), (1,)),
        (AttentionGRU, GRUTerms()),
        (ReleasedGRU, GRUTerms()),
        (StackedCNN, (3, 4, 5)),
        (StackedCNN, (1, 2)),
    ],
)
def test_features_do_not_depend_on_the_rest_of_the_batch(arguments):
    net = network(*arguments)
    with torch.no_grad():
        alone = torch.cat([features(net, SHELF, np.array([row])) for row in range(5)])
        torch.testing.assert_close(features(net, SHELF, np.arange(5)), alone)


def test_prediction_and_training_see_the_same_cnn():
    net = network(KimCNN, Terms())
    with torch.no_grad():
        trained = Pass(net, batch(*range(5)), dense=False).winners().features
        torch.testing.assert_close(features(net, SHELF, np.arange(5)), trained)


def test_the_stacked_cnn_is_three_padded_convolutions():
    net = network(StackedCNN, (3, 4, 5))
    values = torch.from_numpy(SHELF.vectors[DOCUMENTS[0]]).T
    for layer, width in zip(net.layers, (3, 4, 5), strict=True):
        values = conv1d(values, layer.weight.view(100, -1, width), layer.bias, padding=1).relu()
    torch.testing.assert_close(features(net, SHELF, np.array([0]))[0], values.amax(1))


def test_the_two_forms_of_gamma_differ_by_the_biases():
    net = network(KimCNN, Terms())
    best = Pass(net, batch(0), dense=False).winners(batch(0).marks)
    slopes = leaky_relu(best.scores, 0.2) / best.scores
    torch.testing.assert_close(net.logits(best.features) - best.path_votes(), net.output(slopes * net.bias))


def test_the_released_cell_stays_finite_on_a_long_text_with_its_update_gate_shut():
    noise = Noise(0)
    net = ReleasedGRU(Embedder(WIDTH, noise), CLASSES, noise, GRUTerms())
    inputs = torch.ones(600, 1, len(net.bias))
    inputs[..., : len(net.bias) // 3] = -4
    kept_by_dropout = torch.full((1, len(net.bias) // 3), 1 / 0.7)
    assert net.cells(inputs, kept_by_dropout).state.isfinite().all()

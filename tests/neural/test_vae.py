import numpy as np
import pytest
import torch
from neural.toy import SIGNS
from scipy.sparse import csr_array
from torch.distributions import Dirichlet, Normal, kl_divergence

from highlit.learn import methods
from highlit.learn.neural import dirichlet
from highlit.learn.neural.noise import Noise
from highlit.learn.neural.stacked import PRIOR_SPREAD, gaussian_kl
from highlit.learn.neural.topical import _balanced_steps, _hold_out
from highlit.learn.neural.vae import Bags, TopicModel
from highlit.learn.protocol import Example, Lesson
from highlit.records import Record
from highlit.text.corpus import Corpus

EXPECTATIONS = {
    "mean": (lambda z: z[..., 0], lambda a: a[0] / a.sum()),
    "square": (lambda z: z[..., 1] ** 2, lambda a: a[1] * (a[1] + 1) / (a.sum() * (a.sum() + 1))),
    "log": (lambda z: z[..., 2].log(), lambda a: a[2].digamma() - a.sum().digamma()),
}


def gradient_error(draw, name):
    """How many standard errors the estimated gradient of an expectation lies from the exact one."""
    cost, expectation = EXPECTATIONS[name]
    exact = torch.tensor([0.1, 0.6, 2.0], dtype=torch.float64, requires_grad=True)
    each = exact.detach().repeat(60_000, 1).requires_grad_()
    sample, log_density = draw(each, Noise(0))
    dirichlet.corrected(cost(sample), log_density).sum().backward()
    expectation(exact).backward()
    return ((each.grad.mean(0) - exact.grad) / each.grad.std(0) * len(each) ** 0.5).abs().max()


@pytest.mark.parametrize("draw", [dirichlet.implicit, dirichlet.rsvi])
@pytest.mark.parametrize("name", EXPECTATIONS)
def test_dirichlet_gradients_are_unbiased(draw, name):
    assert gradient_error(draw, name) < 3.5


def test_rsvi_s_correction_is_the_gradient_of_a_density(monkeypatch):
    monkeypatch.setattr(dirichlet, "SHAPE_BOOST", 1)
    each = torch.full((200_000, 1), 0.1, dtype=torch.float64, requires_grad=True)
    dirichlet.rsvi(each, Noise(0))[1].sum().backward()
    # A density integrates to 1, so the gradient of its log has a mean of zero, though it is not zero itself.
    assert each.grad.mean().abs() < 3.5 * each.grad.std() / len(each) ** 0.5 and each.grad.std() > 0.01


@pytest.mark.parametrize("draw", [dirichlet.implicit, dirichlet.rsvi])
def test_tiny_concentrations_stay_finite_in_float32(draw):
    concentration = torch.full((500, 50), 1e-3, requires_grad=True)
    sample, log_density = draw(concentration, Noise(0))
    dirichlet.corrected(sample[:, 0], log_density).sum().backward()
    assert concentration.grad.isfinite().all() and torch.allclose(sample.sum(1), torch.ones(500))


def test_the_kl_terms_are_pytorch_s():
    values = torch.tensor([[0.01, 0.5, 3.0], [1.0, 1.0, 7.0]], dtype=torch.float64)
    expected = kl_divergence(Dirichlet(values), Dirichlet(torch.full_like(values, 0.1)))
    torch.testing.assert_close(dirichlet.kl_divergence(values, 0.1), expected)
    expected = kl_divergence(Normal(values[0], values[1]), Normal(values[0] * 0, PRIOR_SPREAD)).sum()
    torch.testing.assert_close(gaussian_kl(values[0], values[1]), expected)


def test_the_folded_decoder_equals_a_dense_one_with_batch_normalisation():
    noise = Noise(0)
    counts, documents = noise.numpy.poisson(0.6, (4, 11)).astype(float), torch.tensor([0, 1, 2, 2, 3, 3])
    model = TopicModel(11, 2, 3, noise, "implicit", 2).double()
    model.shift.data = noise.normal(model.shift)
    latent = noise.uniform(model.shift, 2, 6, 5).requires_grad_()
    fast = model.reconstruction(Bags.of(csr_array(counts), torch.device("cpu")), documents, latent)
    logits = torch.nn.functional.batch_norm(latent.flatten(0, 1) @ model.decoder.T, None, None, training=True)
    slow = -((logits + model.shift).log_softmax(1).view(2, 6, 11) * torch.tensor(counts)[documents]).sum(2)
    torch.testing.assert_close(fast, slow)
    inputs, weights = [latent, model.decoder, model.shift], noise.normal(slow)
    torch.testing.assert_close(
        torch.autograd.grad(fast, inputs, weights), torch.autograd.grad(slow, inputs, weights)
    )


def test_an_epoch_repeats_the_examples_to_balance_the_pool():
    examples, unlabelled = zip(*_balanced_steps(np.arange(10), np.arange(95), 50, Noise(0)), strict=True)
    assert np.bincount(np.concatenate(examples)).tolist() == [10] * 10
    assert np.concatenate(unlabelled).tolist() == list(range(95))


def test_a_tenth_of_each_class_is_held_out():
    labels = np.repeat([0, 1, 2], [80, 15, 5])
    kept, held_out = _hold_out(labels, 0.1, Noise(0))
    assert np.bincount(labels[held_out]).tolist() == [8, 1] and sorted([*kept, *held_out]) == list(range(100))


def test_topics_gather_words_that_occur_together():
    rng, themes = np.random.default_rng(0), list(SIGNS.values())
    corpus = Corpus([Record(text=" ".join(rng.choice(themes[i % 3], 20))) for i in range(90)])
    learner = methods.make("dirichlet-vae", 0, {"schedule": "quick", "topics": 6, "epochs": 50, "rate": 0.02})
    assert learner.topics() == []
    learner.fit(corpus, Lesson("classify", ("a", "b"), tuple(Example(i, ("ab"[i % 2],)) for i in range(12))))
    topics = [set(topic) for topic in learner.topics(3)]
    assert len(topics) == 6 and all(set(theme) in topics for theme in themes)

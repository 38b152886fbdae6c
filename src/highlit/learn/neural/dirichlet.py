"""Dirichlet draws that gradients can pass through, and the Dirichlet's KL divergence."""

import math

import torch
from torch import Tensor

from highlit.learn.neural.noise import Noise

SHAPE_BOOST = 10


def implicit(concentration: Tensor, noise: Noise) -> tuple[Tensor, Tensor]:
    """A draw by implicit reparameterisation, which needs no correction, so the second tensor is zero."""
    # Gamma(a) = Gamma(a + 1)·u^(1/a), in logs because a tiny shape underflows.
    logs = noise.gamma(concentration + 1).log() + _log_uniform(noise, concentration) / concentration
    return logs.softmax(-1), logs.new_zeros(logs.shape[:-1])


def rsvi(concentration: Tensor, noise: Noise) -> tuple[Tensor, Tensor]:
    """A draw through the Marsaglia–Tsang rejection sampler, and log π of its accepted proposal."""
    boosted = concentration + SHAPE_BOOST
    scale, spread = boosted - 1 / 3, (9 * boosted - 3).sqrt()
    with torch.no_grad():
        accepted = spread * ((noise.gamma(boosted) / scale).pow(1 / 3) - 1)
    log_root = (accepted / spread).log1p()
    log_gamma = scale.log() + 3 * log_root
    shapes = concentration[..., None] + torch.arange(SHAPE_BOOST).to(concentration)
    logs = log_gamma + (_log_uniform(noise, shapes) / shapes).sum(-1)
    log_pdf = (boosted - 1) * log_gamma - log_gamma.exp() - boosted.lgamma()
    return logs.softmax(-1), (log_pdf + scale.log() / 2 + 2 * log_root).sum(-1)


def corrected(cost: Tensor, log_density: Tensor) -> Tensor:
    """The cost, with a gradient that also accounts for the sampler's rejected proposals."""
    return cost + cost.detach() * (log_density - log_density.detach())


def kl_divergence(concentration: Tensor, prior: float) -> Tensor:
    """KL(Dir(concentration) ‖ Dir(prior, …, prior))."""
    size, total = concentration.shape[-1], concentration.sum(-1, keepdim=True)
    each = (concentration - prior) * (concentration.digamma() - total.digamma()) - concentration.lgamma()
    return each.sum(-1) + total[..., 0].lgamma() + (size * math.lgamma(prior) - math.lgamma(size * prior))


def _log_uniform(noise: Noise, like: Tensor) -> Tensor:
    return (-noise.uniform(like)).log1p()

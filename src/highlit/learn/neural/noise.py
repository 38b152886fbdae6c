"""Every random draw of one fit."""

import math

import numpy as np
import torch
from torch import Tensor, nn


class Noise:
    """Draws come from private generators on the CPU, so fits in other threads cannot disturb them."""

    def __init__(self, seed: int) -> None:
        self.numpy = np.random.default_rng(seed)
        self.torch = torch.Generator().manual_seed(int(self.numpy.integers(2**63)))

    def xavier(self, outputs: int, inputs: int, gain: float = 1.0) -> nn.Parameter:
        bound = gain * math.sqrt(6 / (inputs + outputs))
        return nn.Parameter(torch.empty(outputs, inputs).uniform_(-bound, bound, generator=self.torch))

    def uniform(self, like: Tensor, *shape: int) -> Tensor:
        return torch.rand(shape or like.shape, generator=self.torch).to(like)

    def normal(self, like: Tensor) -> Tensor:
        return torch.randn(like.shape, generator=self.torch).to(like)

    def gamma(self, shape: Tensor) -> Tensor:
        """Gamma(shape, 1), with implicit gradients. `torch.distributions` takes no generator."""
        return torch._standard_gamma(shape.cpu(), self.torch).to(shape)


def keep_mask(noise: Noise | None, rate: float, like: Tensor, *shape: int) -> Tensor:
    """Dropout's mask, scaled to a mean of 1. With no noise it keeps everything."""
    if noise is None:
        return like.new_ones(shape)
    return (noise.uniform(like, *shape) >= rate).to(like) / (1 - rate)


def dropout(values: Tensor, rate: float, noise: Noise | None) -> Tensor:
    return values * keep_mask(noise, rate, values, *values.shape)


class Dense(nn.Module):
    """A linear layer with Xavier weights and no bias at the start."""

    def __init__(self, inputs: int, outputs: int, noise: Noise, gain: float = 1.0) -> None:
        super().__init__()
        self.weight = noise.xavier(outputs, inputs, gain)
        self.bias = nn.Parameter(torch.zeros(outputs))

    def forward(self, values: Tensor) -> Tensor:
        return nn.functional.linear(values, self.weight, self.bias)

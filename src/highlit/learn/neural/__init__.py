"""The papers' networks, and the misattribution error as a loss for any PyTorch model."""

from highlit.learn.neural.losses import attribution_shares, grad_x_input, misattribution, misattribution_loss

__all__ = ["attribution_shares", "grad_x_input", "misattribution", "misattribution_loss"]

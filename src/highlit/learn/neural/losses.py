"""The misattribution error (Sastry 2018, ch. 4): make a model rely on the words that people highlighted."""

import torch
from torch import Tensor

from highlit.errors import InputError


def misattribution_loss(
    scores: Tensor,
    vectors: Tensor,
    highlighted: Tensor,
    attention_mask: Tensor | None = None,
    *,
    highlight_share: float = 0.9,
    token_cap: float = 0.8,
) -> Tensor:
    """The mean misattribution error of a batch, to add to any differentiable model's own loss.

    `scores` (documents) is what to explain, such as the logit of each true class. It must have been computed
    from `vectors` (documents, tokens, width), with no mixing between documents. `highlighted` and
    `attention_mask` (documents, tokens) are 1 at highlighted tokens and at tokens that are not padding.
    """
    masks = [mask for mask in (highlighted, attention_mask) if mask is not None]
    if vectors.dim() != 3 or any(mask.shape != vectors.shape[:2] for mask in masks):
        shapes = " and ".join(str(tuple(tensor.shape)) for tensor in (vectors, *masks))
        raise InputError(
            f"Give vectors as (documents, tokens, width), masks as (documents, tokens): {shapes}."
        )
    shares = attribution_shares(grad_x_input(scores, vectors), attention_mask)
    return misattribution(shares, highlighted, highlight_share=highlight_share, token_cap=token_cap).mean()


def grad_x_input(scores: Tensor, vectors: Tensor) -> Tensor:
    """A: each token's vector dotted with the score's gradient there. It stays differentiable."""
    if not vectors.requires_grad:
        raise InputError("Call vectors.requires_grad_() before the model reads the vectors.")
    (gradient,) = torch.autograd.grad(scores.sum(), vectors, create_graph=True)
    return (vectors * gradient).sum(-1)


def attribution_shares(attributions: Tensor, attention_mask: Tensor | None = None) -> Tensor:
    """Ã: a softmax over each document's tokens, with none for padding."""
    if attention_mask is not None:
        attributions = attributions.masked_fill(attention_mask == 0, torch.finfo(attributions.dtype).min)
    return attributions.softmax(-1)


def misattribution(
    shares: Tensor, highlighted: Tensor, *, highlight_share: float = 0.9, token_cap: float = 0.8
) -> Tensor:
    """μ of each document, for any shares that sum to 1, such as attention; 0 if nothing is highlighted.

    The highlights together should get `highlight_share` (ρ), and no one token more than `token_cap` (τ).
    """
    missed = ((highlighted * shares).sum(-1) - highlight_share).square()
    excess = (shares - token_cap).relu().sum(-1)
    return (missed + excess) * highlighted.bool().any(-1)

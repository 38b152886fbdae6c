"""The thesis's losses as its equations read, by double backprop: what the closed forms must equal and beat.

Each takes a fast network's own weights and one document, and draws dropout in the same order.
"""

import torch
from torch import Tensor
from torch.nn.functional import conv1d, cross_entropy, leaky_relu, linear

from highlit.learn.neural import cnn, gru
from highlit.learn.neural.batch import Batch
from highlit.learn.neural.losses import attribution_shares, grad_x_input, misattribution
from highlit.learn.neural.noise import Noise, keep_mask


def cnn_loss(net: cnn.KimCNN, batch: Batch, label: Tensor, noise: Noise | None) -> Tensor:
    terms = net.terms if batch.highlighted else cnn.Terms()
    vectors, marks, filters = _vectors(net, batch, terms.scaled_input), batch.marks, _filters(net)

    def convolve(inputs: Tensor) -> list[Tensor]:
        return [conv1d(inputs.transpose(1, 2), weight, bias) for weight, bias in filters]

    def explained(features: Tensor) -> Tensor:
        logits = net.logits(features)
        scores = {"logit": logits[0, label], "features": features, "log-probabilities": logits.log_softmax(1)}
        return scores[terms.target]

    maps = [leaky_relu(scores, cnn.SLOPE) for scores in convolve(vectors)]
    pooled = torch.cat([one.max(2).values for one in maps], dim=1)
    loss = cross_entropy(net.logits(pooled, noise), label)
    if terms.attribution != "none":
        features = torch.cat([one.sum(2) for one in maps], dim=1) if terms.attribution == "proxy" else pooled
        shares = attribution_shares(grad_x_input(explained(features), vectors), batch.real)
        loss = loss + misattribution(shares, marks, **terms.targets)[0]
    if terms.gamma != "none":
        unscaled = vectors if terms.gamma == "path" else net.embedder(batch.words)[batch.ids]
        masked = unscaled * marks[..., None]
        best = leaky_relu(torch.cat([one.max(2).values for one in convolve(masked)], dim=1), cnn.SLOPE)
        if terms.gamma == "masked":
            votes = net.logits(best, noise)
        else:
            votes = torch.stack([grad_x_input(logit, masked).sum(1) for logit in net.logits(best).T], dim=1)
        loss = loss + cross_entropy(votes, label)
    if terms.ross:
        (gradient,) = torch.autograd.grad(explained(pooled).sum(), vectors, create_graph=True)
        loss = loss + terms.ross * (gradient.square().sum(2) * (1 - marks) * batch.real).sum()
    return loss


def gru_loss(net: gru.AttentionGRU, batch: Batch, label: Tensor, noise: Noise | None) -> Tensor:
    terms = net.terms if batch.highlighted else gru.GRUTerms()
    vectors, marks = _vectors(net, batch, terms.scaled_input)[batch.real], batch.marks[batch.real]
    dropped = vectors * keep_mask(noise, gru.DROPOUT, vectors, vectors.shape[1])
    keep = keep_mask(noise, gru.DROPOUT, vectors, gru.UNITS)
    steps = [vectors.new_zeros(gru.UNITS)]
    for token in dropped:
        steps.append(_cell(net, token, steps[-1], keep))
    states = torch.stack(steps[1:])
    attention = (net.keys(states).tanh() @ net.query[0]).softmax(0)
    logits = net.logits((attention @ states)[None])
    loss = cross_entropy(logits, label)
    if terms.attention:
        loss = loss + misattribution(attention, marks, **terms.targets)
    if terms.attribution != "none":
        score, inputs = states if terms.attribution == "full" else logits[0, label], dropped
        if terms.attribution == "local":  # every step again, side by side, so that a token reaches one state
            inputs = dropped.clone()
            score = _cell(net, inputs, torch.stack(steps[:-1]), keep)
        found = grad_x_input(score, inputs)
        loss = loss + misattribution(found.softmax(0), marks, **terms.targets)
    return loss + gru.DECAY * (states.square().sum() + net.squared_weights())


def _cell(net: gru.AttentionGRU, token: Tensor, state: Tensor, keep: Tensor) -> Tensor:
    own = linear(token, net.input, net.bias).chunk(3, -1)
    recalled = linear(state * keep, net.recurrent).chunk(3, -1)
    update, reset = (own[0] + recalled[0]).sigmoid(), (own[1] + recalled[1]).sigmoid()
    return (1 - update) * state + update * (own[2] + reset * recalled[2]).tanh()


def _vectors(net: cnn.KimCNN | gru.AttentionGRU, batch: Batch, scaled: bool) -> Tensor:
    vectors: Tensor = net.embedder(batch.words)[batch.ids]
    return (vectors * batch.input_scale[..., None] if scaled else vectors).requires_grad_()


def _filters(net: cnn.KimCNN) -> list[tuple[Tensor, Tensor]]:
    """The filters of each width as conv1d takes them, with their biases."""
    size = cnn.FILTERS_A_WIDTH
    by_offset = [torch.split(rows, size) for rows in torch.split(net.rows, net.rows_by_offset)]
    return [
        (torch.stack([rows[i] for rows in by_offset if i < len(rows)], dim=2), bias)
        for i, bias in enumerate(torch.split(net.bias, size))
    ]

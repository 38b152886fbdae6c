import math

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from highlit.errors import InputError
from highlit.learn.neural import attribution_shares, grad_x_input, misattribution, misattribution_loss


@pytest.mark.parametrize(
    ("shares", "marks", "expected"),
    [
        ([0.5, 0.4, 0.1], [1, 1, 0], 0),
        ([0.8, 0.1, 0.1], [1, 0, 0], 0.01),  # the best that one highlighted token can do
        ([0.05, 0.9, 0.05], [1, 0, 0], 0.85**2 + 0.1),  # the cap holds outside the highlights too
        ([0.3, 0.3, 0.4], [1, 1, 1], 0.01),
        ([1.0, 0.0, 0.0], [0, 0, 0], 0),
    ],
)
def test_the_error_by_hand(shares, marks, expected):
    assert float(misattribution(torch.tensor(shares), torch.tensor(marks))) == pytest.approx(
        expected, abs=1e-6
    )


@given(st.lists(st.floats(-1e4, 1e4), min_size=1, max_size=9), st.integers(0, 4))
def test_padding_gets_no_share(values, padding):
    shares = attribution_shares(
        torch.tensor(values + [1e6] * padding), torch.tensor([1] * len(values) + [0] * padding)
    )
    assert math.isclose(shares[: len(values)].sum(), 1, abs_tol=1e-5) and not shares[len(values) :].any()


def test_it_moves_any_model_s_attention_onto_the_highlights():
    vectors, marks = (
        torch.eye(6)[None].requires_grad_(),
        torch.tensor([[False, True, True, False, False, False]]),
    )
    weights = torch.full((6,), 0.1, requires_grad=True)
    adam = torch.optim.Adam([weights], 0.05)
    for _ in range(300):
        adam.zero_grad()
        misattribution_loss((vectors @ weights).square().sum(1), vectors, marks).backward()
        adam.step()
    shares = attribution_shares(grad_x_input((vectors @ weights).square().sum(1), vectors))
    assert shares[marks].sum().item() == pytest.approx(0.9, abs=0.02)


def test_misuse_is_named():
    vectors = torch.ones(2, 3, 4)
    with pytest.raises(InputError, match="requires_grad_"):
        misattribution_loss(vectors.sum((1, 2)), vectors, torch.ones(2, 3))
    with pytest.raises(InputError, match=r"\(2, 3, 4\) and \(3,\)"):
        misattribution_loss(vectors.sum((1, 2)), vectors, torch.ones(3))

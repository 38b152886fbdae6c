import math

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from highlit.errors import InputError
from highlit.learn import methods
from highlit.learn.neural.noise import Noise
from highlit.learn.neural.options import TrainingOptions
from highlit.learn.neural.training import Loss, Schedule, shuffled_batches, train


def scripted(schedule, *runs, validation=None):
    """Train on losses that are given in advance. The model notes its run, and its weight falls each epoch."""
    numbers = iter(range(len(runs)))

    def build():
        model = torch.nn.Linear(1, 1, bias=False)
        model.weight.data.zero_()
        model.run = next(numbers)
        return model

    def epoch(model, number):
        model.epochs = number + 1
        yield Loss(torch.tensor(float(runs[model.run][number])), model.weight.sum())

    return train(build, epoch, schedule, validation and (lambda model: validation[model.epochs - 1]))


def test_stopping_rules():
    assert scripted(Schedule(9, 1, settled_epochs=2), [1, 0.04, 0.06, 0.04, 0.04, 0.04]).epochs == 5
    assert scripted(Schedule(9, 1, done_below=0.01), [1, 0.005, 1]).epochs == 2
    assert scripted(Schedule(2, 1, min_steps=4), [1] * 9).epochs == 4


def test_annealing_lowers_the_rate_evenly_after_the_first_epoch():
    model = scripted(Schedule(2, 1, rate=1, min_steps=5, anneal=True), [1] * 5)
    assert model.weight.item() == pytest.approx(-(1 + 1 + 0.75 + 0.5 + 0.25))


def test_early_stopping_restores_the_best_weights():
    model = scripted(Schedule(9, 1, rate=1, patience=2), [1] * 9, validation=[3, 1, 2, 2, 0])
    assert model.epochs == 4 and model.weight.item() == pytest.approx(-2)


def test_a_diverged_run_starts_again_at_most_three_times():
    schedule = Schedule(12, 1, diverged_above=4)
    assert scripted(schedule, [math.nan], [5] * 12, [5] * 10 + [1, 1]).run == 2
    with pytest.warns(RuntimeWarning, match="best run"):
        assert scripted(schedule, [9] * 12, [5] * 12, [math.nan], [7] * 12).run == 1
    with pytest.raises(InputError, match="rate"):
        scripted(schedule, *[[math.nan]] * 4)


@given(st.lists(st.integers(0, 99), min_size=1, max_size=60), st.integers(1, 9))
def test_an_epoch_shows_each_document_once(lengths, size):
    batches = list(shuffled_batches(np.array(lengths), size, Noise(0)))
    assert sorted(np.concatenate(batches)) == list(range(len(lengths))) and max(map(len, batches)) <= size


@pytest.mark.parametrize(
    ("cuda", "mps", "expected"), [(True, True, "cuda"), (False, True, "mps"), (False, False, "cpu")]
)
def test_an_accelerator_is_used_where_present(monkeypatch, cuda, mps, expected):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    assert TrainingOptions().torch_device().type == expected
    if not cuda:
        with pytest.raises(InputError, match="no cuda device"):
            TrainingOptions(device="cuda").torch_device()


@pytest.mark.parametrize(
    ("method", "options", "message"),
    [
        ("dual-cnn", {"highlight_share": 2}, "'highlight_share' cannot be 2"),
        ("dual-cnn", {"schedule": "fast"}, "'paper' or 'quick'"),
        ("dual-gru", {"rate": math.nan}, "finite"),
        ("gru-released", {"attribution": "full"}, "only the attribution 'local'"),
        ("nb-em", {"epochs": 3}, "takes: unlabelled_weight"),
        ("nb-em", {"seed": 3}, "Unknown option 'seed'"),
        ("nb-em", "quick", "must be a dict"),
        ("default", {"seed": 3}, "'default' takes none"),
    ],
)
def test_a_bad_option_is_refused_before_any_training(method, options, message):
    with pytest.raises(InputError, match=message):
        methods.make(method, 0, options)

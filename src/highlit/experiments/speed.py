"""How much faster the closed forms train than plain double backprop."""

import argparse
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, cast

import numpy as np
import torch

from highlit.experiments import plain
from highlit.experiments.data import Data, sample
from highlit.learn import methods
from highlit.learn.baselines.taught import Taught
from highlit.learn.neural.learner import NetworkLearner
from highlit.learn.neural.noise import Noise
from highlit.learn.neural.training import Loss, Schedule, train
from highlit.learn.protocol import Example, Lesson
from highlit.simulate import Pile
from highlit.text.corpus import Corpus

REVIEWS = 10


def compare(pile: Pile, epochs: int) -> Iterator[str]:
    """Both forms take the same Adam steps on the same reviews, in turns, and are timed in CPU seconds."""
    corpus = Corpus(pile.records)
    examples = tuple(Example(i, pile.labels[i], record.highlights) for i, record in enumerate(pile.records))
    lesson = Lesson("classify", pile.classes, examples)
    for method, reference in (("dual-cnn", plain.cnn_loss), ("dual-gru", plain.gru_loss)):
        learner = cast(NetworkLearner[Any], methods.make(method, options={"epochs": 1, "device": "cpu"}))
        learner.fit(corpus, lesson)
        taught = Taught(corpus, lesson, learner.reader)
        forms = [lambda net, *step: net.loss(*step), lambda *step, loss=reference: Loss(loss(*step))]
        turns = [[_epoch_seconds(learner, taught, form) for form in forms] for _ in range(epochs)]
        fast, slow = 1000 * np.median(turns, axis=0) / len(corpus)
        yield f"{method}: {fast:.1f} ms a step, plain {slow:.1f} ms: {slow / fast:.1f} times as fast"
    for schedule in ("paper", "quick"):
        started = time.process_time()
        methods.make("dual-cnn", options={"schedule": schedule, "device": "cpu"}).fit(corpus, lesson)
        seconds = time.process_time() - started
        yield f"dual-cnn refits on {len(corpus)} reviews in {seconds:.1f} s on the {schedule} schedule"


def _epoch_seconds(learner: NetworkLearner[Any], taught: Taught, form: Callable[..., Loss]) -> float:
    shelf, noise = learner.shelf(taught.corpus), Noise(0)
    steps = [
        (shelf.batch(taught.rows[[i]], [marks]), torch.tensor(taught.labels[[i]]), noise)
        for i, marks in enumerate(taught.marks)
    ]
    started = time.process_time()
    train(
        lambda: learner.network,
        lambda net, _: (form(net, *step) for step in steps),
        Schedule(epochs=1, batch_size=1),
    )
    return time.process_time() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds movies.jsonl.gz")
    parser.add_argument("--epochs", type=int, default=3, choices=range(1, 101), metavar="N")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    marked = [record for record in Data(arguments.data).records("movies") if record.highlights]
    for line in compare(Pile(sample(marked, REVIEWS)), arguments.epochs):
        print(line, flush=True)


if __name__ == "__main__":
    main()

"""Sastry's experiments on movie reviews: E1–E5, E14 and E16–E18."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import product
from typing import Any, cast

import numpy as np
from sklearn.model_selection import StratifiedKFold

from highlit.experiments.data import Data, each_class, sample
from highlit.experiments.study import Arm, Curve, Scale, Source, Study
from highlit.experiments.summary import mean_curve, reached
from highlit.learn.baselines.base import PaperLearner
from highlit.learn.loop import Loop
from highlit.learn.protocol import Rows
from highlit.records import Record
from highlit.simulate import Pile, Protocol, Setup, Split
from highlit.text.corpus import Corpus

FOLDS = 10


def studies(data: Data, scale: Scale) -> list[Study]:
    name, size = f"movies-{scale.name}", scale.pick(700, None)
    movies = Source(name, lambda: sample(data.records("movies"), size), partial(_fold, scale))
    return [*_curves(movies, scale), _transfer(data, scale), *_ablations(movies, scale)]


def _curves(movies: Source, scale: Scale) -> Iterator[Study]:
    def watch(loop: Loop, test: Rows) -> dict[str, float]:
        return _highlight_shares(loop, [movies.pile.records[row] for row in test[: scale.pick(40, None)]])

    repeats = scale.pick(3, 50)
    for number, network, budget, plain_budget in (
        ("E1", "cnn", scale.pick(50, 250), scale.pick(190, 500)),
        ("E2", "gru", scale.pick(40, 100), scale.pick(70, 200)),
    ):
        setup = scale.setup(f"dual-{network}", f"dual-{network}")
        dual = Arm(setup, [Protocol(start=5, batch=10, budget=budget)], watch)
        setup = scale.setup("labels-only", "labels-only", highlights="none", network=network)
        plain = Arm(setup, [Protocol(start=5, batch=scale.pick(30, 10), budget=plain_budget)])
        title = f"Movie reviews, {network.upper()}"
        yield Study((number,), title, movies, [dual, plain], "accuracy", repeats, _worth)
        title = f"Median share of the highlights, {network.upper()}"
        yield Study(("E4",), title, movies, [dual], "highlight_share", repeats, _chance)
    slow = [Arm(Setup("dual-cnn"), _at(10, 20), watch)]
    for number, measure in (("E1", "accuracy"), ("E4", "highlight_share")):
        yield Study((number,), "The CNN on the thesis's schedule", movies, slow, measure, scale.pick(5, 50))


def _transfer(data: Data, scale: Scale) -> Study:
    """Ten movie reviews start the loop, which goes on in IMDB, where there are no highlights."""
    size = scale.pick(250, 25_000)

    def records() -> list[Record]:
        seeds = [record for record in sample(data.records("movies"), None) if record.highlights]
        imdb = [
            [r for r in data.records("imdb") if r.fields.get("split") == part] for part in ("train", "test")
        ]
        return [*sample(imdb[0], size), *sample(imdb[1], size), *seeds[:200]]

    def split(pile: Pile, protocol: Protocol, seed: int) -> Split:
        start = each_class(pile, range(2 * size, len(pile)), protocol.start, seed)
        return Split(np.concatenate([np.arange(size), start]), np.arange(size, 2 * size), start)

    onward = [Protocol(start=5, batch=scale.pick(30, 10), budget=40)]
    plain = [Protocol(start=10, batch=scale.pick(30, 10), budget=50)]
    arms = [Arm(scale.setup(f"dual-{n}", f"dual-{n}"), onward) for n in ("cnn", "gru")]
    arms += [
        Arm(scale.setup(f"labels-only {n}", "labels-only", highlights="none", network=n), plain)
        for n in ("cnn", "gru")
    ]
    for name, other_words in (("sharma-rationales", 0.01), ("sharma-rationales, no scaling", 1.0)):
        arms.append(Arm(scale.setup(name, "sharma-rationales", other_words=other_words), _at(10)))
    imdb = Source(f"imdb-{size}", records, split)
    return Study(("E3", "E5"), "IMDB, started from movie reviews", imdb, arms, "accuracy", scale.pick(3, 5))


def _ablations(movies: Source, scale: Scale) -> Iterator[Study]:
    def named(*methods: str) -> list[Setup]:
        return [scale.setup(method, method) for method in methods]

    def study(number: str, title: str, sizes: Sequence[int], setups: list[Setup]) -> Study:
        arms = [Arm(setup, _at(*sizes)) for setup in setups]
        return Study((number,), title, movies, arms, "accuracy", scale.pick(3, 10))

    few, many = scale.pick((10, 50), (10, 50, 100)), scale.pick((10, 100), (10, 50, 100, 200))
    setups = named("dual-cnn", "mu-only", "gamma-only", "no-proxy")
    setups.append(scale.setup("gamma-path", "dual-cnn", gamma="path"))
    yield study("E14", "Dropping a loss term", many, setups)

    setups = named("dual-gru", "attention-only", "gru-full")
    yield study("E16", "The GRU's loss", scale.pick((20,), (20, 50, 100)), setups)

    setups = [scale.setup("ρ 0.9, τ 0.8", "dual-cnn")]
    grid = product((0.2, 0.5, 0.8, 1), (0.1, 0.4, 0.7, 1))
    for share, cap in scale.pick([(0.8, 0.7), (0.5, 0.4), (0.2, 0.1)], grid):
        setups.append(scale.setup(f"ρ {share}, τ {cap}", "dual-cnn", highlight_share=share, token_cap=cap))
    yield study("E17", "ρ and τ on movie reviews", few, setups)

    setups = named("dual-cnn", "labels-only", "scaled-input")
    setups += [scale.setup(f"ross-penalty, strength {n}", "ross-penalty", strength=n) for n in (1000, 1)]
    yield study("E18", "Other ways to use highlights", few, setups)


def _at(*sizes: int) -> list[Protocol]:
    """One fit on each number of random documents."""
    return [Protocol(start=size // 2, budget=size) for size in sizes]


def _fold(scale: Scale, pile: Pile, protocol: Protocol, seed: int) -> Split:
    """The test set is a fold of the highlighted reviews and all the others. Cut runs share one fold."""
    marked = np.flatnonzero([bool(record.highlights) for record in pile.records])
    splitter = StratifiedKFold(scale.pick(3, FOLDS), shuffle=True, random_state=0)
    folds = list(splitter.split(marked, [pile.labels[row][0] for row in marked]))
    pool = marked[folds[scale.pick(0, seed % FOLDS)][0]]
    return Split(pool, np.setdiff1d(np.arange(len(pile)), pool), each_class(pile, pool, protocol.start, seed))


def _highlight_shares(loop: Loop, records: list[Record]) -> dict[str, float]:
    """The median, over reviews not trained on, of the share that falls on highlights, and of their length."""
    learner, corpus, pairs = cast(PaperLearner[Any], loop.learner), Corpus(records), []
    for row, record in enumerate(records):
        if record.highlights and record.labels:
            marks = learner.reader.marks(record, record.highlights, ())
            shares = learner.word_weights(corpus, row, learner.classes.index(record.labels[0]))
            pairs.append((shares[marks].sum(), marks.mean()))
    return dict(zip(("highlight_share", "highlighted"), np.median(pairs, axis=0).tolist(), strict=True))


def _worth(curves: Mapping[str, list[Curve]]) -> list[str]:
    (documents, accuracy), plain = (mean_curve(own, "accuracy") for own in curves.values())
    needed = reached(*plain, accuracy[0])
    if needed is None:
        return [f"{plain[0][-1]} labels alone do not match {documents[0]} highlighted reviews."]
    ratio = needed / documents[0]
    return [
        f"Labels alone match {documents[0]} highlighted reviews at {needed:.0f}: "
        f"{ratio:.1f} times the count, {ratio / 2:.1f} times the effort."
    ]


def _chance(curves: Mapping[str, list[Curve]]) -> list[str]:
    return [
        f"Highlights cover {mean_curve(own, 'highlighted')[1][0]:.1%} of the words."
        for own in curves.values()
    ]

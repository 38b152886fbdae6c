"""Sastry's experiments on movie reviews: E1–E5, E14 and E16–E18."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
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
    movies = Source(
        f"movies-{scale.pick('cut', 'full')}",
        lambda: sample(data.records("movies"), scale.pick(700, None)),
        partial(_fold, scale),
    )
    return [*_curves(movies, scale), _transfer(data, scale), *_ablations(movies, scale)]


def _curves(movies: Source, scale: Scale) -> list[Study]:
    def watch(loop: Loop, test: Rows) -> dict[str, float]:
        return _highlight_shares(loop, [movies.pile.records[row] for row in test[: scale.pick(40, None)]])

    found = []
    for number, network, budget, plain in (
        ("E1", "cnn", scale.pick(50, 250), scale.pick(190, 500)),
        ("E2", "gru", scale.pick(40, 100), scale.pick(70, 200)),
    ):
        dual = Arm(
            scale.setup(f"dual-{network}", f"dual-{network}"),
            [Protocol(start=5, batch=10, budget=budget)],
            watch,
        )
        labels = Arm(
            scale.setup("labels-only", "labels-only", highlights="none", network=network),
            [Protocol(start=5, batch=scale.pick(30, 10), budget=plain)],
        )
        repeats = scale.pick(3, 50)
        found.append(
            Study(
                (number,),
                f"Movie reviews, {network.upper()}",
                movies,
                [dual, labels],
                "accuracy",
                repeats,
                _worth,
            )
        )
        found.append(
            Study(
                ("E4",),
                f"Median share of the highlights, {network.upper()}",
                movies,
                [dual],
                "highlight_share",
                repeats,
                _chance,
            )
        )
    slow = [Arm(Setup("dual-cnn"), _at(10, 20), watch)]
    for number, measure in (("E1", "accuracy"), ("E4", "highlight_share")):
        found.append(
            Study((number,), "The CNN on the thesis's schedule", movies, slow, measure, scale.pick(5, 50))
        )
    return found


def _transfer(data: Data, scale: Scale) -> Study:
    """Ten movie reviews start the loop, which goes on in IMDB, where there are no highlights."""
    size = scale.pick(250, 25_000)

    def records() -> list[Record]:
        seeds = [record for record in sample(data.records("movies"), None) if record.fields.get("rationales")]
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
    return Study(
        ("E3", "E5"),
        "IMDB, started from movie reviews",
        Source(f"imdb-{size}", records, split),
        arms,
        "accuracy",
        scale.pick(3, 5),
    )


def _ablations(movies: Source, scale: Scale) -> list[Study]:
    def study(number: str, title: str, sizes: list[Protocol], arms: Mapping[str, dict[str, Any]]) -> Study:
        setups = [scale.setup(name, **({"method": name} | own)) for name, own in arms.items()]
        return Study(
            (number,), title, movies, [Arm(one, sizes) for one in setups], "accuracy", scale.pick(3, 10)
        )

    few, many = _at(*scale.pick((10, 50), (10, 50, 100))), _at(*scale.pick((10, 100), (10, 50, 100, 200)))
    terms: dict[str, dict[str, Any]] = {
        name: {} for name in ("dual-cnn", "mu-only", "gamma-only", "no-proxy")
    }
    terms["gamma-path"] = {"method": "dual-cnn", "gamma": "path"}
    rivals: dict[str, dict[str, Any]] = {name: {} for name in ("dual-cnn", "labels-only", "scaled-input")}
    for strength in (1000, 1):
        rivals[f"ross-penalty, strength {strength}"] = {"method": "ross-penalty", "strength": strength}
    grid: dict[str, dict[str, Any]] = {"ρ 0.9, τ 0.8": {"method": "dual-cnn"}}
    for share, cap in scale.pick(
        [(0.8, 0.7), (0.5, 0.4), (0.2, 0.1)], [(r, t) for r in (0.2, 0.5, 0.8, 1) for t in (0.1, 0.4, 0.7, 1)]
    ):
        grid[f"ρ {share}, τ {cap}"] = {"method": "dual-cnn", "highlight_share": share, "token_cap": cap}
    return [
        study("E14", "Dropping a loss term", many, terms),
        study(
            "E16",
            "The GRU's loss",
            _at(*scale.pick((20,), (20, 50, 100))),
            {name: {} for name in ("dual-gru", "attention-only", "gru-full")},
        ),
        study("E17", "ρ and τ on movie reviews", few, grid),
        study(
            "E18",
            "Other ways to use highlights",
            few,
            rivals,
        ),
    ]


def _at(*sizes: int) -> list[Protocol]:
    """One fit on each number of random documents."""
    return [Protocol(start=size // 2, budget=size) for size in sizes]


def _fold(scale: Scale, pile: Pile, protocol: Protocol, seed: int) -> Split:
    """The test set is a fold of the highlighted reviews and all the others. Cut runs share one fold."""
    marked = np.flatnonzero([bool(record.highlights) for record in pile.records])
    folds = StratifiedKFold(scale.pick(3, FOLDS), shuffle=True, random_state=0).split(
        marked, [pile.labels[r][0] for r in marked]
    )
    pool = marked[list(folds)[scale.pick(0, seed % FOLDS)][0]]
    return Split(pool, np.setdiff1d(np.arange(len(pile)), pool), each_class(pile, pool, protocol.start, seed))


def _highlight_shares(loop: Loop, records: list[Record]) -> dict[str, float]:
    """The median, over reviews not trained on, of the share that falls on highlights, and of their length."""
    learner, corpus = (
        cast(PaperLearner[Any], loop.learner),
        Corpus([replace(r, labels=None) for r in records]),
    )
    pairs = []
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

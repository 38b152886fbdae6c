"""Burkhardt et al.'s experiments on adverse drug reactions: E20–E22."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from highlit.experiments.data import Data, sample
from highlit.experiments.study import Arm, Curve, Notes, Scale, Source, Study
from highlit.experiments.summary import mean_curve, reached
from highlit.records import Record
from highlit.simulate import Pile, Protocol, Split

FOLDS, START = 5, 100
ACTIVE, PASSIVE = "dirichlet-vae, entropy", "supervised-vae, random"


def studies(data: Data, scale: Scale) -> list[Study]:
    def arm(method: str, query: str, budget: int, batch: int, name: str = "", **options: Any) -> Arm:
        protocol = Protocol(batch=scale.pick(batch, 100), budget=scale.pick(budget, 3000))
        return Arm(scale.setup(name or f"{method}, {query}", method, query, "none", **options), [protocol])

    def study(
        number: str, title: str, source: Source, arms: list[Arm], repeats: int = 3, notes: Notes | None = None
    ) -> Study:
        return Study((number,), title, source, arms, "positive_f1", scale.pick(repeats, 50), notes)

    def rivals(**cnn: Any) -> list[Arm]:
        passes = {"passes": scale.pick(10, 100)}
        return [
            arm("dirichlet-vae", "entropy", 700, 300),
            arm("nb-em-qbc", "density-bald", 700, 300),
            arm("mc-dropout-cnn", "variation-ratio", 700, 300, **cnn),
            arm("bbb-cnn", "variation-ratio", 700, 300, **cnn, **passes),
        ]

    tweets = partial(data.records, "adr_tweets_bow")
    plain = Source("adr", tweets, _fold)
    grouped = Source("adr-grouped", tweets, partial(_fold, grouped=True))
    ordered = Source(f"ade-{scale.name}", partial(_rare_positives, data, scale.pick(2500, 6500)), _fold)
    headline = [arm("dirichlet-vae", "entropy", 1500, 200), arm("supervised-vae", "random", 2100, 200)]
    others = [arm("dirichlet-vae", "random", 1300, 400), arm("supervised-vae", "entropy", 1500, 200)]
    scores = [
        arm("dirichlet-vae", query, 700, 300)
        for query in ("entropy", "bald", "density-weighted", "density-bald")
    ]
    scores.append(arm("dirichlet-vae", "entropy", 700, 300, "entropy, rsvi gradients", gradients="rsvi"))
    return [
        study("E21", "ADR tweets, active against passive", plain, headline, 5, _ratios),
        study("E21", "ADR tweets, with and without the pool", plain, [*headline, *others]),
        study("E21", "ADR tweets, duplicates kept in one fold", grouped, headline, 5, _ratios),
        study("E20", "ADR tweets, with order-free CNNs", plain, rivals(widths=(1,))),
        study("E20", "ADE sentences, a tenth positive", ordered, rivals()),
        study("E22", "ADR tweets, by query score", plain, scores),
    ]


def _rare_positives(data: Data, size: int) -> list[Record]:
    records = data.records("ade")
    positive = [record for record in records if record.labels == ("adverse drug event",)]
    negative = [record for record in records if record.labels != ("adverse drug event",)]
    return sample([*sample(positive, size // 10), *sample(negative, size - size // 10)], None)


def _fold(pile: Pile, protocol: Protocol, seed: int, grouped: bool = False) -> Split:
    """Five seeds make one round of cross-validation. The test fold is no part of the unlabelled pool."""
    kind = StratifiedGroupKFold if grouped else StratifiedKFold
    splitter = kind(FOLDS, shuffle=True, random_state=seed // FOLDS)
    groups = [" ".join(sorted(record.text.split())) for record in pile.records] if grouped else None
    folds = list(splitter.split(pile.labels, [labels[0] for labels in pile.labels], groups))
    pool, test = folds[seed % FOLDS]
    return Split(pool, test, np.random.default_rng(seed).choice(pool, START, replace=False))


def _ratios(curves: Mapping[str, list[Curve]]) -> list[str]:
    """The labels at which each mean curve first reaches a few levels of F1, up to the passive one's best."""
    active, passive = mean_curve(curves[ACTIVE], "positive_f1"), mean_curve(curves[PASSIVE], "positive_f1")
    lines = []
    for level in np.array([0.8, 0.9, 1.0]) * passive[1].max():
        ours, theirs = reached(*active, level), reached(*passive, level) or np.nan
        needs = f"{ours:.0f}, a ratio of {ours / theirs:.2f}" if ours else f"more than {active[0][-1]}"
        lines.append(f"F1 {100 * level:.1f}: passive needs {theirs:.0f} labels, active {needs}.")
    return lines

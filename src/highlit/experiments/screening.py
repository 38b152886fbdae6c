"""Sastry's screening experiments: E6–E8, and the screening parts of E14 and E17."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from highlit.experiments.data import Data
from highlit.experiments.study import Arm, Curve, Scale, Source, Study
from highlit.records import RELEVANT, Keyword, Record
from highlit.simulate import Pile, Protocol, Split
from highlit.text.bm25 import bm25
from highlit.text.corpus import Corpus
from highlit.text.stop_words import usual_in_research

BATCH, BUDGET = 10, 50
CUT_POOL = 600


@dataclass(frozen=True)
class Review:
    name: str
    query: str
    keywords: str


REVIEWS = [
    Review("hall", "defect prediction", "software defect prediction performance"),
    Review("wahono", "defect prediction", "software defect prediction dataset framework"),
    Review("radjenovic", "defect prediction metrics", "software defect prediction metrics"),
    Review("kitchenham", "systematic literature review", "systematic literature review"),
]


def studies(data: Data, scale: Scale) -> list[Study]:
    return [study for review in REVIEWS for study in _of_review(data, scale, review)]


def _of_review(data: Data, scale: Scale, review: Review) -> Iterator[Study]:
    source = Source(f"{review.name}-{scale.name}", partial(_ranked, data, review), partial(_bootstrap, scale))
    title, repeats = f"Screening {review.name.title()}", scale.pick(3, 30)
    keywords = tuple(Keyword(word, RELEVANT) for word in review.keywords.split())
    marked, plain = ([Protocol(batch=BATCH, budget=BUDGET, keywords=own)] for own in (keywords, ()))
    arms = [
        Arm(scale.setup(f"{network}, {name}", f"dual-{network}"), protocols)
        for network in ("cnn", "gru")
        for name, protocols in (("keywords", marked), ("labels only", plain))
    ]
    svm = Arm(scale.setup("tf-idf SVM", "sharma-rationales", model="svm"), plain)
    numbers = ("E6", "E7", "E8") if review.name == "hall" else ("E6", "E8")
    yield Study(numbers, title, source, [*arms, svm], "recall", repeats, partial(_counts, source))
    if scale.full or review.name == "kitchenham":
        gamma = Arm(scale.setup("with Γ", "dual-cnn", gamma="masked"), marked)
        high = Arm(scale.setup("ρ 0.9, τ 0.8", "dual-cnn", highlight_share=0.9, token_cap=0.8), marked)
        yield Study(("E14", "E17"), f"{title}: Γ and ρ", source, [*arms[:2], gamma, high], "recall", repeats)


def _ranked(data: Data, review: Review) -> list[Record]:
    """The review's records in BM25's order."""
    records = data.records(f"screening/{review.name}")
    scores = bm25(Corpus(records), review.query, usual_in_research())
    return [records[row] for row in np.argsort(-scores, kind="stable")]


def _bootstrap(scale: Scale, pile: Pile, protocol: Protocol, seed: int) -> Split:
    """BM25's best, ten at a time, until both classes have appeared. A cut pool is BM25's best few hundred."""
    read = BATCH
    while len(set(pile.labels[:read])) < 2:
        read += BATCH
    rows = np.arange(len(pile))
    return Split(rows[: max(read, scale.pick(CUT_POOL, len(pile)))], rows[:0], rows[:read])


def _counts(source: Source, _: Mapping[str, list[Curve]]) -> list[str]:
    hits = np.array([RELEVANT in labels for labels in source.pile.labels])
    return [
        f"{len(hits):,} records, {hits.sum()} relevant; {hits[:BATCH].sum()} in BM25's first {BATCH} "
        f"and {hits[:CUT_POOL].sum()} in its first {CUT_POOL}.",
        f"BM25's order alone has a recall of {hits[:BUDGET].sum() / hits.sum():.1%} at {BUDGET} records.",
    ]

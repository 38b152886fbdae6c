"""Sastry's experiments with the χ² expert: E10–E13; and a check of every method's defaults."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from highlit.experiments.data import Data, each_class, sample
from highlit.experiments.study import Arm, Scale, Source, Study
from highlit.learn.methods import PAPER_METHODS
from highlit.records import Record
from highlit.simulate import Pile, Protocol, Setup, Split

Relabel = Callable[[str], str | None]
WITH_HIGHLIGHTS = ("dual-cnn", "dual-gru", "sharma-rationales")
QUESTIONS = ("description", "human", "location", "number")
RELIGION = ("alt.atheism", "soc.religion.christian", "talk.religion.misc")


def _only(*names: str) -> Relabel:
    return lambda label: label if label in names else None


def _nova(label: str) -> str:
    return "politics and religion" if label.startswith("talk.") or label in RELIGION else "other"


def _politics(label: str) -> str | None:
    return "politics" if label.startswith("talk.politics") else "religion" if label in RELIGION else None


PAIRS: list[tuple[str, str, Relabel]] = [
    ("E10", "WvsH", _only("comp.os.ms-windows.misc", "comp.sys.ibm.pc.hardware")),
    ("E11", "Nova rebuilt", _nova),
    ("E11", "Politics or religion", _politics),
    ("E12", "Autos or space", _only("rec.autos", "sci.space")),
]
MANY = [
    ("banking77", "Ten Banking77 intents", 10),
    ("newsgroups", "Ten newsgroups", 10),
    ("trec6", "Six TREC classes", 6),
]


def studies(data: Data, scale: Scale) -> Iterator[Study]:
    def arms(each: int, classes: int, *plain: str) -> list[Arm]:
        setups = [scale.setup(name, name, highlights="expert") for name in WITH_HIGHLIGHTS]
        setups += [scale.setup(f"{name}, no highlights", name, highlights="none") for name in plain]
        return [Arm(setup, [Protocol(start=each, budget=each * classes)]) for setup in setups]

    def source(title: str, records: Callable[[], list[Record]]) -> Source:
        name = f"{title.lower().replace(' ', '-')}-{scale.name}"
        return Source(name, lambda: sample(records(), scale.pick(800, None)), _split)

    repeats = scale.pick(3, 50)
    for number, title, label in PAIRS:
        own = source(title, partial(data.relabelled, "newsgroups", label))
        yield Study((number,), f"{title}, five a class", own, arms(5, 2, "labels-only"), "auc", repeats)
    for name, title, classes in MANY:
        own = source(title, partial(_some_classes, data, name, classes))
        compared = arms(1, classes, "labels-only", "sharma-rationales")
        yield Study(("E13",), f"{title}, one a class", own, compared, "accuracy", repeats)
    names = [name for name, method in PAPER_METHODS.items() if scale.full or not method.options]
    every = [Setup(name, highlights="expert", name=name) for name in names]  # cut runs leave out ablations
    hundred = [Arm(setup, [Protocol(start=25, budget=100)]) for setup in every]
    questions = source("Four TREC classes", partial(data.relabelled, "trec6", _only(*QUESTIONS)))
    title = "Every method with its default settings, on four TREC classes"
    yield Study(("DEFAULTS",), title, questions, hundred, "accuracy", scale.pick(1, 5))


def _some_classes(data: Data, name: str, count: int) -> list[Record]:
    """Classes spread evenly through the alphabet."""
    labels = sorted({label for record in data.records(name) for label in record.labels or ()})
    return data.relabelled(name, _only(*labels[:: len(labels) // count][:count]))


def _split(pile: Pile, protocol: Protocol, seed: int) -> Split:
    """A third is held out. The expert and the examples both come from the rest."""
    test, pool = np.split(np.arange(len(pile)), [len(pile) // 3])
    return Split(pool, test, each_class(pile, pool, protocol.start, seed))

"""A replay of classification: a learning curve on held-out documents."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from highlit.errors import one_of
from highlit.learn import accuracy
from highlit.learn.loop import Loop, decide
from highlit.learn.methods import METHODS
from highlit.learn.protocol import Floats, Rows
from highlit.simulate.job import Job, Run, Scores, Split
from highlit.simulate.pile import Pile
from highlit.simulate.reader import Reader

Watch = Callable[[Loop, Rows], Mapping[str, float]]
"""Called after each fit with the loop and the pile's held-out rows. Its figures join the curve."""


def classify(job: Job, split: Split, watch: Watch | None) -> Run:
    pile, protocol = job.pile, job.protocol
    positive = _positive(pile, protocol.positive)
    reader, test = Reader(job, split), pile.corpus("test", split.test, protocol.encoder)
    if METHODS[job.setup.method].deep:
        test.prepare(reader.loop.corpus.encoder or "none")
    truth = [pile.labels[row] for row in split.test]
    budget = min(protocol.budget or max(100, 5 * len(pile.classes)), len(split.pool))
    curve: list[Scores] = []
    checks: list[accuracy.Check] = []
    while True:
        point: Scores = {"documents": reader.count, "effort": reader.effort}
        point |= score(reader.loop.learner.predict_proba(test), truth, pile, positive)
        if protocol.checks:
            own = accuracy.estimate(checks, protocol.confidence)
            point |= {"estimate": own.accuracy, "low": own.low, "high": own.high, "plateau": int(own.plateau)}
        curve.append(point | dict(watch(reader.loop, split.test) if watch else {}))
        if reader.count >= budget:
            return Run(job.setup.title, job.seed, reader.order, [], curve, curve[-1])
        checks += _read_batch(reader, min(protocol.batch or 10, budget - reader.count))


def score(
    probabilities: Floats, truth: Sequence[tuple[str, ...]], pile: Pile, positive: int | None
) -> Scores:
    """Accuracy, macro-F1 and one-against-rest AUC over the classes present, and one class's F1."""
    from sklearn.metrics import f1_score, roc_auc_score

    def table(labels: Sequence[tuple[str, ...]]) -> Rows:
        return np.array([[name in own for name in pile.classes] for own in labels], int)

    true, said = table(truth), table(decide(probabilities, pile.classes, pile.multilabel))
    f1 = f1_score(true, said, average=None, zero_division=0)
    mixed = np.flatnonzero(true.any(axis=0) & ~true.all(axis=0))
    aucs = [roc_auc_score(true[:, i], probabilities[:, i]) for i in mixed]
    return {
        "accuracy": float((true == said).all(axis=1).mean()),
        "macro_f1": float(f1[true.any(axis=0)].mean()) if true.any() else None,
        "positive_f1": None if positive is None else float(f1[positive]),
        "auc": float(np.mean(aucs)) if aucs else None,
    }


def _positive(pile: Pile, name: str | None) -> int | None:
    """The column of the named class, or else of the rarer of two."""
    if name is not None:
        return pile.classes.index(one_of(pile.classes, name, "class"))
    if len(pile.classes) > 2:
        return None
    return int(pile.sizes[pile.classes[1]] <= pile.sizes[pile.classes[0]])


def _read_batch(reader: Reader, count: int) -> list[accuracy.Check]:
    loop, lesson, candidates = reader.loop, reader.lesson, np.flatnonzero(reader.unread)
    if not reader.job.protocol.checks:
        reader.read(loop.choose(candidates, count))
        return []
    rows, drawn = accuracy.offer(loop.choose, candidates, count, lots=reader.lots, decided=reader.count)
    said = decide(loop.probabilities(rows), lesson.classes, lesson.multilabel)
    reader.read(rows)
    return [
        accuracy.Check(len(lesson.examples), set(own) == set(example.labels))
        for own, example, random in zip(said, reader.lesson.examples[-len(rows) :], drawn, strict=True)
        if random
    ]

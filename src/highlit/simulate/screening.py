"""A replay of screening: how early the relevant records are found, and where the stopping rule fires."""

import numpy as np

from highlit.learn.stopping import Review, Target
from highlit.records import RELEVANT
from highlit.simulate.job import Job, Run, Scores, Split
from highlit.simulate.reader import Reader


def screen(job: Job, split: Split) -> Run:
    protocol, reader, size = job.protocol, Reader(job, split), len(split.pool)
    target = Target(protocol.recall, protocol.confidence)
    truth = np.array([RELEVANT in job.pile.labels[row] for row in split.pool])
    budget, batch = min(protocol.budget or size, size), protocol.batch or max(1, size // 200)
    reached, stopped_at = np.zeros(0, int), None
    while True:
        unread = reader.unread
        review = Review(reader.lots, unread, ~unread & ~truth, ~unread & truth, reached)
        if protocol.stop and stopped_at is None and review.verdict(target).safe:
            stopped_at = reader.count
        following = protocol.stop and stopped_at is None
        if reader.count >= budget or not (following or (unread & truth).any()):
            break
        candidates, count = np.flatnonzero(unread), min(batch, budget - reader.count)
        if following:
            rows, new = review.offer(reader.loop.choose, candidates, count, target)
            reached = np.concatenate([reached, new])
        else:
            rows = reader.loop.choose(candidates, count)
        reader.read(rows)
    found = [place for place, one in enumerate(reader.lesson.examples, 1) if truth[one.row]]
    relevant = int(truth.sum())
    scores: Scores = {"documents": reader.count, "effort": reader.effort}
    scores |= score(found, size, relevant, given=len(split.start))
    if protocol.stop:
        scores |= _score_stop(found, size, relevant, stopped_at, target)
    curve: list[Scores] = [{"documents": at, "recall": i / relevant} for i, at in enumerate(found, 1)]
    return Run(job.setup.title, job.seed, reader.order, found, curve, scores)


def score(found: list[int], size: int, relevant: int, given: int) -> Scores:
    """`found` counts from 1. The model did not choose the first `given` records, so loss omits them."""
    own = np.array([at - given for at in found if at > given], int)
    pairs = len(own) * (size - given - len(own))
    wrong_pairs = int((own - 1 - np.arange(len(own))).sum())
    enough = -(-95 * relevant // 100)
    x95 = found[enough - 1] / size if 0 < enough <= len(found) else None
    return {
        "recall": len(found) / relevant if relevant else None,
        "loss": wrong_pairs / pairs if pairs and len(found) == relevant else None,
        "x95": x95,
        "wss95": None if x95 is None else 0.95 - x95,
    }


def _score_stop(found: list[int], size: int, relevant: int, at: int | None, target: Target) -> Scores:
    if at is None or not relevant:
        return dict.fromkeys(("stopped_at", "saved", "recall_at_stop", "missed"))
    count = sum(place <= at for place in found)
    return {
        "stopped_at": at,
        "saved": 1 - at / size,
        "recall_at_stop": count / relevant,
        "missed": int(relevant - count > target.may_miss(count)),
    }

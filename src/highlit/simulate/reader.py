"""The simulated person. It alone holds the labels, and gives one away only for a document that is read."""

from dataclasses import replace

import numpy as np

from highlit.learn.loop import Loop
from highlit.learn.lots import draw_lots
from highlit.learn.methods import METHODS
from highlit.learn.protocol import Example, Lesson, Rows
from highlit.records import Highlight, Record
from highlit.simulate.expert import Expert
from highlit.simulate.job import Job, Split


class Reader:
    """Rows here are places in the split's pool, which is the loop's corpus."""

    def __init__(self, job: Job, split: Split) -> None:
        pile, setup, protocol = job.pile, job.setup, job.protocol
        self.job, self.pool = job, split.pool
        self.records: list[Record] = [pile.records[row] for row in split.pool]
        self.expert = Expert(self.records) if setup.highlights == "expert" else None
        corpus = pile.corpus("pool", split.pool, protocol.encoder)
        self.loop = Loop(corpus, setup.method, setup.query, job.seed, setup.options)
        if METHODS[setup.method].deep:
            corpus.prepare(protocol.encoder)
        self.lesson = Lesson(
            pile.task,
            pile.classes,
            keywords=tuple(protocol.keywords),
            criteria=protocol.criteria,
            descriptions=protocol.descriptions,
            multilabel=pile.multilabel,
        )
        self.lots = draw_lots(job.seed, np.arange(len(split.pool)))
        self.unread = np.ones(len(split.pool), bool)
        self.effort = 0.0
        places = {row: place for place, row in enumerate(split.pool.tolist())}
        self.read(np.array([places[row] for row in split.start.tolist()], int))

    @property
    def count(self) -> int:
        return len(self.lesson.examples)

    @property
    def order(self) -> list[int]:
        """The pile's rows, as they were read."""
        return [int(self.pool[example.row]) for example in self.lesson.examples]

    def read(self, rows: Rows) -> None:
        """Decide on the rows, and teach the loop."""
        new = tuple(
            Example(row, self.records[row].labels or (), self._highlights(row, self.count + i))
            for i, row in enumerate(rows.tolist())
        )
        self.effort += sum(self.job.protocol.highlight_effort if one.highlights else 1 for one in new)
        self.unread[rows] = False
        self.lesson = replace(self.lesson, examples=self.lesson.examples + new)
        self.loop.teach(self.lesson)

    def _highlights(self, row: int, place: int) -> tuple[Highlight, ...]:
        setup = self.job.setup
        if setup.highlights == "none" or (setup.highlighted is not None and place >= setup.highlighted):
            return ()
        if self.expert:  # seeded by the document, so that paired runs get the same highlights on it
            return self.expert.highlights(self.records[row], np.random.default_rng([self.job.seed, row]))
        return self.records[row].highlights

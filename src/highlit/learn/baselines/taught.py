"""A lesson as the papers' methods take it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from highlit.learn.baselines.reading import Marks, Reader, Texts
from highlit.learn.protocol import Example, Lesson, Rows
from highlit.text.corpus import Corpus


@dataclass(frozen=True)
class Taught:
    """`rows`, `labels` and `marks` run in step, in the order of the corpus."""

    corpus: Corpus
    lesson: Lesson
    reader: Reader

    @cached_property
    def examples(self) -> list[Example]:
        usable = [e for e in self.lesson.examples if e.labels and e.labels[0] in self.lesson.classes]
        return sorted(usable, key=lambda example: example.row)

    @cached_property
    def rows(self) -> Rows:
        return np.array([example.row for example in self.examples], dtype=np.intp)

    @cached_property
    def labels(self) -> Rows:
        return np.array([self.lesson.classes.index(e.labels[0]) for e in self.examples], dtype=np.intp)

    @cached_property
    def marks(self) -> list[Marks]:
        """For each example, the words that its highlights and its own class's keywords cover."""
        return [self._marks(example) for example in self.examples]

    @property
    def unlabelled(self) -> Rows:
        return np.setdiff1d(np.arange(len(self.corpus)), self.rows)

    @property
    def texts(self) -> Texts:
        return self.reader.read(self.corpus)

    def _marks(self, example: Example) -> Marks:
        label = example.labels[0]
        highlights = [span for span in example.highlights if span.label in (None, label)]
        keywords = [keyword.text for keyword in self.lesson.keywords if keyword.label == label]
        return self.reader.marks(self.corpus.records[example.row], highlights, keywords)

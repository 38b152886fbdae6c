"""The learners behind a project: one corpus, and one loop for each pair of eyes."""

import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import numpy as np

from highlit.errors import InputError
from highlit.learn.loop import Loop, decide
from highlit.learn.protocol import Example, Floats, Lesson, Rows
from highlit.project import machine
from highlit.project.answers import Prediction
from highlit.project.pile import Pile
from highlit.project.setup import Setup
from highlit.text.corpus import Corpus

MOST_LOOPS = 32
# Refitting for each of a crowd would keep them all waiting, so then a model this fresh serves as it is.
CROWD = 5
FRESH_SECONDS = 5


class Tutor:
    """Keeps one loop's lesson in step with the log, as one viewer sees it."""

    def __init__(self, loop: Loop, viewer: str | None) -> None:
        self.loop = loop
        self._viewer = viewer
        self._pile: Pile | None = None
        self._examples: dict[int, tuple[int, Example]] = {}
        self._changes = 0
        self._taught: tuple[Setup, int, Lesson] | None = None
        self._fresh_until = 0.0

    def teach(self, setup: Setup, pile: Pile, seq: int, *, crowded: bool) -> None:
        """Teach the log at least up to `seq`, so that callers who queued up together share one refit."""
        if pile is not self._pile:
            self._pile, self._examples, self._changes, self._taught = pile, {}, 0, None
        if crowded and time.monotonic() < self._fresh_until:
            seq = 0
        if not self._taught or self._taught[0] is not setup or self._taught[1] < seq:
            self._fresh_until = time.monotonic() + FRESH_SECONDS
            self._taught = setup, self._collect(setup, pile), self._lesson(setup)
        self.loop.teach(self._taught[2])

    def _collect(self, setup: Setup, pile: Pile) -> int:
        with pile.view("abstract", self._viewer) as view:
            for work in set(view.changed[self._changes :]):
                outcome = view.outcomes.get(work)
                # A class may have been added since the caller read the setup.
                if outcome and outcome.labels is not None and setup.keys.keys() >= {*outcome.labels}:
                    example = Example(
                        pile.shelf.position(work), outcome.labels, pile.highlights(outcome.marks, work)
                    )
                    self._examples[work] = outcome.basis[-1].seq, example
                else:
                    self._examples.pop(work, None)
            self._changes = len(view.changed)
            return pile.seq

    def _lesson(self, setup: Setup) -> Lesson:
        return Lesson(
            task=setup.settings.task,
            classes=setup.classes,
            examples=tuple([example for _, example in sorted(self._examples.values())]),
            keywords=setup.keywords(self._viewer),
            criteria=setup.settings.criteria,
            descriptions=setup.descriptions,
            multilabel=setup.settings.multilabel,
        )


class Models:
    def __init__(self, *, background: bool) -> None:
        self._background = background
        self._turn = threading.RLock()
        self._queue: set[int] = set()
        self._opening = threading.Lock()
        self._corpus: tuple[tuple[str, str], Corpus] | None = None
        self._attached: object = None
        self._recipe: object = None
        self._tutors: dict[str | None, Tutor] = {}

    @property
    def training(self) -> bool:
        return any(tutor.loop.training for tutor in list(self._tutors.values()))

    def loaded(self, setup: Setup, pile: Pile) -> Corpus | None:
        """The corpus, if it is in memory and has been given the deep vectors that the file speaks of."""
        held = self._corpus
        current = held and held[0] == (pile.shelf.key, _encoder(setup))
        return held[1] if held and current and self._attached == setup.stored.get("encoded") else None

    def corpus(self, setup: Setup, pile: Pile) -> Corpus:
        with self._opening:
            key = pile.shelf.key, _encoder(setup)
            if not self._corpus or self._corpus[0] != key:
                self._corpus, self._attached = (key, Corpus(pile.shelf, *key)), None
            if self._attached != (encoded := setup.stored.get("encoded")):
                self._corpus[1].attach(_encoder(setup))
                self._attached = encoded
            return self._corpus[1]

    @contextmanager
    def loop(self, setup: Setup, pile: Pile, viewer: str | None) -> Iterator[Loop]:
        """A loop that knows every decision so far, crowds apart. One thread at a time has it."""
        seq = pile.catch_up()
        self._queue.add(threading.get_ident())
        with self._turn:
            crowded = len(self._queue) >= CROWD
            self._queue.discard(threading.get_ident())
            tutor = self._tutor(setup, self.corpus(setup, pile), viewer)
            tutor.teach(setup, pile, seq, crowded=crowded)
            yield tutor.loop

    def _tutor(self, setup: Setup, corpus: Corpus, viewer: str | None) -> Tutor:
        settings = setup.settings
        recipe = corpus, settings.method, settings.query, settings.seed, settings.options
        if recipe != self._recipe:
            if names := machine.unconfirmed({"options": settings.options}):
                raise InputError(
                    f"This project's options name {names[0]!r}, which nobody has chosen on this machine. "
                    "If you trust it, save the options again in the settings."
                )
            self._recipe, self._tutors = recipe, {}
        tutor = self._tutors.pop(viewer, None) or Tutor(Loop(*recipe, background=self._background), viewer)
        self._tutors[viewer] = tutor
        if len(self._tutors) > MOST_LOOPS:
            del self._tutors[next(iter(self._tutors))]
        return tutor


def _encoder(setup: Setup) -> str:
    """Some methods load the encoder themselves, so they must not hear of one that a stranger named."""
    return "none" if machine.unconfirmed({"encoder": setup.settings.encoder}) else setup.settings.encoder


def predictions(lesson: Lesson, probabilities: Floats) -> list[Prediction]:
    classes = lesson.classes
    labels = decide(probabilities, classes, lesson.multilabel)
    return [
        Prediction(own, dict(zip(classes, shares, strict=True)))
        for own, shares in zip(labels, probabilities.tolist(), strict=True)
    ]


def positions(pile: Pile, rows: Iterable[int]) -> Rows:
    return np.array([pile.shelf.position(row) for row in rows], np.intp)

"""The learners behind a project: one corpus, and one loop for each pair of eyes."""

import threading
import time
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from highlit.errors import InputError
from highlit.learn.loop import Loop, decide
from highlit.learn.protocol import Example, Floats, Lesson
from highlit.project import machine
from highlit.project.answers import Prediction
from highlit.project.rules.voting import UNDECIDED
from highlit.project.stored.pile import Pile
from highlit.project.stored.setup import Setup
from highlit.project.stored.view import View
from highlit.project.viewpoint import Viewpoint
from highlit.text.corpus import Corpus

MOST_LOOPS = 32
# Refitting for each of a crowd would keep them all waiting, so then a model this fresh serves as it is.
CROWD = 5
FRESH_SECONDS = 5


class Tutor:
    """Keeps one loop's lesson in step with the log, as one viewer sees it. A change costs only itself."""

    def __init__(self, loop: Loop) -> None:
        self.loop = loop
        self._pile: Pile | None = None
        self._examples = _Examples()
        self._taught: tuple[Setup, int, Lesson] | None = None
        self._fresh_until = 0.0

    def teach(self, seen: Viewpoint, seq: int, *, crowded: bool) -> None:
        """Teach the log at least up to `seq`, so that callers who queued up together share one refit."""
        if seen.pile is not self._pile:
            self._pile, self._examples, self._taught = seen.pile, _Examples(), None
        if crowded and time.monotonic() < self._fresh_until:
            seq = 0
        if not self._taught or self._taught[0] is not seen.setup or self._taught[1] < seq:
            self._fresh_until = time.monotonic() + FRESH_SECONDS
            with seen.view() as view:
                self._examples.follow(seen, view)
                self._taught = seen.setup, seen.pile.seq, _lesson(seen, tuple(self._examples.ordered))
        self.loop.teach(self._taught[2])


class _Examples:
    """The labelled works of a view, in the order in which they were decided."""

    def __init__(self) -> None:
        self.ordered: list[Example] = []
        self._seqs: list[int] = []
        self._seq_of: dict[int, int] = {}
        self._changes = 0

    def follow(self, seen: Viewpoint, view: View) -> None:
        for work in dict.fromkeys(view.changed[self._changes :]):
            if work in self._seq_of:
                place = bisect_left(self._seqs, self._seq_of.pop(work))
                del self._seqs[place], self.ordered[place]
            _, labels, basis, marks = view.outcomes.get(work, UNDECIDED)
            # A class may have been added since the caller read the setup.
            if labels is not None and seen.setup.keys.keys() >= {*labels}:
                self._seq_of[work] = seq = basis[-1].seq
                example = Example(seen.pile.shelf.position(work), labels, seen.pile.highlights(marks, work))
                self.ordered.insert(place := bisect_left(self._seqs, seq), example)
                self._seqs.insert(place, seq)
        self._changes = len(view.changed)


def _lesson(seen: Viewpoint, examples: tuple[Example, ...]) -> Lesson:
    setup = seen.setup
    return Lesson(
        task=setup.settings.task,
        classes=setup.classes,
        examples=examples,
        keywords=setup.keywords(seen.viewer),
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
                corpus = Corpus(pile.shelf, *key, profiled=setup.settings.task == "screen")
                self._corpus, self._attached = (key, corpus), None
            if self._attached != (encoded := setup.stored.get("encoded")):
                self._corpus[1].attach(_encoder(setup), quick=self._background)
                self._attached = encoded
            return self._corpus[1]

    @contextmanager
    def loop(self, seen: Viewpoint) -> Iterator[Loop]:
        """A loop that knows every decision on abstracts so far, crowds apart. One thread at a time has it."""
        seen, seq = replace(seen, stage="abstract"), seen.pile.catch_up()
        self._queue.add(threading.get_ident())
        with self._turn:
            crowded = len(self._queue) >= CROWD
            self._queue.discard(threading.get_ident())
            tutor = self._tutor(seen.setup, self.corpus(seen.setup, seen.pile), seen.viewer)
            tutor.teach(seen, seq, crowded=crowded)
            yield tutor.loop

    def _tutor(self, setup: Setup, corpus: Corpus, viewer: str | None) -> Tutor:
        settings = setup.settings
        recipe = corpus, settings.method, settings.query, settings.seed, settings.options
        if recipe != self._recipe:
            if names := [place for place in machine.places(settings.options) if not machine.trusts(place)]:
                raise InputError(
                    f"This project's options name {names[0]!r}, which nobody has chosen on this machine. "
                    "If you trust it, save the options again in the settings."
                )
            self._recipe, self._tutors = recipe, {}
        tutor = self._tutors.pop(viewer, None) or Tutor(Loop(*recipe, background=self._background))
        self._tutors[viewer] = tutor
        if len(self._tutors) > MOST_LOOPS:
            del self._tutors[next(iter(self._tutors))]
        return tutor


def _encoder(setup: Setup) -> str:
    """Some methods load the encoder themselves, so they must not hear of one that a stranger named."""
    return setup.settings.encoder if machine.trusts(setup.settings.encoder) else "none"


def predictions(lesson: Lesson, probabilities: Floats) -> list[Prediction]:
    classes = lesson.classes
    labels = decide(probabilities, classes, lesson.multilabel)
    return [
        Prediction(own, dict(zip(classes, shares, strict=True)))
        for own, shares in zip(labels, probabilities.tolist(), strict=True)
    ]

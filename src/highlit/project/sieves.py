"""The filters and orders of a search, as arrays with a cell for each position."""

import numpy as np
from numpy.typing import NDArray

from highlit.errors import InputError
from highlit.learn.protocol import Floats, Rows
from highlit.project import checks
from highlit.project.filters import Decision, matcher
from highlit.project.pile import Pile
from highlit.project.setup import Setup
from highlit.project.view import ABSENT, View
from highlit.project.voting import UNDECIDED
from highlit.records import RELEVANT

Mask = NDArray[np.bool_]


def from_source(pile: Pile, source: int) -> Mask:
    spans = {one.id: span for one, span in zip(pile.shelf.imports, pile.shelf.spans, strict=True)}
    if (span := spans.get(checks.whole(source, "source"))) is None:
        raise InputError(f"There is no import {source}.")
    first, wanted = pile.shelf.position(span.start), np.zeros(len(pile.shelf), bool)
    wanted[first : first + len(span)] = True
    wanted[[pile.shelf.position(work) for row, work in pile.merged.items() if row in span]] = True
    return wanted


def decided_so(setup: Setup, pile: Pile, view: View, decision: Decision, by: str | None) -> Mask:
    matches = matcher(setup, decision)
    wanted: Mask = (np.frombuffer(view.codes, np.uint8) != ABSENT) & (matches(UNDECIDED) and by is None)
    if decision is not None or by is not None:
        for work, outcome in view.outcomes.items():
            theirs = by is None or any(line.reviewer == by for line in outcome.basis)
            wanted[pile.shelf.position(work)] = theirs and matches(outcome)
    return wanted


def recency(pile: Pile, view: View) -> Rows:
    last = np.zeros(len(pile.shelf), int)
    for work, outcome in view.outcomes.items():
        last[pile.shelf.position(work)] = outcome.basis[-1].seq if outcome.basis else 0
    return last


def by_prediction(setup: Setup, probabilities: Floats, found: Rows, label: str | None, ranked: bool) -> Rows:
    shown = RELEVANT if label is None and setup.settings.task == "screen" else label
    own = probabilities[found]
    column = None if shown is None else setup.classes.index(setup.known(shown))
    scores = own.max(axis=1, initial=0) if column is None else own[:, column]
    if label is not None:
        predicted = scores >= 0.5 if setup.settings.multilabel else own.argmax(axis=1) == column
        found, scores = found[predicted], scores[predicted]
    return found[np.argsort(-scores, kind="stable")] if ranked else found

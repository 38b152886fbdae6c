"""The filters and orders of a search. Each takes positions, and gives those that pass, in its order."""

import numpy as np

from highlit.learn.protocol import Floats, Rows
from highlit.learn.ranking import likely
from highlit.project.learning import arrays
from highlit.project.rules.voting import UNDECIDED
from highlit.project.stored import index
from highlit.project.stored.pile import Pile
from highlit.project.stored.setup import Setup
from highlit.project.stored.view import ABSENT
from highlit.project.viewpoint import Decision, Viewpoint
from highlit.records import RELEVANT


def matching(pile: Pile, text: str, *, best_first: bool) -> Rows:
    if not text.strip():
        return np.arange(len(pile.shelf))
    index.update(pile.db, pile.shelf)
    found = arrays.positions(pile, dict.fromkeys(map(pile.work, index.matches(pile.db, text))))
    return found if best_first else np.sort(found)


def from_source(found: Rows, pile: Pile, source: int) -> Rows:
    _, span = pile.shelf.imported(source)
    first = pile.shelf.position(span.start)
    through_duplicates = arrays.positions(pile, (work for row, work in pile.merged.items() if row in span))
    return np.asarray(
        found[((found >= first) & (found < first + len(span))) | np.isin(found, through_duplicates)]
    )


def decided_so(found: Rows, seen: Viewpoint, decision: Decision, by: str | None) -> Rows:
    matches = seen.matcher(decision)
    with seen.view() as view:
        wanted = (arrays.codes(view) != ABSENT) & (matches(UNDECIDED) and by is None)
        if decision is not None or by is not None:
            for work, outcome in view.outcomes.items():
                theirs = by is None or any(line.reviewer == by for line in outcome.basis)
                wanted[seen.pile.shelf.position(work)] = theirs and matches(outcome)
    return np.asarray(found[wanted[found]])


def recent_first(found: Rows, seen: Viewpoint) -> Rows:
    last = np.zeros(len(seen.pile.shelf), int)
    with seen.view() as view:
        for work, outcome in view.outcomes.items():
            last[seen.pile.shelf.position(work)] = outcome.basis[-1].seq if outcome.basis else 0
    return found[np.argsort(-last[found], kind="stable")]


def predicted_so(found: Rows, setup: Setup, probabilities: Floats, label: str | None, ranked: bool) -> Rows:
    shown = RELEVANT if label is None and setup.settings.task == "screen" else label
    own = probabilities[found]
    column = None if shown is None else setup.classes.index(setup.known(shown))
    scores = own.max(axis=1, initial=0) if column is None else own[:, column]
    if label is not None:
        predicted = likely(scores) if setup.settings.multilabel else own.argmax(axis=1) == column
        found, scores = found[predicted], scores[predicted]
    return found[np.argsort(-scores, kind="stable")] if ranked else found

"""One reviewer's request for documents: which ones they may have, and which of those they get."""

import time
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from highlit.learn import accuracy
from highlit.learn.loop import Loop
from highlit.learn.protocol import Rows
from highlit.learn.stopping import Target
from highlit.project import drawing, models, voting
from highlit.project.database import Database
from highlit.project.lines import Line
from highlit.project.pile import Pile
from highlit.project.setup import Setup
from highlit.project.view import SKIPPED, UNREAD

_HELD = "SELECT row FROM offers INDEXED BY offers_by_time WHERE until > ? AND stage = ? AND reviewer != ?"


class Choice(NamedTuple):
    """Each offer is what the reviewer's line will say of how the work came to them."""

    offers: list[Line]
    reached: list[int]


@dataclass(frozen=True)
class Request:
    db: Database
    setup: Setup
    pile: Pile
    reviewer: str
    viewer: str | None
    count: int
    excluded: set[int]
    catch_up: bool

    def in_order(self) -> Choice:
        return Choice(self._offers(self._candidates()[: self.count]), [])

    def by_model(self, loop: Loop) -> Choice:
        return self._screen(loop) if self.setup.settings.task == "screen" else self._classify(loop)

    def is_free(self, choice: Choice) -> bool:
        """Whether nobody has decided on, or been handed, any of these works since they were chosen."""
        works = [offer.row for offer in choice.offers]
        with self.pile.view(self.setup.settings.stage, self.viewer) as view:
            codes = {view.codes[self.pile.shelf.position(work)] for work in works}
            return codes <= {UNREAD, SKIPPED} and self._taken().isdisjoint(works)

    def _screen(self, loop: Loop) -> Choice:
        with self.pile.view("abstract", self.viewer) as view:
            review = drawing.review(self.setup, self.pile, view, self.viewer)
        target, candidates = (
            Target(self.setup.settings.recall, self.setup.settings.confidence),
            self._candidates(),
        )
        if self.setup.blind and not review.needed(target)[candidates].any():
            # This reviewer's own reading is done, so what the team still needs is their missing votes.
            waiting = self._waiting(candidates)
            candidates = waiting if len(waiting) else candidates
        rows, reached = review.offer(loop.choose, candidates, self.count, target)
        return Choice(self._offers(rows), [self.pile.shelf.row(position) for position in reached.tolist()])

    def _classify(self, loop: Loop) -> Choice:
        with self.pile.view("abstract", self.viewer) as view:
            read = view.states["decided"] + view.states["waiting"] + view.states["conflict"]
        lots = drawing.lots(self.setup, self.pile)
        rows, drawn = accuracy.offer(loop.choose, self._candidates(), self.count, lots=lots, decided=read)
        offers = self._offers(rows)
        if drawn.any():
            guesses = models.predictions(loop.lesson, loop.probabilities(rows[drawn]))
            for index, guess in zip(np.flatnonzero(drawn), guesses, strict=True):
                offers[index] = offers[index]._replace(
                    drawn="random", predicted=guess.labels, trained_on=read
                )
        return Choice(offers, [])

    def _offers(self, positions: Rows) -> list[Line]:
        rows, stage = map(self.pile.shelf.row, positions.tolist()), self.setup.settings.stage
        return [Line(0, "", row, stage, "label", self.reviewer, "", drawn="ranked") for row in rows]

    def _candidates(self) -> Rows:
        with self.pile.view(self.setup.settings.stage, self.viewer) as view:
            free = np.frombuffer(view.codes, np.uint8) == UNREAD
            for work in view.skipped:
                skippers = {line.reviewer for line in view.outcomes[work].basis}
                free[self.pile.shelf.position(work)] = self.reviewer not in skippers
            free[models.positions(self.pile, self.excluded | self._taken())] = False
        return self._waiting(np.flatnonzero(free)) if self.catch_up else np.flatnonzero(free)

    def _waiting(self, among: Rows) -> Rows:
        """Those of the positions that have some of their votes."""
        with self.pile.view(self.setup.settings.stage, None) as shared:
            works = [work for work, outcome in shared.outcomes.items() if outcome.state == "waiting"]
        return np.intersect1d(among, models.positions(self.pile, works))

    def _taken(self) -> set[int]:
        """Works for which other reviewers hold every vote that is left. Call it inside a view."""
        pile, stage = self.pile, self.setup.settings.stage
        rows = self.db.all(_HELD, time.time(), stage, self.reviewer)
        held = Counter(pile.work(row) for (row,) in rows if pile.shelf.holds(row))
        if pile.votes == 1:
            return set(held)
        cast = {work: len(voting.voters(pile.live(work, stage))) for work in held}
        return {work for work in held if held[work] + cast[work] >= pile.votes}

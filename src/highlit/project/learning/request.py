"""One reviewer's request for documents: which ones they may have, and which of those they get."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from highlit.learn import accuracy
from highlit.learn.loop import Loop
from highlit.learn.protocol import Rows
from highlit.project.learning import arrays, models
from highlit.project.rules import voting
from highlit.project.stored import offers
from highlit.project.stored.offers import Draw
from highlit.project.stored.pile import Pile
from highlit.project.stored.view import SKIPPED, UNREAD, View
from highlit.project.viewpoint import Viewpoint


class Choice(NamedTuple):
    """The works to offer, in order, and the rows that the ranking came to on the way."""

    draws: dict[int, Draw]
    reached: list[int]


@dataclass(frozen=True)
class Request:
    seen: Viewpoint
    reviewer: str
    count: int
    excluded: set[int]
    catch_up: bool

    def in_order(self) -> Choice:
        with self.seen.view() as view:
            return Choice(dict.fromkeys(self._rows(self._candidates(view)[: self.count]), Draw()), [])

    def by_model(self, loop: Loop) -> Choice:
        return self._screen(loop) if self.seen.setup.settings.task == "screen" else self._classify(loop)

    def claim(self, choice: Choice, current: Callable[[], Pile]) -> list[int] | None:
        """The chosen works, now held. None if the pile has changed, or somebody else has one of them."""
        seen, db, works = self.seen, self.seen.pile.db, list(choice.draws)
        if seen.blind and seen.viewer is None:  # an onlooker, who casts no vote
            return works
        with db.writing(durable=False):  # the next decision's sync covers this write too
            if current() is not seen.pile or not self._are_free(works):
                return None
            offers.hold(db, seen.setup.keys, seen.stage, self.reviewer, choice.draws.items())
            offers.reach(db, ((seen.viewer or "", row) for row in choice.reached))
        return works

    def _screen(self, loop: Loop) -> Choice:
        seen, target = self.seen, arrays.target(self.seen)
        with seen.view() as view:
            review, candidates = arrays.review(seen, view, seen.viewer), self._candidates(view)
        if seen.blind and not review.needed(target)[candidates].any():
            # This reviewer's own reading is done, so what the team still needs is their missing votes.
            waiting = self._waiting(candidates)
            candidates = waiting if len(waiting) else candidates
        chosen, reached = review.offer(loop.choose, candidates, self.count, target)
        return Choice(dict.fromkeys(self._rows(chosen), Draw()), self._rows(reached))

    def _classify(self, loop: Loop) -> Choice:
        with self.seen.view() as view:
            read = view.states["decided"] + view.states["waiting"] + view.states["conflict"]
            candidates = self._candidates(view)
        lots = arrays.lots(self.seen)
        chosen, drawn = accuracy.offer(loop.choose, candidates, self.count, lots=lots, decided=read)
        draws = dict.fromkeys(self._rows(chosen), Draw())
        if drawn.any():
            guesses = models.predictions(loop.lesson, loop.probabilities(chosen[drawn]))
            for work, guess in zip(self._rows(chosen[drawn]), guesses, strict=True):
                draws[work] = Draw("random", guess.labels, read)
        return Choice(draws, [])

    def _rows(self, positions: Rows) -> list[int]:
        return [self.seen.pile.shelf.row(position) for position in positions.tolist()]

    def _candidates(self, view: View) -> Rows:
        pile, free = self.seen.pile, arrays.codes(view) == UNREAD
        for work in view.works["skipped"]:
            skippers = {line.reviewer for line in view.outcomes[work].basis}
            free[pile.shelf.position(work)] = self.reviewer not in skippers
        free[arrays.positions(pile, self.excluded | self._taken())] = False
        return self._waiting(np.flatnonzero(free)) if self.catch_up else np.flatnonzero(free)

    def _waiting(self, among: Rows) -> Rows:
        """Those of the positions that have some of their votes."""
        with self.seen.settled() as view:
            return np.intersect1d(among, arrays.positions(self.seen.pile, view.works["waiting"]))

    def _are_free(self, works: list[int]) -> bool:
        with self.seen.view() as view:
            codes = {view.codes[self.seen.pile.shelf.position(work)] for work in works}
            return codes <= {UNREAD, SKIPPED} and not self._taken(works)

    def _taken(self, among: list[int] | None = None) -> set[int]:
        """Works for which other reviewers hold every vote that is left. Call it inside a view."""
        pile, stage, votes = self.seen.pile, self.seen.stage, self.seen.votes
        held = Counter(map(pile.work, offers.held_by_others(pile.db, stage, self.reviewer, among)))
        if votes == 1:
            return set(held)
        return {work for work, n in held.items() if n + len(voting.voters(pile.live(work, stage))) >= votes}

"""Choose what a reviewer reads next, and hold it for them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from highlit.project import checks
from highlit.project.answers import Document, Stage
from highlit.project.deciding import Deciding
from highlit.project.lines import Line
from highlit.project.pile import Pile
from highlit.project.setup import Setup
from highlit.project.view import SKIPPED, UNREAD

if TYPE_CHECKING:
    from highlit.learn.loop import Loop
    from highlit.learn.protocol import Rows


@dataclass(frozen=True)
class _Request:
    setup: Setup
    pile: Pile
    stage: Stage
    reviewer: str
    viewer: str | None
    count: int
    excluded: set[int]
    catch_up: bool

    def offer(self, position: int) -> Line:
        """What the reviewer's line about a record will say of how it came to them."""
        row = self.pile.shelf.row(position)
        return Line(0, "", row, self.stage, "label", self.reviewer, "", drawn="ranked")


class Offering(Deciding):
    def next(
        self,
        count: int = 1,
        *,
        reviewer: str | None = None,
        exclude: Iterable[str] = (),
        catch_up: bool = False,
    ) -> list[Document]:
        """The undecided documents most worth reading, held for this reviewer for half an hour.

        With `catch_up`, only those that others have voted on and that wait for another vote.
        """
        count, exclude = checks.whole(count, "number of documents"), list(exclude)
        while True:
            setup, pile = self._state()
            excluded = {pile.work(pile.shelf.find(id)) for id in exclude}
            who = setup.actor(reviewer), setup.viewer(reviewer)
            request = _Request(setup, pile, setup.settings.stage, *who, count, excluded, catch_up)
            if (works := self._offer(request)) is not None:
                return self._documents(pile, works, request.stage, request.viewer)

    def release(self, reviewer: str | None = None) -> None:
        """Let others have the documents that are held for a reviewer."""
        with self._db.writing(durable=False):
            self._db.run("UPDATE offers SET until = 0 WHERE reviewer = ?", self._setup().actor(reviewer))

    def _offer(self, request: _Request) -> list[int] | None:
        """The works that are now held, or None if another process was faster."""
        if not request.count or not len(request.pile.shelf):
            return []
        if request.stage == "full_text":
            with self._db.writing(durable=False):
                first = self._candidates(request)[: request.count].tolist()
                return self._claim(request, [request.offer(position) for position in first], [])
        with self._models().loop(request.setup, request.pile, request.viewer) as loop:
            choose = self._screen if request.setup.settings.task == "screen" else self._classify
            return self._claim(request, *choose(request, loop))

    def _screen(self, request: _Request, loop: "Loop") -> tuple[list[Line], list[int]]:
        from highlit.learn.stopping import Target
        from highlit.project import drawing

        settings = request.setup.settings
        with request.pile.view("abstract", request.viewer) as view:
            review = drawing.review(request.setup, request.pile, view, request.viewer or "")
        target = Target(settings.recall, settings.confidence)
        rows, reached = review.offer(loop.choose, self._candidates(request), request.count, target)
        return [request.offer(position) for position in rows.tolist()], reached.tolist()

    def _classify(self, request: _Request, loop: "Loop") -> tuple[list[Line], list[int]]:
        from highlit.learn import accuracy
        from highlit.project import drawing, models

        with request.pile.view("abstract", request.viewer) as view:
            decided = view.states["decided"] + view.states["waiting"] + view.states["conflict"]
        lots = drawing.lots(request.setup, request.pile)
        rows, drawn = accuracy.offer(
            loop.choose, self._candidates(request), request.count, lots=lots, decided=decided
        )
        offers = [request.offer(position) for position in rows.tolist()]
        if drawn.any():
            guesses = models.predictions(loop.lesson, loop.probabilities(rows[drawn]))
            for index, guess in zip(drawn.nonzero()[0], guesses, strict=True):
                offers[index] = offers[index]._replace(
                    drawn="random", predicted=guess.labels, trained_on=decided
                )
        return offers, []

    def _candidates(self, request: _Request) -> "Rows":
        from highlit.project import drawing

        pile = request.pile
        with pile.view(request.stage, request.viewer) as view:
            barred = request.excluded | drawing.taken(self._db, pile, request.stage, request.reviewer)
            free = drawing.candidates(pile, view, request.reviewer, barred)
        if not request.catch_up:
            return free
        with pile.view(request.stage, None) as shared:
            return drawing.waiting(pile, shared, free)

    def _claim(self, request: _Request, offers: list[Line], reached: list[int]) -> list[int] | None:
        from highlit.project import drawing

        pile, works = request.pile, [offer.row for offer in offers]
        with self._db.writing(durable=False):
            if self._pile() is not pile:
                return None
            with pile.view(request.stage, request.viewer) as view:
                decided = any(
                    view.codes[pile.shelf.position(work)] not in (UNREAD, SKIPPED) for work in works
                )
                if decided or drawing.taken(self._db, pile, request.stage, request.reviewer).intersection(
                    works
                ):
                    return None
            self._hold(request.setup, offers)
            rows = ((request.viewer or "", pile.shelf.row(position)) for position in reached)
            self._db.run_many("INSERT OR IGNORE INTO reached (reader, row) VALUES (?, ?)", rows)
        return works

"""Hand a reviewer the documents to read next, and hold them for that reviewer."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from highlit.project import checks
from highlit.project.answers import Document
from highlit.project.deciding import Deciding

if TYPE_CHECKING:
    from highlit.project.request import Choice, Request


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
        from highlit.project.request import Request

        count = checks.whole(count, "number of documents")
        unwanted = checks.several(exclude)
        while True:
            setup, pile, excluded = self._works(unwanted)
            actor, viewer = setup.actor(reviewer, voting=False), setup.viewer(reviewer)
            request = Request(self._db, setup, pile, actor, viewer, count, set(excluded), catch_up)
            if (works := self._offer(request)) is not None:
                return self._documents(pile, works, setup.settings.stage, viewer)

    def release(self, reviewer: str | None = None) -> None:
        """Let others have the documents that are held for a reviewer."""
        with self._db.writing(durable=False):
            self._db.run("UPDATE offers SET until = 0 WHERE reviewer = ?", self._setup().actor(reviewer))

    def _offer(self, request: "Request") -> list[int] | None:
        """The works that are now held, or None if another process was faster."""
        if not request.count or not len(request.pile.shelf):
            return []
        if request.setup.settings.stage == "full_text":
            with self._db.writing(durable=False):
                return self._claim(request, request.in_order())
        with self._models().loop(request.setup, request.pile, request.viewer) as loop:
            return self._claim(request, request.by_model(loop))

    def _claim(self, request: "Request", choice: "Choice") -> list[int] | None:
        works = [offer.row for offer in choice.offers]
        if request.setup.blind and request.viewer is None:  # an onlooker, who casts no vote
            return works
        # The next decision's sync covers this write too.
        with self._db.writing(durable=False):
            if self._pile() is not request.pile or not request.is_free(choice):
                return None
            self._hold(request.setup, choice.offers)
            reached = ((request.viewer or "", row) for row in choice.reached)
            self._db.run_many("INSERT OR IGNORE INTO reached (reader, row) VALUES (?, ?)", reached)
        return works

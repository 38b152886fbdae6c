"""Find documents by their words, decision, prediction, source and reviewer."""

from typing import TYPE_CHECKING

from highlit.errors import pick
from highlit.project import checks, index
from highlit.project.answers import Page, Stage
from highlit.project.filters import Decision
from highlit.project.insight import Insight
from highlit.project.pile import Pile

if TYPE_CHECKING:
    from highlit.learn.protocol import Rows

MAX_PAGE = 1000
ORDERS = dict.fromkeys(("match", "import", "recent", "score"))


class Searching(Insight):
    def search(
        self,
        text: str = "",
        *,
        decision: Decision = None,
        prediction: str | None = None,
        source: int | None = None,
        by: str | None = None,
        order: str = "match",
        reviewer: str | None = None,
        stage: Stage | None = None,
        offset: int = 0,
        limit: int = 50,
    ) -> Page:
        """One page of the works that pass every filter. `source` is an import's id, `by` who decided."""
        import numpy as np

        from highlit.project import sieves

        pick(ORDERS, order, "order")
        start = checks.whole(offset, "offset")
        page = slice(start, start + checks.whole(limit, "page size", 0, MAX_PAGE))
        setup, pile = self._state()
        stage, viewer = setup.stage(stage), setup.viewer(reviewer)
        found = self._matching(pile, text)
        if order != "match":
            found = np.sort(found)
        if source is not None:
            found = found[sieves.from_source(pile, source)[found]]
        with pile.view(stage, viewer) as view:
            found = found[sieves.decided_so(setup, pile, view, decision, by)[found]]
            if order == "recent":
                found = found[np.argsort(-sieves.recency(pile, view)[found], kind="stable")]
        predictions = None
        if (prediction is not None or order == "score") and len(pile.shelf):
            from highlit.project import models

            with self._loop(setup, pile, reviewer) as loop:
                lesson, probabilities = loop.lesson, loop.probabilities()
            found = sieves.by_prediction(setup, probabilities, found, prediction, order == "score")
            predictions = models.predictions(lesson, probabilities[found[page]])
        works = map(pile.shelf.row, found[page].tolist())
        return Page(len(found), self._documents(pile, works, stage, viewer), predictions)

    def index_for_search(self) -> None:
        """Do now, perhaps in a thread, the indexing that the first search would otherwise wait for."""
        index.update(self._db, self._pile().shelf)

    def _matching(self, pile: Pile, text: str) -> "Rows":
        import numpy as np

        if not checks.prose(text, "search", index.MAX_QUERY).strip():
            return np.arange(len(pile.shelf))
        index.update(self._db, pile.shelf)
        works = dict.fromkeys(
            pile.work(row) for row in index.matches(self._db, text) if pile.shelf.holds(row)
        )
        return np.array([pile.shelf.position(work) for work in works], np.intp)

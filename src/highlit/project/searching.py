"""Find documents by their words, decision, prediction, source and reviewer."""

from highlit.errors import one_of, whole
from highlit.project import checks
from highlit.project.answers import Page, Stage
from highlit.project.insight import Insight
from highlit.project.stored import index
from highlit.project.viewpoint import Decision

MAX_PAGE = 1000
ORDERS = ("match", "import", "recent", "score")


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
        from highlit.project.learning import sieves

        one_of(ORDERS, order, "order")
        start = whole(offset, "offset")
        page = slice(start, start + whole(limit, "page size", 0, MAX_PAGE))
        seen, text = self._seen(reviewer, stage), checks.prose(text, "search", index.MAX_QUERY)
        found = sieves.matching(seen.pile, text, best_first=order == "match")
        if source is not None:
            found = sieves.from_source(found, seen.pile, source)
        found = sieves.decided_so(found, seen, decision, by)
        if order == "recent":
            found = sieves.recent_first(found, seen)
        predictions = None
        if (prediction is not None or order == "score") and len(seen.pile.shelf):
            from highlit.project.learning import models

            with self._loop(seen) as loop:
                lesson, probabilities = loop.lesson, loop.probabilities()
            found = sieves.predicted_so(found, seen.setup, probabilities, prediction, order == "score")
            predictions = models.predictions(lesson, probabilities[found[page]])
        return Page(len(found), seen.documents(map(seen.pile.shelf.row, found[page].tolist())), predictions)

    def index_for_search(self) -> None:
        """Do now, perhaps in a thread, the indexing that the first search would otherwise wait for."""
        index.update(self._db, self._pile().shelf)

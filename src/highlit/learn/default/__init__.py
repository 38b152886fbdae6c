"""The default learner: a linear model on n-grams and sentence vectors, with people's hints as its prior."""

from highlit.learn.default.screener import Screener
from highlit.learn.default.sorter import Sorter
from highlit.learn.protocol import Floats, Lesson, Rows, State
from highlit.records import Evidence
from highlit.text.corpus import Corpus

_FOR_TASK: dict[str, type[Screener | Sorter]] = {"screen": Screener, "classify": Sorter}


class DefaultLearner:
    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    @property
    def encoder(self) -> str | None:
        return self.model.encoder

    def fit(self, corpus: Corpus, lesson: Lesson) -> None:
        self.task: str = lesson.task
        self.model = _FOR_TASK[self.task].fitted(corpus, lesson, self.seed)

    def predict_proba(self, corpus: Corpus, rows: Rows | None = None) -> Floats:
        return self.model.predict_proba(corpus, rows)

    def choose(self, corpus: Corpus, candidates: Rows, count: int) -> Rows:
        return self.model.choose(corpus, candidates, count)

    def explain(self, corpus: Corpus, row: int) -> list[Evidence]:
        return self.model.explain(corpus, row)

    def top_words(self, corpus: Corpus, count: int = 10) -> dict[str, list[tuple[str, float]]]:
        return self.model.top_words(corpus, count)

    def state(self) -> State:
        return {"task": self.task, **self.model.state()}

    def restore(self, state: State) -> None:
        self.task = state["task"]
        self.model = _FOR_TASK[self.task].restored(state)

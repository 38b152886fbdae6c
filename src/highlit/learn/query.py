"""Query strategies: which documents are most worth reading."""

from typing import Any

import numpy as np

from highlit.errors import pick

STRATEGIES: dict[str, Any] = {
    "auto": None,
    "random": lambda p, rng: rng.random(len(p)),
    "entropy": lambda p, rng: -(p * np.log(p + 1e-12)).sum(axis=1),
    "certainty": lambda p, rng: p[:, -1],
}


def check(query: str, method: str) -> None:
    pick(STRATEGIES, query, "query strategy")


def scores(query: str, learner: Any, corpus: Any, rows: Any, rng: np.random.Generator) -> Any:
    return STRATEGIES[query](learner.predict_proba(corpus, rows), rng)

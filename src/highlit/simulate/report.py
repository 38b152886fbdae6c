"""Runs, summed up over seeds."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from os import PathLike
from typing import Any

import numpy as np

from highlit.records import Task
from highlit.simulate.job import Run, Scores

COUNTS = ("documents", "effort")


@dataclass(frozen=True)
class Report:
    task: Task
    records: int
    runs: list[Run]

    def by_setup(self) -> dict[str, list[Run]]:
        titles = dict.fromkeys(run.setup for run in self.runs)
        return {title: [run for run in self.runs if run.setup == title] for title in titles}

    def table(self) -> list[dict[str, Any]]:
        """Means over seeds, each with a `_margin`: half its 95% interval.

        `gain` is the paired difference from the first setup, in macro-F1 or in WSS@95. In classification
        there is a row each time the number of documents has doubled.
        """
        groups = self.by_setup()
        key = "wss95" if self.task == "screen" else "macro_f1"
        stages = {title: list(zip(*map(self._stages, runs), strict=False)) for title, runs in groups.items()}
        first, rows = next(iter(stages.values())), []
        for title, own in stages.items():
            for i in self._shown(own):
                points = own[i]
                if len(groups) > 1:
                    paired = zip(points, first[i], strict=True)
                    points = tuple(point | {"gain": _gain(point, base, key)} for point, base in paired)
                rows.append({"setup": title, "runs": len(points), **summarise(points)})
        return rows

    def data(self) -> dict[str, Any]:
        """Everything, as plain JSON data."""
        return asdict(self) | {"table": self.table()}

    def plot(self, path: str | PathLike[str]) -> None:
        """Draw the learning or recall curves, as PNG, SVG or PDF by the name's ending."""
        from highlit.simulate.plot import save

        save(self, path)

    def _stages(self, run: Run) -> list[Scores]:
        return [run.scores] if self.task == "screen" else run.curve

    @staticmethod
    def _shown(stages: Sequence[Sequence[Scores]]) -> list[int]:
        shown, documents = [0], [points[0]["documents"] or 0 for points in stages]
        for i, count in enumerate(documents[1:], 1):
            if count >= 2 * documents[shown[-1]] or i == len(stages) - 1:
                shown.append(i)
        return shown


def summarise(points: Sequence[Scores]) -> Scores:
    """Each figure's mean and margin. A figure that any run lacks is None, as the others would flatter it."""
    from scipy.stats import t

    summary: Scores = {}
    for name in points[0]:
        values = np.array([point[name] for point in points], float)
        known = not np.isnan(values).any()
        summary[name] = float(values.mean()) if known else None
        if name not in COUNTS:
            error = values.std(ddof=1) / np.sqrt(len(values)) if known and len(values) > 1 else None
            summary[f"{name}_margin"] = (
                None if error is None else float(t.ppf(0.975, len(values) - 1) * error)
            )
    return summary


def _gain(point: Scores, base: Scores, key: str) -> float | None:
    ours, theirs = point[key], base[key]
    return None if ours is None or theirs is None else ours - theirs

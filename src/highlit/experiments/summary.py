"""Runs as a table of means with 95% intervals, and as a figure."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from highlit.experiments.study import Curve, Study
from highlit.learn.protocol import Floats, Rows
from highlit.simulate.job import Scores
from highlit.simulate.report import summarise

MEASURES = {
    "accuracy": "accuracy",
    "auc": "AUC",
    "positive_f1": "F1 of the rare class",
    "recall": "recall",
    "highlight_share": "share",
}


def mean_curve(curves: Sequence[Curve], measure: str) -> tuple[Rows, Floats]:
    points = _points(curves)
    return np.array(list(points)), np.array([point[measure] for point in points.values()], float)


def reached(documents: Rows, values: Floats, level: float) -> float | None:
    """Where a curve first reaches a level, reading straight lines between its points."""
    if not (values >= level).any():
        return None
    first = int(np.argmax(values >= level))
    around = slice(max(first - 1, 0), first + 1)
    return float(np.interp(level, values[around], documents[around]))


def section(study: Study, curves: Mapping[str, list[Curve]], folder: Path) -> str:
    """The study's part of results.md. Its figure, if it has curves, goes into the folder."""
    heading, runs = f"## {', '.join(study.experiments)}. {study.title}", len(next(iter(curves.values())))
    if not runs:
        return f"{heading}\n\nNot run yet."
    points = {name: _points(own) for name, own in curves.items()}
    sizes = sorted({size for own in points.values() for size in own})
    rows = [["documents", *map(str, sizes), "CPU s a run"], ["---", *["--:"] * (len(sizes) + 1)]]
    for name, own in points.items():
        seconds = np.mean([sum(point.get("cpu_seconds") or 0 for point in curve) for curve in curves[name]])
        rows.append([name, *(_cell(own.get(size), study.measure) for size in sizes), f"{seconds:.1f}"])
    parts = [heading, f"Mean {MEASURES[study.measure]} in per cent ± half its 95% interval. Runs: {runs}."]
    parts += [
        "\n".join(f"| {' | '.join(row)} |" for row in rows),
        *(study.notes(curves) if study.notes else []),
    ]
    if len(sizes) > 2:
        name = re.sub(r"[^a-z0-9]+", "-", f"{study.experiments[0]} {study.title}".lower()).strip("-") + ".png"
        _draw(study, points).savefig(folder / name)
        parts.append(f"![{study.title}]({name})")
    return "\n\n".join(parts)


def _points(curves: Sequence[Curve]) -> dict[int, Scores]:
    return {int(same[0]["documents"] or 0): summarise(same) for same in zip(*curves, strict=True)}


def _cell(point: Scores | None, measure: str) -> str:
    if point is None or (mean := point[measure]) is None:
        return ""
    margin = point[f"{measure}_margin"]
    return f"{100 * mean:.1f}" + ("" if margin is None else f" ± {100 * margin:.1f}")


def _draw(study: Study, points: Mapping[str, Mapping[int, Scores]]) -> Figure:
    figure = Figure(figsize=(5.5, 3.4), dpi=90, layout="constrained")
    axes = figure.add_subplot(title=study.title, xlabel="documents", ylabel=f"{MEASURES[study.measure]}, %")
    for name, own in points.items():
        keys = study.measure, f"{study.measure}_margin"
        mean, margin = 100 * np.array([[point[key] for point in own.values()] for key in keys], float)
        axes.plot(list(own), mean, marker=".", label=name)
        axes.fill_between(list(own), (mean - margin).clip(0, 100), (mean + margin).clip(0, 100), alpha=0.12)
    axes.legend(fontsize="small")
    return figure

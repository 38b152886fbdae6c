"""A report's curves as a picture."""

from os import PathLike
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from highlit.errors import InputError
from highlit.learn.protocol import Floats
from highlit.simulate.job import Run
from highlit.simulate.report import Report

ENDINGS = (".png", ".svg", ".pdf")


def check_path(path: str | PathLike[str]) -> None:
    """Refuse a place where no plot can go. Worth calling before a long simulation."""
    if Path(path).suffix.lower() not in ENDINGS:
        raise InputError(f"A plot's name must end in {', '.join(ENDINGS)}, unlike {path}.")
    if not Path(path).parent.is_dir():
        raise InputError(f"There is no folder {Path(path).parent} for the plot.")


def save(report: Report, path: str | PathLike[str]) -> None:
    check_path(path)
    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes = figure.subplots()
    (_recall_curves if report.task == "screen" else _learning_curves)(axes, report)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    for text in axes.legend(frameon=False, loc="lower right").get_texts():
        text.set_parse_math(False)
    try:
        figure.savefig(path, dpi=150)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None


def _learning_curves(axes: Axes, report: Report) -> None:
    for title, runs in report.by_setup().items():
        length = min(len(run.curve) for run in runs)
        points = [[(point["documents"], point["macro_f1"]) for point in run.curve[:length]] for run in runs]
        documents, f1 = np.moveaxis(np.array(points, float), 2, 0)
        _band(axes, documents.mean(axis=0), f1, title)
    axes.set(xlabel="Documents labelled", ylabel="Macro-F1 on held-out documents")


def _recall_curves(axes: Axes, report: Report) -> None:
    end = max(len(run.order) for run in report.runs)
    documents = np.unique(np.linspace(0, end, 500).round())
    axes.plot([0, end], [0, end / report.records], ":", color="grey", label="random order")
    for title, runs in report.by_setup().items():
        _band(axes, documents, np.array([_recall(run, documents) for run in runs]), title)
        stops = [(run.scores["stopped_at"], run.scores["recall_at_stop"]) for run in runs if _stopped(run)]
        if stops:
            axes.plot(*np.array(stops).T, "v", color=axes.lines[-1].get_color())
    if any(map(_stopped, report.runs)):
        axes.plot([], [], "v", color="grey", label="stopping rule met")
    axes.set(xlabel=f"Records read, of {report.records:,}", ylabel="Relevant records found", ylim=(0, 1.03))


def _stopped(run: Run) -> bool:
    return run.scores.get("stopped_at") is not None


def _recall(run: Run, documents: Floats) -> Floats:
    recall = np.array([0, *(point["recall"] for point in run.curve)], float)
    return recall[np.searchsorted(run.found, documents, side="right")]


def _band(axes: Axes, x: Floats, curves: Floats, title: str) -> None:
    """The mean over seeds, in a band from the worst seed to the best."""
    (line,) = axes.plot(x, curves.mean(axis=0), label=title, marker="o" if len(x) < 3 else "")
    axes.fill_between(x, curves.min(axis=0), curves.max(axis=0), color=line.get_color(), alpha=0.15, lw=0)

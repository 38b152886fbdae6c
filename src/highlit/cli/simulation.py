"""Replay a labelled file."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from highlit.cli import options
from highlit.cli.terminal import count, emit, progress_bar, say, table
from highlit.records import Keyword

if TYPE_CHECKING:
    from highlit.simulate import Report

Names = list[str] | None


def simulate(
    source: options.Source,
    method: Annotated[
        Names, Option(metavar="NAME", help="A learner; see: highlit methods. Repeatable.")
    ] = None,
    query: Annotated[Names, Option(metavar="NAME", help="A query strategy. Repeatable.")] = None,
    highlights: Annotated[
        Names, Option(metavar="file|expert|none", help="By default the file's, if it has any. Repeatable.")
    ] = None,
    option: options.MethodOptions = None,
    screen: Annotated[
        bool | None, Option("--screen/--classify", help="By default, screening if the labels say so.")
    ] = None,
    seeds: Annotated[int | None, Option(metavar="N", help="How many runs of each setup.")] = None,
    batch: Annotated[int | None, Option(metavar="N", help="Documents read between two fits.")] = None,
    budget: Annotated[int | None, Option(metavar="N", help="The most documents to read.")] = None,
    start: Annotated[
        int | None, Option(metavar="N", help="Documents of each class given at the start.")
    ] = None,
    test_share: Annotated[float | None, Option(help="The share held out, in classification.")] = None,
    criteria: options.Criteria = None,
    keyword: Annotated[
        Names, Option(metavar="LABEL=WORD", help="A keyword given at the start. Repeatable.")
    ] = None,
    stop: Annotated[
        bool, Option("--stop", help="Follow the stopping rule, and report where it is met.")
    ] = False,
    checks: Annotated[
        bool, Option("--checks", help="Draw some documents at random to estimate accuracy, as the app does.")
    ] = False,
    recall: options.Recall = None,
    confidence: options.Confidence = None,
    encoder: options.Encoder = None,
    column: options.Columns = None,
    format: options.InputFormat = None,
    encoding: options.Encoding = None,
    plot: Annotated[Path | None, Option(metavar="OUT", help="Draw the curves as PNG, SVG or PDF.")] = None,
    out: Annotated[
        str | None,
        Option("--output", "-o", metavar="FOLDER", help="Keep each run here, and resume from here."),
    ] = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Replay a labelled file, to compare methods."""
    from highlit.batch import simulate
    from highlit.simulate import Setup

    if plot:
        from highlit.simulate.plot import check_path

        check_path(plot)
    choices = method or [Setup.method], query or [Setup.query], highlights or [Setup.highlights]
    setups = Setup.grid(*choices, options.method_options(option) or {})
    protocol = options.given(
        task=None if screen is None else "screen" if screen else "classify",
        seeds=seeds,
        batch=batch,
        budget=budget,
        start=start,
        test_share=test_share,
        criteria=options.criteria(criteria),
        keywords=[Keyword(word, label) for label, word in options.pairs(keyword, "--keyword")],
        stop=stop,
        checks=checks,
        recall=recall,
        confidence=confidence,
        encoder=encoder,
    )
    with progress_bar("Simulating") as progress:
        reading = options.reading(column, format, encoding)
        report = simulate(
            source, setups, reading=reading, target=out, scheduler=scheduler, progress=progress, **protocol
        )
    emit(report.data()) if as_json else _print(report)
    if plot:
        report.plot(plot)


def _print(report: "Report") -> None:
    rows = report.table()
    names = [name for name in rows[0] if name != "runs" and not name.endswith("_margin")]
    names = [name for name in names if any(row[name] is not None for row in rows)]
    table(([_figure(row, name) for name in names] for row in rows), names)
    say(f"\n{count(report.records, 'record')}; means of {count(rows[0]['runs'], 'run')}, with 95% intervals.")


def _figure(row: dict[str, Any], name: str) -> Any:
    value, margin = row[name], row.get(f"{name}_margin")
    if margin is None:
        return value
    digits = 0 if abs(value) > 10 else 3
    return f"{value:,.{digits}f} ±{margin:,.{digits}f}"

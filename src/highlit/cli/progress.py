"""How far the work has come, for oneself and for a journal."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

import highlit
from highlit.cli import options
from highlit.cli.terminal import emit, say, table

if TYPE_CHECKING:
    from highlit.project.answers import Agreement, EncoderStatus, Status


def status(
    path: options.ProjectFile,
    recall: options.Recall = None,
    confidence: options.Confidence = None,
    reviewer: options.Reviewer = None,
    as_json: options.Json = False,
) -> None:
    """Show the counts, and when to stop or how good the model is."""
    with highlit.Project.open(path) as project:
        counts = project.status(reviewer=reviewer)
        agreement = project.agreement() if project.settings.votes > 1 else None
        screening = project.task == "screen"
        verdict = (
            project.stopping(recall, confidence, reviewer=reviewer)
            if screening
            else project.accuracy(reviewer=reviewer)
        )
    if as_json:
        emit(asdict(counts) | {"agreement": agreement, "stopping" if screening else "accuracy": verdict})
        return
    table(_facts(counts, agreement))
    if counts.stage == "abstract":
        say(f"\n{verdict.summary}")


def report(
    path: options.ProjectFile,
    out: Annotated[
        Path | None, Option("--output", "-o", metavar="FOLDER", help="By default PROJECT-report, beside it.")
    ] = None,
    reviewer: options.Reviewer = None,
    as_json: options.Json = False,
) -> None:
    """Write a PRISMA diagram, a methods paragraph and the log."""
    from highlit import report

    with highlit.Project.open(path) as project:
        folder = out or path.with_name(f"{path.stem}-report")
        files = list(map(str, report.write(project, folder, reviewer)))
        methods = report.methods(project, reviewer)
        if as_json:
            flow = report.flow(project) if project.task == "screen" else None
            emit({"files": files, "methods": methods, "flow": flow})
            return
    say("\n".join([methods, "", *files]))


def describe_encoder(encoder: "EncoderStatus") -> str:
    if encoder.state == "unprepared":
        return "none yet; for a better model, run: highlit prepare"
    if encoder.state == "off":
        return "none"
    return f"{encoder.name} ({encoder.message or encoder.state})"


def _facts(counts: "Status", agreement: "Agreement | None") -> list[tuple[str, object]]:
    if_any = {
        "duplicates merged": counts.duplicates,
        "doubtful pairs": counts.doubtful,
        "skipped": counts.skipped,
        "maybe": counts.maybe,
        "waiting for votes": counts.waiting,
        "conflicts": counts.conflicts,
        "not retrieved": counts.not_retrieved,
        "highlights": counts.highlights,
        "reviewers": len(counts.reviewers) > 1 and counts.reviewers,
    }
    return [
        ("task", counts.task if counts.stage == "abstract" else "screen full texts"),
        ("documents", counts.documents),
        ("decided", counts.decided),
        *((f"- {name}", number) for name, number in counts.classes.items()),
        ("undecided", counts.undecided),
        *((name, value) for name, value in if_any.items() if value),
        *([(agreement.statistic, agreement.value)] if agreement else []),
        ("encoder", describe_encoder(counts.encoder)),
    ]

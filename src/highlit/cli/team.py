"""A team's review: conflicts, copies of a project, and the full-text stage."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import highlit
from highlit.cli import options
from highlit.cli.reading import acknowledge, quote
from highlit.cli.terminal import count, emit, one_line, say, table


def conflicts(
    path: options.ProjectFile, reviewer: options.Reviewer = None, as_json: options.Json = False
) -> None:
    """List the documents on which the votes disagree."""
    with highlit.Project.open(path) as project:
        documents = project.conflicts(reviewer=reviewer)
    if as_json:
        emit(documents)
        return
    for document in documents:
        say(one_line(f"{document.id}: {document.title or document.text[:100]}"), "bold")
        table(
            (
                vote.reviewer,
                vote.labels or vote.action,
                quote(document, vote.highlights),
                vote.reason,
                vote.note,
            )
            for vote in document.votes
        )
        say()
    say(f"{count(len(documents), 'conflict')}.")


def resolve(
    path: options.ProjectFile,
    id: options.Id,
    labels: options.Labels,
    highlight: options.Highlights = None,
    note: options.Note = "",
    reason: options.Reason = "",
    reviewer: options.Reviewer = None,
    as_json: options.Json = False,
) -> None:
    """Settle a conflict."""
    with highlit.Project.open(path) as project:
        chosen = list(filter(None, labels))
        acknowledge(
            project.resolve(id, chosen, highlight, reviewer=reviewer, note=note, reason=reason), as_json
        )


def merge(
    path: options.ProjectFile,
    copies: Annotated[list[Path], Argument(metavar="COPY", help="Copies that others worked in.")],
    as_json: options.Json = False,
) -> None:
    """Bring the work in copies of a project into it. Merging twice changes nothing."""
    with options.opened(path, atomic=len(copies) > 1) as project:
        merged = [project.merge(copy) for copy in copies]
    if as_json:
        emit(merged)
        return
    table(
        [
            (copy, one.records, one.decisions, one.keywords, one.conflicts)
            for copy, one in zip(copies, merged, strict=True)
        ],
        ["copy", "new records", "new decisions", "new keywords", "conflicts"],
    )


def full_text(
    path: options.ProjectFile,
    start: Annotated[
        bool | None, Option("--start/--reopen-abstracts", help="Move the included records on, or go back.")
    ] = None,
    pdf: Annotated[
        tuple[str, Path] | None, Option(metavar="ID FILE", help="Attach a PDF to a record.")
    ] = None,
    link: Annotated[
        tuple[str, str] | None, Option(metavar="ID URL", help="Attach a link to a record.")
    ] = None,
    not_retrieved: Annotated[str | None, Option(metavar="ID", help="This full text cannot be had.")] = None,
    reviewer: options.Reviewer = None,
) -> None:
    """Run the second round of screening, on the full texts."""
    with options.opened(path, atomic=bool(pdf or link or not_retrieved)) as project:
        if start is not None:
            project.start_full_text() if start else project.reopen_abstracts()
        if pdf:
            project.attach(pdf[0], pdf=_pdf_bytes(pdf[1]), name=pdf[1].name)
        if link:
            project.attach(link[0], url=link[1])
        if not_retrieved is not None:
            project.not_retrieved(not_retrieved, reviewer=reviewer)
        counts = project.status(reviewer=reviewer)
    if counts.stage == "abstract":
        say("Titles and abstracts are being screened. To move on, run: highlit full-text PROJECT --start")
        return
    say(
        f"{count(counts.documents, 'full text')} sought: "
        f"{counts.undecided:,} undecided, {counts.not_retrieved:,} not retrieved."
    )


def _pdf_bytes(path: Path) -> bytes:
    """No more than it takes to see that the file is past the limit."""
    from highlit.project import MAX_PDF_BYTES

    with path.open("rb") as file:
        return file.read(MAX_PDF_BYTES + 1)

"""Records in and out of a project, and their duplicates."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import highlit
from highlit.cli import options
from highlit.cli.terminal import count, emit, progress_bar, say, table, warn
from highlit.errors import InputError

if TYPE_CHECKING:
    from highlit.project.answers import Document, Import

TwoIds = tuple[str, str] | None


def import_(
    path: options.ProjectFile,
    files: Annotated[list[Path], Argument(metavar="FILE", help="Files, archives or folders of text files.")],
    column: options.Columns = None,
    format: options.InputFormat = None,
    encoding: options.Encoding = None,
    deduplicate: Annotated[bool, Option(help="Merge records that are certainly the same work.")] = True,
    as_json: options.Json = False,
) -> None:
    """Add the records of files to a project. If one file fails, none is added."""
    with highlit.Project.open(path) as project:
        sources = [highlit.read(file, **options.reading(column, format, encoding)) for file in files]
        done = []
        with project.transaction():
            for source in sources:
                with progress_bar(f"Importing {source.name}") as progress:
                    done.append(project.add(source, deduplicate=deduplicate, progress=progress, encode=False))
        emit(done) if as_json else _describe(done)
        if project.settings.prepared and project.encoder_status().state == "unprepared":
            _encode_new_records(project)


def imports(
    path: options.ProjectFile,
    undo: Annotated[int | None, Option(metavar="NUMBER", help="Take this import out of the project.")] = None,
    force: Annotated[
        bool, Option("--force", help="Undo it even if its records have been decided on.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """List a project's imports, or undo one."""
    with highlit.Project.open(path) as project:
        removed = None if undo is None else project.undo_import(undo, force=force)
        listed = project.imports()
    if as_json:
        emit(listed)
        return
    if removed:
        say(f"Took out {count(removed.records, 'record')} of {removed.name}.")
        return
    table(
        [
            (one.id, f"{one.time[:10]} {one.time[11:16]}", one.name, one.format, one.records, one.duplicates)
            for one in listed
        ],
        ["number", "time (UTC)", "source", "format", "records", "duplicates"],
    )


def dedup(
    path: options.ProjectFile,
    merge: Annotated[TwoIds, Option(metavar="ID ID", help="These two are the same work.")] = None,
    apart: Annotated[TwoIds, Option(metavar="ID ID", help="These two are different works.")] = None,
    unmerge: Annotated[str | None, Option(metavar="ID", help="Take this record out of its merge.")] = None,
    limit: Annotated[int, Option(min=0, metavar="N", help="The most pairs to list.")] = 20,
    as_json: options.Json = False,
) -> None:
    """List the doubtful duplicates, and settle them."""
    with options.opened(path, atomic=bool(merge or apart or unmerge)) as project:
        if merge:
            project.merge_records(*merge)
        if apart:
            project.keep_apart(*apart)
        if unmerge is not None:
            project.unmerge(unmerge)
        status, pairs = project.status(), project.doubtful_pairs(limit=limit)
    if as_json:
        emit({"duplicates": status.duplicates, "doubtful": status.doubtful, "pairs": pairs})
        return
    say(f"{count(status.duplicates, 'duplicate')} merged, {count(status.doubtful, 'doubtful pair')} left.")
    for pair in pairs:
        say(f"\n{pair.why}", "bold")
        table(map(_cite, (pair.first, pair.second)))


def export(
    path: options.ProjectFile,
    out: Annotated[Path, Argument(metavar="OUT", help="The file to write. Its ending names the format.")],
    format: options.Format = None,
    decision: Annotated[
        list[str] | None, Option(metavar="LABEL", help="Only this class, or 'undecided'. Repeatable.")
    ] = None,
    predictions: Annotated[bool, Option(help="Add the model's predictions.")] = True,
    stage: Annotated[
        str | None, Option(metavar="NAME", help="abstract or full_text; by default the current one.")
    ] = None,
) -> None:
    """Write the records with their decisions and highlights."""
    with highlit.Project.open(path) as project, progress_bar("Exporting") as progress:
        rows = project.export(
            out, format=format, decision=decision, predictions=predictions, stage=stage, progress=progress
        )
    say(f"Wrote {count(rows, 'record')} to {out}.")


def backup(
    path: options.ProjectFile, out: Annotated[Path, Argument(metavar="COPY", help="A new file.")]
) -> None:
    """Make a consistent copy of a project, even while it is in use."""
    with highlit.Project.open(path) as project:
        project.backup(out)
    say(f"Copied {path} to {out}.")


def _describe(summaries: list["Import"]) -> None:
    for summary in summaries:
        if summary.repeated:
            say(f"{summary.name} is in the project already. Nothing was added.")
        else:
            say(f"Import {summary.id}: {count(summary.records, 'record')} from {summary.name}", "bold")
            table((name, value) for name, value in _findings(summary).items() if value)


def _findings(summary: "Import") -> dict[str, object]:
    return {
        "format": summary.format,
        "columns": summary.columns,
        "without text": summary.missing_text,
        "labels": summary.labels,
        "highlights": summary.highlights,
        "duplicates merged": summary.duplicates,
        "doubtful pairs": summary.doubtful and f"{summary.doubtful:,} (settle them with: highlit dedup)",
        "ids renamed": summary.renamed_ids,
        "passed over": summary.skipped,
    }


def _encode_new_records(project: "highlit.Project") -> None:
    """The import is stored by now, so a missing encoder does not fail it."""
    try:
        with progress_bar("Encoding") as progress:
            project.prepare(progress)
    except InputError as error:
        warn(f"The records are in, but not encoded. {error}")


def _cite(document: "Document") -> list[str]:
    cited = document.citation
    place = " ".join(filter(None, [*cited.authors[:1], cited.year, cited.journal, cited.pages, cited.doi]))
    return [document.id, document.title, place]

"""Put the model to work: encode a project, predict for other files, save the model."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import highlit
from highlit.cli import options
from highlit.cli.progress import describe_encoder
from highlit.cli.terminal import count, emit, progress_bar, say, table
from highlit.disk import is_database
from highlit.errors import InputError


def prepare(
    path: options.ProjectFile,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Run the sentence encoder, for a better model. It is downloaded once, and resumes if interrupted."""
    from highlit.batch import workers

    with (
        highlit.Project.open(path) as project,
        workers(scheduler) as mapper,
        progress_bar("Encoding") as progress,
    ):
        project.prepare(progress, mapper=mapper)
        state = project.encoder_status()
    emit(state) if as_json else say(f"Encoder: {describe_encoder(state)}")


def predict(
    path: Annotated[Path, Argument(metavar="PROJECT", help="A project, or a saved model.")],
    source: options.Source,
    out: Annotated[
        str,
        Option(
            "--output", "-o", metavar="OUT", help="A file; or FOLDER/ or a URL, for partitions that resume."
        ),
    ],
    explain: Annotated[bool, Option("--explain", help="Add the spans that drove each prediction.")] = False,
    column: options.Columns = None,
    format: options.Format = None,
    input_format: options.InputFormat = None,
    encoding: options.Encoding = None,
    scheduler: options.Scheduler = None,
    reviewer: options.Reviewer = None,
) -> None:
    """Write each row of a file with the model's prediction."""
    from highlit import batch

    if Path(out).resolve() == path.resolve():
        raise InputError(f"{out} holds the model. Write the predictions somewhere else.")
    model = _model(path, reviewer)
    with progress_bar("Predicting") as progress:
        written = batch.predict(
            model,
            source,
            out,
            explain=explain,
            reading=options.reading(column, input_format, encoding),
            format=format,
            scheduler=scheduler,
            progress=progress,
        )
    say(f"Wrote {count(written, 'new prediction')} to {out}.")


def save_model(
    path: options.ProjectFile,
    out: Annotated[Path, Argument(metavar="MODEL", help="The file to write.")],
    reviewer: options.Reviewer = None,
) -> None:
    """Save a project's model. `highlit predict` and highlit.Classifier.load read the file."""
    _model(path, reviewer).save(out)
    say(f"Saved the model as {out}.")


def methods(as_json: options.Json = False) -> None:
    """List the names that --method and --query take."""
    from highlit.learn.methods import METHODS
    from highlit.learn.query import STRATEGIES

    summaries = {name: method.summary for name, method in METHODS.items()}
    if as_json:
        emit({"methods": summaries, "queries": list(STRATEGIES)})
        return
    table(summaries.items(), ["--method", ""])
    say(f"\n--query: {', '.join(STRATEGIES)}")


def _model(path: Path, reviewer: str | None) -> "highlit.Classifier":
    if not is_database(path):
        return highlit.Classifier.load(path)
    with highlit.Project.open(path) as project:
        return project.classifier(reviewer=reviewer)

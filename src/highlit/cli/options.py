"""Arguments and options that several commands share."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import highlit
from highlit.errors import InputError

ProjectFile = Annotated[Path, Argument(metavar="PROJECT", help="The project's file.")]
Id = Annotated[str, Argument(metavar="ID", help="The document's id.")]
Labels = Annotated[
    list[str],
    Argument(
        metavar="LABEL", help="The class. Where a document may have several, give each, or '' for none."
    ),
]
Source = Annotated[str, Argument(metavar="FILE", help="A file; or a folder, pattern or URL of partitions.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Reviewer = Annotated[
    str | None, Option(metavar="NAME", envvar="HIGHLIT_REVIEWER", help="Who you are, in a team's project.")
]
Highlights = Annotated[
    list[str] | None,
    Option("--highlight", metavar="TEXT", help="Words of the document that decided it. Repeatable."),
]
Note = Annotated[str, Option(metavar="TEXT", help="A note to keep with the decision.")]
Reason = Annotated[str, Option(metavar="TEXT", help="Why the record is excluded.")]
Columns = Annotated[
    list[str] | None,
    Option(
        "--column",
        metavar="ROLE=NAME",
        help="The column with the id, title, text, label, ... (no NAME: none). Repeatable.",
    ),
]
Format = Annotated[str | None, Option(metavar="NAME", help="The format to write, if the name does not tell.")]
InputFormat = Annotated[str | None, Option(metavar="NAME", help="The input's format, if it is mistaken.")]
Encoding = Annotated[str | None, Option(metavar="NAME", help="The input's text encoding, if it is mistaken.")]
Criteria = Annotated[Path | None, Option(metavar="FILE", help="A text file with the inclusion criteria.")]
Method = Annotated[str | None, Option(metavar="NAME", help="The learner; see: highlit methods")]
Query = Annotated[
    str | None, Option(metavar="NAME", help="How the next document is chosen; see: highlit methods")
]
MethodOptions = Annotated[
    list[str] | None, Option("--option", metavar="NAME=VALUE", help="An option of the method. Repeatable.")
]
Encoder = Annotated[
    str | None, Option(metavar="NAME", help="auto, none, a Hugging Face model's name, or a model's folder.")
]
Seed = Annotated[int | None, Option(help="The seed of every random choice.")]
Votes = Annotated[int | None, Option(help="How many blind votes each record gets.")]
Recall = Annotated[float | None, Option(help="The share of relevant records to find before stopping.")]
Confidence = Annotated[float | None, Option(help="How sure to be of that share.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")]


@contextmanager
def opened(path: Path, *, atomic: bool) -> Iterator["highlit.Project"]:
    """The project. With `atomic`, one bad change in the block undoes the others."""
    with highlit.Project.open(path) as project, project.transaction() if atomic else nullcontext():
        yield project


def pairs(values: Iterable[str] | None, option: str) -> list[tuple[str, str]]:
    """Each NAME=VALUE of a repeatable option, split at its first `=`."""
    split = [value.partition("=") for value in values or ()]
    for name, equals, _ in split:
        if not equals:
            raise InputError(f"{option} takes two things joined by '=', not {name!r}.")
    return [(name, value) for name, _, value in split]


def reading(columns: Iterable[str] | None, format: str | None, encoding: str | None) -> dict[str, Any]:
    """The arguments of `highlit.read` that the user set."""
    return given(columns=dict(pairs(columns, "--column")) or None, format=format, encoding=encoding)


def method_options(values: Iterable[str] | None) -> dict[str, Any] | None:
    return {name: _json_or_text(value) for name, value in pairs(values, "--option")} or None


def criteria(path: Path | None) -> str | None:
    if path is None:
        return None
    from highlit.formats import read_text

    return read_text(path)


def given(**values: Any) -> dict[str, Any]:
    """The options that the user set, so that the defaults live in the library alone."""
    return {name: value for name, value in values.items() if value is not None}


def _json_or_text(value: str) -> Any:
    try:
        return json.loads(value)
    except ValueError:
        return value

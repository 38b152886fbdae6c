"""Ways to begin: the demo, the app, and a new project."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import highlit
from highlit.cli import options
from highlit.cli.terminal import say
from highlit.errors import InputError

Port = Annotated[int | None, Option(min=0, max=65535, metavar="N", help="By default 8765, or any free port.")]
Browser = Annotated[bool, Option("--browser/--no-browser", help="Open the app in the browser.")]


def demo(
    classify: Annotated[bool, Option("--classify", help="Sort help-desk messages, not abstracts.")] = False,
    files: Annotated[
        Path | None, Option(metavar="FOLDER", help="Write the demo's data here instead of opening the app.")
    ] = None,
    port: Port = None,
    browser: Browser = True,
) -> None:
    """Try highlit on invented data, in the browser."""
    from tempfile import TemporaryDirectory

    from highlit import demo, web

    if files:
        say("\n".join(map(str, demo.write(files))))
        return
    say("A language model invented the demo's documents. Nothing that you do in it is kept.")
    with TemporaryDirectory(prefix="highlit-demo-", ignore_cleanup_errors=True) as folder:
        screening, sorting = Path(folder, "Exercise and sleep.highlit"), Path(folder, "Help desk.highlit")
        demo.create(screening, "screen").close()
        demo.create(sorting, "classify").close()
        web.serve(sorting if classify else screening, port=port, open_browser=browser)


def serve(
    target: Annotated[
        Path | None,
        Argument(
            metavar="PROJECT|FILE|FOLDER",
            help="A project, a file to start one from, or a folder of projects.",
        ),
    ] = None,
    port: Port = None,
    browser: Browser = True,
    host: Annotated[str, Option(metavar="ADDRESS", help="Beyond loopback, everyone signs in.")] = "127.0.0.1",
    public_url: Annotated[
        str | None, Option(metavar="URL", help="The address behind a TLS proxy. Everyone signs in.")
    ] = None,
) -> None:
    """Open the app in the browser."""
    from highlit import web

    web.serve(target, host=host, port=port, open_browser=browser, public_url=public_url)


def init(
    path: options.ProjectFile,
    screen: Annotated[bool, Option("--screen", help="Screen records as relevant or irrelevant.")] = False,
    criteria: options.Criteria = None,
    labels: Annotated[
        str | None, Option(metavar="A,B,C", help="The classes. By default, the labels that you import.")
    ] = None,
    multilabel: Annotated[bool, Option("--multilabel", help="A document may have several classes.")] = False,
    votes: options.Votes = None,
    method: options.Method = None,
    query: options.Query = None,
    encoder: options.Encoder = None,
    seed: options.Seed = None,
) -> None:
    """Create a project, to screen or to classify."""
    if screen and labels is not None:
        raise InputError(
            "Give --screen or --labels, not both: screening's labels are relevant and irrelevant."
        )
    if criteria and not screen:
        raise InputError("--criteria is for screening. Add --screen.")
    settings = options.given(
        labels=None if labels is None else [name.strip() for name in labels.split(",")],
        multilabel=multilabel or None,
        criteria=options.criteria(criteria),
        votes=votes,
        method=method,
        query=query,
        encoder=encoder,
        seed=seed,
    )
    with highlit.Project.create(path, task="screen" if screen else "classify", **settings) as project:
        classes = ", ".join(project.classes) or "the classes that you import"
    say(f"Created {path}, to {'screen records' if screen else f'sort documents into {classes}'}.")

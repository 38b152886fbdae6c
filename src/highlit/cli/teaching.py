"""What the learner is told besides decisions: keywords, classes and settings."""

from dataclasses import asdict
from typing import Annotated

from typer import Argument, Option

import highlit
from highlit.cli import options
from highlit.cli.terminal import emit, say, table
from highlit.errors import InputError

Words = list[str] | None


def keywords(
    path: options.ProjectFile,
    label: Annotated[
        str | None, Argument(metavar="LABEL", help="The class that the words speak for.")
    ] = None,
    words: Annotated[Words, Argument(metavar="WORD", help="Words, or phrases in quotes.")] = None,
    remove: Annotated[Words, Option(metavar="WORD", help="Forget a keyword. Repeatable.")] = None,
    strike: Annotated[Words, Option(metavar="WORD", help="Make the model ignore a word. Repeatable.")] = None,
    suggest: Annotated[
        bool, Option("--suggest", help="Show suggested keywords, and the words that the model relies on.")
    ] = False,
    reviewer: options.Reviewer = None,
    as_json: options.Json = False,
) -> None:
    """List, add or remove keywords, or have some suggested."""
    if label is not None and not words:
        raise InputError(f"Give the keywords after their label: highlit keywords PROJECT {label} WORD...")
    with options.opened(path, atomic=sum(map(bool, (words, remove, strike))) > 1) as project:
        if label is not None and words:
            project.add_keywords(label, words, reviewer=reviewer)
        if remove:
            project.remove_keywords(remove, reviewer=reviewer)
        if strike:
            project.strike_out(strike, reviewer=reviewer)
        if suggest:
            _suggest(project, reviewer, as_json)
            return
        listed = project.keywords(reviewer=reviewer)
    if as_json:
        emit(listed)
        return
    if not listed:
        say("There are no keywords. Add some with: highlit keywords PROJECT LABEL WORD...")
        return
    names = dict.fromkeys(one.label for one in listed)
    table((name or "(struck out)", [one.text for one in listed if one.label == name]) for name in names)


def classes(
    path: options.ProjectFile,
    add: Annotated[Words, Option(metavar="NAME", help="Add a class. Repeatable.")] = None,
    rename: Annotated[tuple[str, str] | None, Option(metavar="OLD NEW", help="Rename a class.")] = None,
    describe: Annotated[
        Words, Option(metavar="NAME=TEXT", help="Say what a class means; the model reads it. Repeatable.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """List, add, rename or describe the classes."""
    descriptions = options.pairs(describe, "--describe")
    with options.opened(path, atomic=bool(add or rename or describe)) as project:
        for name in add or ():
            project.add_class(name)
        if rename:
            project.rename_class(*rename)
        for name, description in descriptions:
            project.describe_class(name, description)
        listed = {name: project.descriptions.get(name, "") for name in project.classes}
    emit(listed) if as_json else table(listed.items())


def settings(
    path: options.ProjectFile,
    method: options.Method = None,
    option: options.MethodOptions = None,
    query: options.Query = None,
    encoder: options.Encoder = None,
    seed: options.Seed = None,
    criteria: options.Criteria = None,
    recall: options.Recall = None,
    confidence: options.Confidence = None,
    votes: options.Votes = None,
    reason: Annotated[
        Words, Option(metavar="TEXT", help="An exclusion reason to offer. Give them all.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Show or change a project's settings."""
    changes = options.given(
        method=method,
        options=options.method_options(option),
        query=query,
        encoder=encoder,
        seed=seed,
        criteria=options.criteria(criteria),
        recall=recall,
        confidence=confidence,
        votes=votes,
        reasons=reason,
    )
    with highlit.Project.open(path) as project:
        current = project.configure(**changes) if changes else project.settings
    emit(current) if as_json else table(asdict(current).items())


def _suggest(project: "highlit.Project", reviewer: str | None, as_json: bool) -> None:
    suggested, relied_on = project.suggest_keywords(reviewer=reviewer), project.top_words(reviewer=reviewer)
    if as_json:
        emit({"suggested": suggested, "relied_on": relied_on})
        return
    rows = [
        (name, suggested.get(name), [word for word, _ in relied_on.get(name, ())]) for name in project.classes
    ]
    table(rows, ["class", "suggested keywords", "the model relies on"])

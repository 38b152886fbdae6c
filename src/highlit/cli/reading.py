"""Read documents and decide on them."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import highlit
from highlit.cli import options
from highlit.cli.terminal import count, emit, one_line, say, table
from highlit.records import Evidence, Field, Highlight, Record
from highlit.text.spans import HighlightLike, locate

if TYPE_CHECKING:
    from highlit.project import Project
    from highlit.project.answers import Document, Entry, Status

Explain = Annotated[bool, Option("--explain", help="Add the model's prediction and its evidence.")]


def next_(
    path: options.ProjectFile,
    number: Annotated[int, Option("--count", "-n", min=1, metavar="N", help="How many documents.")] = 1,
    catch_up: Annotated[bool, Option("--catch-up", help="Only records that wait for your vote.")] = False,
    explain: Explain = False,
    reviewer: options.Reviewer = None,
    as_json: options.Json = False,
) -> None:
    """Show the documents most worth reading now."""
    with highlit.Project.open(path) as project:
        documents = project.next(number, reviewer=reviewer, catch_up=catch_up)
        if not documents and not as_json:
            say(_why_nothing(project.status(reviewer=reviewer)))
        _present(project, documents, explain, reviewer, as_json)
        if 0 < len(documents) < number and not as_json:
            say("That is all there is to read for now.")


def show(
    path: options.ProjectFile,
    ids: Annotated[list[str], Argument(metavar="ID", help="The documents' ids.")],
    explain: Explain = False,
    reviewer: options.Reviewer = None,
    as_json: options.Json = False,
) -> None:
    """Show documents with their decisions and highlights."""
    with highlit.Project.open(path) as project:
        _present(project, [project.document(id, reviewer=reviewer) for id in ids], explain, reviewer, as_json)


def label(
    path: options.ProjectFile,
    id: options.Id,
    labels: options.Labels,
    highlight: options.Highlights = None,
    highlight_for: Annotated[
        list[str] | None, Option(metavar="LABEL=TEXT", help="Words that speak for another class. Repeatable.")
    ] = None,
    note: options.Note = "",
    reason: options.Reason = "",
    reviewer: options.Reviewer = None,
    as_json: options.Json = False,
) -> None:
    """Decide on a document, or change a decision."""
    with highlit.Project.open(path) as project:
        marks: list[HighlightLike] = [*(highlight or ())]
        for other, words in options.pairs(highlight_for, "--highlight-for"):
            document = project.document(id, reviewer=reviewer)
            found = locate(Record(title=document.title, text=document.text), words)
            marks += [replace(span, label=other) for span in found]
        entry = project.label(
            id, list(filter(None, labels)), marks or None, reviewer=reviewer, note=note, reason=reason
        )
    acknowledge(entry, as_json)


def maybe(
    path: options.ProjectFile,
    id: options.Id,
    note: options.Note = "",
    reviewer: options.Reviewer = None,
    as_json: options.Json = False,
) -> None:
    """Put a document aside, to be settled before the stage ends."""
    with highlit.Project.open(path) as project:
        acknowledge(project.maybe(id, reviewer=reviewer, note=note), as_json)


def skip(
    path: options.ProjectFile,
    id: options.Id,
    reviewer: options.Reviewer = None,
    as_json: options.Json = False,
) -> None:
    """Pass over a document. It counts as unread."""
    with highlit.Project.open(path) as project:
        acknowledge(project.skip(id, reviewer=reviewer), as_json)


def undo(path: options.ProjectFile, reviewer: options.Reviewer = None, as_json: options.Json = False) -> None:
    """Take back your last decision."""
    with highlit.Project.open(path) as project:
        acknowledge(project.undo(reviewer=reviewer), as_json, "Took back ")


def search(
    path: options.ProjectFile,
    words: Annotated[list[str] | None, Argument(metavar="WORD", help="Words to find.")] = None,
    decision: Annotated[
        str | None, Option(metavar="LABEL", help="Only this class, or: undecided, maybe, skipped.")
    ] = None,
    prediction: Annotated[
        str | None, Option(metavar="LABEL", help="Only where the model predicts this.")
    ] = None,
    limit: Annotated[int, Option(min=0, metavar="N", help="The most documents to list.")] = 20,
    reviewer: options.Reviewer = None,
    as_json: options.Json = False,
) -> None:
    """Find documents by their words, decision or prediction."""
    with highlit.Project.open(path) as project:
        text = " ".join(words or ())
        page = project.search(text, decision=decision, prediction=prediction, reviewer=reviewer, limit=limit)
    if as_json:
        emit(page)
        return
    table((one.id, one.labels or one.state, one.title or one.text[:100]) for one in page.documents)
    say(f"{len(page.documents):,} of {count(page.total, 'document')}.")


def acknowledge(entry: "Entry", as_json: bool, prefix: str = "") -> None:
    if as_json:
        emit(entry)
        return
    outcome = (
        entry.action.replace("_", " ") if entry.labels is None else ", ".join(entry.labels) or "no class"
    )
    marked = f", with {count(len(entry.highlights), 'highlight')}" if entry.highlights else ""
    say(one_line(f"{prefix}{entry.id}: {outcome}{marked}."))


def quote(document: "Document", highlights: Iterable[Highlight]) -> list[str]:
    return list(dict.fromkeys(f'"{getattr(document, one.field)[one.start : one.end]}"' for one in highlights))


def _why_nothing(counts: "Status") -> str:
    if not counts.records:
        return "The project is empty. Add records with: highlit import PROJECT FILE"
    hints = {
        "highlit search PROJECT --decision maybe": counts.maybe,
        "highlit search PROJECT --decision skipped": counts.skipped,
        "highlit conflicts PROJECT": counts.conflicts,
    }
    still_open = [f"{number:,} still open: {hint}" for hint, number in hints.items() if number]
    return "\n".join(["Nothing is left to offer you.", *still_open])


def _present(
    project: "Project", documents: list["Document"], explain: bool, reviewer: str | None, as_json: bool
) -> None:
    opinions = [_opinion(project, document.id, reviewer) if explain else {} for document in documents]
    if as_json:
        emit([asdict(document) | opinion for document, opinion in zip(documents, opinions, strict=True)])
        return
    for document, opinion in zip(documents, opinions, strict=True):
        _print(document, **opinion)


def _opinion(project: "Project", id: str, reviewer: str | None) -> dict[str, Any]:
    (prediction,) = project.predict([id], reviewer=reviewer)
    evidence = project.explain(id, reviewer=reviewer)
    return {"prediction": prediction.labels, "probabilities": prediction.probabilities, "evidence": evidence}


def _print(
    document: "Document",
    prediction: Sequence[str] = (),
    probabilities: dict[str, float] | None = None,
    evidence: Sequence[Evidence] = (),
) -> None:
    def marks(field: Field) -> list[tuple[str, int, int]]:
        styled = [("underline", one) for one in evidence], [("reverse", one) for one in document.highlights]
        return [(style, one.start, one.end) for spans in styled for style, one in spans if one.field == field]

    say(one_line(f"id: {document.id}"), "cyan")
    if document.title:
        say(document.title, "bold", marks("title"))
    say(document.text or "(no text)", marks=marks("text"))
    facts = {
        "decision": document.labels or (document.state != "undecided" and document.state),
        "highlights": quote(document, document.highlights),
        "reason": document.reason,
        "note": document.note,
        "prediction": {name: (probabilities or {})[name] for name in prediction},
        "evidence": list(dict.fromkeys(f'"{one.text.lower()}" ({one.label})' for one in evidence))[:5],
    }
    table((f"{name}:", value) for name, value in facts.items() if value)
    say()

"""The methods paragraph: how the work was done, in words that can go into a paper."""

from typing import TYPE_CHECKING

from highlit import __version__
from highlit.report.counts import Flow, flow

if TYPE_CHECKING:
    from highlit.project import Project
    from highlit.project.answers import Stage


def methods(project: "Project", reviewer: str | None = None) -> str:
    """It describes the project's settings and counts as they are now."""
    tell = _screening if project.task == "screen" else _classification
    return " ".join(filter(None, tell(project, reviewer)))


def _screening(project: "Project", reviewer: str | None) -> list[str]:
    counts = flow(project)
    return [
        f"We screened titles and abstracts with highlit {__version__}.",
        _identification(counts, project.status().doubtful),
        _imported(project),
        _team(project, "record"),
        _agreement(project, "abstract", "record"),
        _model(project, "ranked the unread records"),
        project.stopping(reviewer=reviewer).statement,
        _unsettled(counts),
        *(_full_text(project, counts) if counts.assessed or counts.not_retrieved else ()),
    ]


def _classification(project: "Project", reviewer: str | None) -> list[str]:
    status = project.status()
    share = f"{status.decided:,} of {_count(status.documents, 'document')}"
    classes = ", ".join(f"{name} ({count:,})" for name, count in status.classes.items())
    return [
        f"We labelled {share} with highlit {__version__}.",
        f"The classes were: {classes}." if classes else "",
        _imported(project),
        _team(project, "document"),
        _agreement(project, "abstract", "document"),
        _model(project, "chose the documents to label"),
        project.accuracy(reviewer=reviewer).summary,
    ]


def _identification(counts: Flow, doubtful: int) -> str:
    found = f"We imported {_count(counts.identified, 'record')} from {_count(len(counts.sources), 'source')}"
    unchecked = f"; {_count(doubtful, 'pair')} of possible duplicates had not been checked"
    return f"{found} and removed {_count(counts.duplicates, 'duplicate')}{unchecked if doubtful else ''}."


def _unsettled(counts: Flow) -> str:
    """The stopping rule counts settled decisions only, and the diagram every record that was read."""
    waiting = f"{_count(counts.unsettled, 'record')} still awaiting a decision"
    return f"The flow diagram's {counts.screened:,} screened include {waiting}." if counts.unsettled else ""


def _imported(project: "Project") -> str:
    labels = sum(sum(source.labels.values()) for source in project.imports())
    return f"The imported files brought {_count(labels, 'earlier decision')}." if labels else ""


def _team(project: "Project", unit: str) -> str:
    people, votes = len(project.voters(stage="abstract")), project.votes["abstract"]
    if votes > 1:
        return (
            f"Each {unit} needed {votes} independent votes, cast blind to each other, and disagreements "
            f"had to be resolved by a logged decision; {_count(people, 'reviewer')} voted."
        )
    if people > 1:
        return f"The work was shared by {people} reviewers, with one decision for each {unit}."
    return "One reviewer did the reading." if people else ""


def _agreement(project: "Project", stage: "Stage", unit: str) -> str:
    agreement = project.agreement(stage=stage)
    if agreement is None:
        return ""
    value = "undefined, as all votes were alike" if agreement.value is None else f"{agreement.value:.2f}"
    return (
        f"The blind votes agreed on {agreement.share_agreed:.1%} of {_count(agreement.documents, unit)} "
        f"({agreement.statistic} {value})."
    )


def _model(project: "Project", job: str) -> str:
    settings, encoder = project.settings, project.prepared_with()
    details = [
        f'method "{settings.method}"',
        *(f"{name} {value}" for name, value in settings.options.items()),
        f'query strategy "{settings.query}"',
        f"sentence encoder {encoder}" if encoder else "no sentence encoder",
        f"random seed {settings.seed}",
    ]
    highlights = project.status(stage="abstract").highlights
    passages = _count(highlights, "highlighted passage") if highlights else ""
    *others, last = filter(
        None, ("the decisions", passages, settings.criteria and "the eligibility criteria")
    )
    taught = f"{', '.join(others)} and {last}" if others else last
    return f"An active-learning model ({', '.join(details)}) learnt from {taught}, and {job}."


def _full_text(project: "Project", counts: Flow) -> list[str]:
    votes, people = project.votes["full_text"], project.voters(stage="full_text")
    as_before = (votes, people) == (project.votes["abstract"], project.voters(stage="abstract"))
    team = f"Each report needed {_count(votes, 'vote')}; {_count(len(people), 'reviewer')} voted."
    waiting = f", {counts.awaiting:,} still to be assessed" if counts.awaiting else ""
    return [
        f"We sought the full text of {_count(counts.sought, 'report')}: "
        f"{counts.not_retrieved:,} not retrieved{waiting}, "
        f"{counts.assessed - counts.included:,} excluded and {counts.included:,} included.",
        "" if as_before else team,
        _agreement(project, "full_text", "report"),
    ]


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"

"""The counts of a PRISMA 2020 flow diagram."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from highlit.errors import InputError
from highlit.records import IRRELEVANT, RELEVANT

if TYPE_CHECKING:
    from highlit.project import Project

NO_REASON = "No reason given"


@dataclass(frozen=True, slots=True)
class Flow:
    """Where every imported record went. Each paragraph of fields adds up to the count before it.

    `stopped` says whether the stopping rule is met, which is what makes it safe to leave `unread` unread.
    """

    sources: Mapping[str, int]
    identified: int

    duplicates: int
    unread: int
    screened: int

    excluded: int
    unsettled: int
    sought: int

    not_retrieved: int
    awaiting: int
    assessed: int

    reasons: Mapping[str, int]
    included: int

    stopped: bool


def flow(project: "Project") -> Flow:
    """The counts as they stand. They rest on settled decisions, so they show nobody's open vote."""
    if project.task != "screen":
        raise InputError("A PRISMA flow diagram needs a screening project, and this one classifies.")
    sources: Counter[str] = Counter()
    for source in project.imports():
        sources[source.name] += source.records
    abstracts, reports = project.status(stage="abstract"), project.status(stage="full_text")
    unsettled = abstracts.maybe + abstracts.waiting + abstracts.conflicts
    screened = abstracts.decided + unsettled
    sought = abstracts.classes.get(RELEVANT, 0)
    reasons: Counter[str] = Counter()
    for reason, count in project.exclusion_reasons(stage="full_text").items():
        reasons[reason or NO_REASON] += count
    included = reports.classes.get(RELEVANT, 0)
    # Totals are worked out from their parts, so that they add up even while others are deciding.
    assessed = included + reasons.total()
    return Flow(
        sources=dict(sources),
        identified=sources.total(),
        duplicates=sources.total() - abstracts.documents,
        unread=abstracts.documents - screened,
        screened=screened,
        excluded=abstracts.classes.get(IRRELEVANT, 0),
        unsettled=unsettled,
        sought=sought,
        not_retrieved=reports.not_retrieved,
        awaiting=sought - reports.not_retrieved - assessed,
        assessed=assessed,
        reasons=dict(reasons.most_common()),
        included=included,
        stopped=project.stopping().safe,
    )

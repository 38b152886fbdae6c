"""What a project answers with. All of it is frozen, and `dataclasses.asdict` makes it JSON data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args

from highlit.errors import InputError
from highlit.records import Citation, Highlight

Stage = Literal["abstract", "full_text"]
State = Literal["undecided", "decided", "skipped", "maybe", "waiting", "conflict", "not_retrieved"]
Action = Literal["label", "maybe", "skip", "unlabel", "not_retrieved", "resolve", "undo", "highlight"]
Drawn = Literal["ranked", "random", "chosen", "imported"]
Labels = tuple[str, ...]
STAGES: tuple[Stage, ...] = get_args(Stage)


class Stale(InputError):
    """A decision was refused because the document is no longer in the state that the caller saw."""


@dataclass(frozen=True, slots=True)
class Entry:
    """One line of the log. Its highlights are offsets into the record `id`."""

    seq: int
    time: str
    reviewer: str
    id: str
    title: str
    stage: Stage
    action: Action
    labels: Labels | None
    highlights: tuple[Highlight, ...]
    note: str
    reason: str
    drawn: Drawn
    undone: bool


@dataclass(frozen=True, slots=True)
class Attachment:
    name: str
    url: str
    size: int


@dataclass(frozen=True, slots=True)
class Document:
    """A work as one reviewer may see it. The decision shown is the settled one, or else their own."""

    id: str
    title: str
    text: str
    citation: Citation
    fields: Mapping[str, Any]
    sources: tuple[str, ...]
    merged_ids: tuple[str, ...]
    stage: Stage
    state: State
    labels: Labels | None
    highlights: tuple[Highlight, ...]
    note: str
    reason: str
    votes: tuple[Entry, ...]
    attachment: Attachment | None

    @property
    def label(self) -> str | None:
        """The class, if the document has exactly one."""
        return self.labels[0] if self.labels and len(self.labels) == 1 else None


@dataclass(frozen=True, slots=True)
class Import:
    """What an import found. `repeated` means that the same records were there, so nothing was added.

    `skipped` names the files, sheets and rows of the source that were passed over.
    """

    id: int
    name: str
    format: str
    time: str
    columns: Mapping[str, Any]
    records: int
    missing_text: int
    labels: Mapping[str, int]
    highlights: int
    duplicates: int
    doubtful: int
    renamed_ids: int
    skipped: Sequence[str]
    repeated: bool = False


@dataclass(frozen=True, slots=True)
class Prediction:
    labels: Labels
    probabilities: Mapping[str, float]


@dataclass(frozen=True, slots=True)
class Mistake:
    document: Document
    prediction: Prediction


@dataclass(frozen=True, slots=True)
class Page:
    total: int
    documents: list[Document]
    predictions: list[Prediction] | None


@dataclass(frozen=True, slots=True)
class Pair:
    first: Document
    second: Document
    why: str


@dataclass(frozen=True, slots=True)
class EncoderStatus:
    state: Literal["off", "unprepared", "encoding", "ready", "failed", "unconfirmed"]
    name: str | None = None
    done: int = 0
    total: int = 0
    message: str = ""


@dataclass(frozen=True, slots=True)
class Status:
    """Counts at one stage. Those from `decided` to `not_retrieved` add up to `documents`."""

    task: str
    stage: Stage
    records: int
    documents: int
    duplicates: int
    doubtful: int
    decided: int
    undecided: int
    skipped: int
    maybe: int
    waiting: int
    conflicts: int
    not_retrieved: int
    classes: Mapping[str, int]
    highlights: int
    reviewers: tuple[str, ...]
    encoder: EncoderStatus
    training: bool


@dataclass(frozen=True, slots=True)
class Agreement:
    """`value` is None where chance alone explains the votes, as when all of them are the same."""

    statistic: str
    value: float | None
    documents: int
    share_agreed: float
    reviewers: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Merged:
    """What a copy added, and how many conflicts the project has now."""

    records: int
    decisions: int
    keywords: int
    conflicts: int

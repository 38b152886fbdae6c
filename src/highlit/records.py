"""The frozen data that every layer shares."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

Task = Literal["classify", "screen"]
Field = Literal["title", "text"]
FIELDS: tuple[Field, ...] = ("title", "text")
RELEVANT, IRRELEVANT = "relevant", "irrelevant"
SCREENING_CLASSES = (IRRELEVANT, RELEVANT)

Progress = Callable[[int, int], None]
"""Called during long work with the amount done and the total (0 while the total is unknown)."""


@dataclass(frozen=True, slots=True)
class Highlight:
    """A stretch of a record's field, in code points, that a person marked as evidence.

    It supports the document's label unless `label` names another. `accepted` marks a suggestion of the
    model that the person took over. `weight` is its strength, such as the share of reviewers who marked it.
    """

    start: int
    end: int
    field: Field = "text"
    label: str | None = None
    accepted: bool = False
    weight: float = 1.0


@dataclass(frozen=True, slots=True)
class Evidence:
    """A stretch of a document that pushed the model towards `label`; a larger weight pushed harder."""

    start: int
    end: int
    field: Field
    text: str
    label: str
    weight: float


@dataclass(frozen=True, slots=True)
class Keyword:
    """A word or phrase that speaks for `label`. With no label it is struck out: the model must ignore it."""

    text: str
    label: str | None


@dataclass(frozen=True, slots=True)
class Citation:
    """Where a record was published, under the same names whatever format it came in."""

    authors: tuple[str, ...] = ()
    year: str = ""
    journal: str = ""
    volume: str = ""
    issue: str = ""
    pages: str = ""
    doi: str = ""
    url: str = ""
    kind: str = ""


@dataclass(frozen=True, slots=True)
class Record:
    """A document as it came in. `id` is empty if its source gave none; `fields` holds every other field.

    `labels` is None while undecided. Where a document may have several classes, () means none of them.
    """

    id: str = ""
    title: str = ""
    text: str = ""
    labels: tuple[str, ...] | None = None
    highlights: tuple[Highlight, ...] = ()
    citation: Citation = Citation()
    fields: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Result:
    """A record on its way out. Its `labels` and `highlights` are people's; `prediction` is the model's."""

    record: Record
    reviewers: tuple[str, ...] = ()
    note: str = ""
    reason: str = ""
    merged_ids: tuple[str, ...] = ()
    prediction: tuple[str, ...] | None = None
    probabilities: Mapping[str, float] | None = None
    evidence: tuple[Evidence, ...] | None = None

"""The loop: the next document, a decision, and taking it back."""

from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from highlit.learn.stopping import Verdict
from highlit.project.answers import Document, Entry, Prediction, Stage, State, Status
from highlit.records import Evidence, Highlight, Keyword, Record
from highlit.text.spans import find
from highlit.web.roles import Seat, Seated

router = APIRouter(tags=["Reading"])
Token = Annotated[
    str | None, Field(max_length=100, description="Any unique text. A retry with it stores nothing.")
]


@dataclass(frozen=True)
class Sheet:
    """A document with all that the reading page draws on it."""

    document: Document
    keyword_spans: list[Highlight]
    evidence: list[Evidence]
    prediction: Prediction | None


@dataclass(frozen=True)
class Progress:
    status: Status
    stopping: Verdict | None


class Decision(BaseModel):
    id: str
    action: Literal["label", "maybe", "skip", "unlabel", "not_retrieved"] = "label"
    labels: list[str] = []
    highlights: list[Highlight] = Field([], max_length=5000)
    note: str = ""
    reason: str = ""
    token: Token = None
    stage: Stage | None = None
    expect: State | None = Field(None, description="The state that you saw. If it has changed: 409.")


class Undo(BaseModel):
    token: Token = None


@router.get("/next")
def get_next(
    seat: Seated,
    count: Annotated[int, Query(ge=1, le=100)] = 1,
    exclude: Annotated[tuple[str, ...], Query(description="Ids to leave out, such as the open one.")] = (),
    hints: bool = True,
    catch_up: bool = False,
) -> list[Sheet]:
    """The documents most worth reading, held for you. `hints` adds the model's view of them."""
    documents = seat.project.next(count, reviewer=seat.reviewer, exclude=exclude, catch_up=catch_up)
    sheets = _sheets(seat, documents, hints)
    # Only now, so that loading the encoder does not hold up the first document.
    seat.project.prepare_in_background()
    return sheets


@router.get("/document")
def get_document(seat: Seated, id: str, hints: bool = True) -> Sheet:
    return _sheets(seat, [seat.project.document(id, reviewer=seat.reviewer)], hints)[0]


@router.post("/decisions")
def decide(seat: Seated, body: Decision) -> Entry:
    """Store a decision, or change an earlier one. It is on disk when the answer comes."""
    project = seat.project
    about = body.model_dump(include={"note", "token", "stage", "expect"})
    about["reviewer"] = seat.reviewer
    match body.action:
        case "label":
            return project.label(body.id, body.labels, body.highlights, reason=body.reason, **about)
        case "maybe":
            return project.maybe(body.id, body.highlights, **about)
        case "skip":
            return project.skip(body.id, **about)
        case "unlabel":
            return project.unlabel(body.id, **about)
        case "not_retrieved":
            return project.not_retrieved(body.id, **about)


@router.post("/undo")
def undo(seat: Seated, body: Undo) -> Entry:
    """Take back your last decision, and return it."""
    return seat.project.undo(reviewer=seat.reviewer, token=body.token)


@router.get("/status")
def get_status(seat: Seated) -> Progress:
    """Counts, the encoder's progress and, while abstracts are screened, whether it is safe to stop."""
    status = seat.project.status(reviewer=seat.reviewer)
    stops = status.task == "screen" and status.stage == "abstract" and status.documents > 0
    return Progress(status, seat.project.stopping(reviewer=seat.reviewer) if stops else None)


def _sheets(seat: Seat, documents: list[Document], hints: bool) -> list[Sheet]:
    project, reviewer = seat.project, seat.reviewer
    keywords = [keyword for keyword in project.keywords(reviewer) if keyword.label]
    if not (hints and documents and project.classes):
        return [Sheet(one, _keyword_spans(one, keywords), [], None) for one in documents]
    predictions = project.predict([one.id for one in documents], reviewer=reviewer)
    return [
        Sheet(one, _keyword_spans(one, keywords), project.explain(one.id, reviewer=reviewer), prediction)
        for one, prediction in zip(documents, predictions, strict=True)
    ]


def _keyword_spans(document: Document, keywords: list[Keyword]) -> list[Highlight]:
    record = Record(title=document.title, text=document.text)
    return [
        Highlight(span.start, span.end, span.field, keyword.label)
        for keyword in keywords
        # Scripts without spaces have no word boundaries to match.
        for span in find(record, keyword.text)
        or find(record, keyword.text, whole_words=keyword.text.isascii())
    ]

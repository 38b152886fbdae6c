"""What the model has learnt, and teaching it words."""

from dataclasses import dataclass

from fastapi import APIRouter
from pydantic import BaseModel, Field

from highlit.learn.accuracy import Accuracy
from highlit.records import Keyword
from highlit.web.roles import Seated

router = APIRouter(tags=["Insight"])
WORDS = 10


@dataclass(frozen=True)
class Words:
    relied_on: dict[str, list[tuple[str, float]]]
    suggested: dict[str, list[str]]
    topics: list[list[str]]


class Keywords(BaseModel):
    words: list[str] = Field(max_length=1000)
    label: str | None = Field(description="The class that they speak for. Null strikes them out.")


@router.get("/recall")
def recall_curve(seat: Seated) -> list[int]:
    """Screening: the relevant records found after each decision."""
    return seat.project.recall_curve(reviewer=seat.reviewer)


@router.get("/accuracy")
def accuracy(seat: Seated) -> Accuracy:
    """Classification: the estimate from documents drawn at random, and its curve."""
    return seat.project.accuracy(reviewer=seat.reviewer)


@router.get("/words")
def words(seat: Seated) -> Words:
    project, reviewer = seat.project, seat.reviewer
    return Words(
        project.top_words(WORDS, reviewer=reviewer),
        project.suggest_keywords(WORDS, reviewer=reviewer),
        project.topics(WORDS, reviewer=reviewer),
    )


@router.get("/keywords")
def keywords(seat: Seated) -> list[Keyword]:
    return seat.project.keywords(seat.reviewer)


@router.post("/keywords", status_code=204)
def add_keywords(seat: Seated, body: Keywords) -> None:
    if body.label is None:
        seat.project.strike_out(body.words, reviewer=seat.reviewer)
    else:
        seat.project.add_keywords(body.label, body.words, reviewer=seat.reviewer)


@router.delete("/keywords", status_code=204)
def remove_keyword(seat: Seated, word: str) -> None:
    seat.project.remove_keywords([word], reviewer=seat.reviewer)

"""Looking back: search, likely mistakes and doubtful duplicates."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query
from pydantic import BaseModel

from highlit.project.answers import Mistake, Page, Pair
from highlit.web.roles import OWNER, Seated

router = APIRouter(tags=["Library"])
Limit = Annotated[int, Query(ge=1, le=200)]


class Search(BaseModel):
    text: str = ""
    decision: str | None = None
    prediction: str | None = None
    source: int | None = None
    by: str | None = None
    order: Literal["match", "import", "recent", "score"] = "match"
    offset: int = 0
    limit: Limit = 25


class Ruling(BaseModel):
    first: str
    second: str
    same: bool


@router.get("/documents")
def search(seat: Seated, query: Annotated[Search, Query()]) -> Page:
    """Full-text search. `decision` is a class or a state, `source` an import's id, `by` a reviewer."""
    return seat.project.search(**query.model_dump(), reviewer=seat.reviewer)


@router.get("/mistakes")
def mistakes(seat: Seated, limit: Limit = 25) -> list[Mistake]:
    """Decisions that the model strongly disagrees with."""
    return seat.project.mistakes(limit, reviewer=seat.reviewer)


@router.get("/duplicates", dependencies=OWNER)
def doubtful_pairs(seat: Seated, offset: int = 0, limit: Limit = 25) -> list[Pair]:
    return seat.project.doubtful_pairs(reviewer=seat.reviewer, offset=offset, limit=limit)


@router.post("/duplicates", dependencies=OWNER, status_code=204)
def rule_on_pair(seat: Seated, body: Ruling) -> None:
    """Merge two records, or keep them apart."""
    (seat.project.merge_records if body.same else seat.project.keep_apart)(body.first, body.second)


@router.delete("/duplicates", dependencies=OWNER, status_code=204)
def unmerge(seat: Seated, id: str) -> None:
    """Take a record out of the work that it was merged into."""
    seat.project.unmerge(id)

"""The second round: moving between stages, and each record's PDF or link."""

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel
from starlette.concurrency import run_in_threadpool

from highlit.project.answers import Stage
from highlit.web.api.files import RAW_BODY
from highlit.web.limits import MAX_PDF_BYTES
from highlit.web.roles import OWNER, Seated

router = APIRouter(tags=["Full text"])


class NewStage(BaseModel):
    stage: Stage


class Link(BaseModel):
    url: str


@router.put("/stage", dependencies=OWNER, status_code=204)
def move_to_stage(seat: Seated, body: NewStage) -> None:
    """The full-text round starts only when no maybe, conflict or half-voted record is open."""
    (seat.project.start_full_text if body.stage == "full_text" else seat.project.reopen_abstracts)()


@router.put("/pdf", status_code=204, max_body_size=MAX_PDF_BYTES, openapi_extra=RAW_BODY)
async def attach_pdf(seat: Seated, id: str, name: str, request: Request) -> None:
    await run_in_threadpool(seat.project.attach, id, pdf=await request.body(), name=name)


@router.get("/pdf", response_class=Response)
def get_pdf(seat: Seated, id: str) -> Response:
    return Response(seat.project.pdf(id), media_type="application/pdf")


@router.put("/link", status_code=204)
def attach_link(seat: Seated, id: str, body: Link) -> None:
    seat.project.attach(id, url=body.url)


@router.delete("/attachment", status_code=204)
def detach(seat: Seated, id: str) -> None:
    seat.project.detach(id)

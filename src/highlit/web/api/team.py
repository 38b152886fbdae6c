"""Reviewers, their agreement, their conflicts and their copies of the project."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Request
from fastapi.responses import FileResponse
from pydantic import BaseModel, StringConstraints

from highlit.errors import InputError
from highlit.project.answers import Agreement, Document, Entry, Merged, State
from highlit.records import Highlight
from highlit.web.api.files import Upload, download
from highlit.web.api.reading import Token
from highlit.web.roles import OWNER, Seat, Seated, Served
from highlit.web.workspace import SUFFIX

router = APIRouter(tags=["Team"])


class Person(BaseModel):
    name: Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[^\p{Cc}\p{Zl}\p{Zp}]{1,80}$")]


class Resolution(BaseModel):
    id: str
    labels: list[str]
    highlights: list[Highlight] = []
    reason: str = ""
    note: str = ""
    token: Token = None
    expect: State | None = None


@dataclass(frozen=True)
class Team:
    """`reviewers` tells for each invited name whether its link has been used."""

    sign_in: bool
    reviewers: dict[str, bool]


@dataclass(frozen=True)
class Invitation:
    link: str


@router.get("/agreement")
def agreement(seat: Seated) -> Agreement | None:
    return seat.project.agreement()


@router.get("/conflicts")
def conflicts(seat: Seated) -> list[Document]:
    """Documents whose votes are all in, and differ. A reviewer sees those that they voted on."""
    return seat.project.conflicts(reviewer=None if seat.owner else seat.reviewer)


@router.post("/resolutions", dependencies=OWNER)
def resolve(seat: Seated, body: Resolution) -> Entry:
    """Settle a conflict, or change a resolution. The votes stay in the log as they were cast."""
    details = body.model_dump(include={"reason", "note", "token", "expect"})
    return seat.project.resolve(body.id, body.labels, body.highlights, reviewer=seat.reviewer, **details)


@router.get("/copy", dependencies=OWNER, response_class=FileResponse)
def copy(seat: Seated, server: Served) -> FileResponse:
    """The whole project, as a backup or for a colleague. Not on a shared server: it holds every open vote."""
    if server.site.sign_in:
        raise InputError("A copy would show open votes. On the server's machine, run: highlit backup")
    return download(server.workspace, seat.name + SUFFIX, seat.project.backup)


@router.post("/merges", dependencies=OWNER)
def merge(seat: Seated, body: Upload, server: Served) -> Merged:
    """Bring in the work in an uploaded copy of the project. Merging twice changes nothing."""
    path = server.workspace.upload(body.upload)
    try:
        return seat.project.merge(path)
    except InputError as error:
        raise InputError(str(error).replace(str(path), path.name)) from error
    finally:
        server.workspace.unstage(body.upload)


@router.get("/invitations", dependencies=OWNER)
def invitations(seat: Seated, server: Served) -> Team:
    passes = [one for one in server.people.passes() if one.project == seat.name]
    joined = {one.name for one in passes if one.kind == "session"}
    return Team(server.site.sign_in, {one.name: one.name in joined for one in passes})


@router.post("/invitations", dependencies=OWNER)
def invite(seat: Seated, body: Person, server: Served, request: Request) -> Invitation:
    """A link that signs one browser in as this reviewer, within a week. It cannot be shown again."""
    if not server.site.sign_in:
        raise InputError("Nobody else can reach this server. Start it with --host or --public-url.")
    if body.name == seat.reviewer:
        raise InputError(f"{body.name!r} is your own name.")
    secret = server.people.invite(seat.name, body.name)
    return Invitation(f"{server.site.origin(request.headers['host'])}/join#{secret}")


@router.delete("/invitations", dependencies=OWNER, status_code=204)
def revoke(seat: Seated, name: str, server: Served) -> None:
    """End a reviewer's links and sessions. Their decisions stay."""
    server.people.revoke(seat.name, name)
    seat.project.release(name)


@router.get("/voters", dependencies=OWNER)
def voters(seat: Seated) -> list[str]:
    """The names behind the votes that stand."""
    return sorted(seat.project.voters())


@router.put("/name", dependencies=OWNER, status_code=204)
def name_owner(seat: Seated, body: Person, server: Served) -> None:
    """Choose the name under which the owner's decisions are logged."""
    if server.site.sign_in and body.name != seat.reviewer:
        _check_rename(seat, body.name, invitations(seat, server))
    seat.project.release(seat.reviewer)
    server.people.name_owner(seat.name, body.name)


def _check_rename(seat: Seat, name: str, team: Team) -> None:
    """Under a colleague's name the owner would see their votes, and under a second one vote twice."""
    known = seat.project.status(reviewer=seat.reviewer).reviewers
    if name in known or name in team.reviewers:
        raise InputError(f"{name!r} is another reviewer's name.")
    if max(seat.project.votes.values()) > 1 and seat.reviewer in seat.project.voters():
        raise InputError(f"You have voted as {seat.reviewer!r}, so that name stays.")

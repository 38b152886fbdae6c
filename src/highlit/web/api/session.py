"""Signing in and out."""

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel

from highlit.errors import InputError
from highlit.web.people import SESSION_SECONDS
from highlit.web.roles import Served

router = APIRouter(tags=["Session"])


class Session(BaseModel):
    csrf: str


class SignIn(BaseModel):
    invitation: str


class Welcome(BaseModel):
    project: str | None


def csrf_token(request: Request) -> str:
    return str(request.scope.get("csrftoken", str)())


@router.get("/session")
async def get_session(request: Request) -> Session:
    """With sign-in on, send `csrf` as the X-CSRFToken header of every request that changes something."""
    return Session(csrf=csrf_token(request))


@router.post("/session")
def sign_in(body: SignIn, request: Request, response: Response, server: Served) -> Welcome:
    """Spend an invitation, the part of its link after #, on a session cookie."""
    if not server.site.sign_in:
        raise InputError("Sign-in is off: this server is for its own computer alone.")
    secret, granted = server.people.sign_in(body.invitation, request.state.secret)
    name, secure = server.cookie("session"), server.site.encrypted
    response.set_cookie(name, secret, SESSION_SECONDS, secure=secure, httponly=True)
    return Welcome(project=granted.project)


@router.delete("/session", status_code=204)
def sign_out(request: Request, response: Response, server: Served) -> None:
    if getattr(request.state, "passes", None):
        server.people.sign_out(request.state.secret)
    response.delete_cookie(server.cookie("session"), secure=server.site.encrypted)

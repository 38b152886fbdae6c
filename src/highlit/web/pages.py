"""The HTML pages. Each is a frame that its script fills from the JSON API."""

from pathlib import Path
from typing import Any
from urllib.parse import quote

from fastapi import APIRouter, Request
from fastapi.encoders import jsonable_encoder
from fastapi.responses import RedirectResponse, Response
from fastapi.templating import Jinja2Templates

from highlit.web import limits
from highlit.web.api.session import csrf_token
from highlit.web.api.settings import get_settings
from highlit.web.roles import OWNER, Seat, Seated, Served, Visiting

router = APIRouter(include_in_schema=False)
_templates = Jinja2Templates(Path(__file__).with_name("templates"))
_templates.env.globals["limits"] = limits
TEAM_PAGES = ("read", "library", "insight", "team")
OWNER_PAGES = ("finish", "settings")


def page_path(project: str, page: str) -> str:
    return f"/projects/{quote(project, safe='')}/{page}"


def _render(request: Request, page: str, status: int = 200, **context: Any) -> Response:
    signed_in = bool(getattr(request.state, "passes", None))
    context |= {"page": page, "csrf": csrf_token(request), "signed_in": signed_in}
    context["folder"] = request.app.state.server.people.key
    template = f"{page}.html" if page in ("read", "problem") else "page.html"
    return _templates.TemplateResponse(request, template, context, status)


def problem(request: Request, status: int, message: str) -> Response:
    return _render(request, "problem", status, message=message)


@router.get("/")
def start(request: Request, visitor: Visiting, server: Served) -> Response:
    if not visitor.owner:
        return _render(request, "start")
    workspace = server.workspace
    return _render(request, "start", owner=True, offered=workspace.offered(), path=workspace.folder)


@router.get("/join")
def join(request: Request, server: Served) -> Response:
    return _render(request, "join") if server.site.sign_in else RedirectResponse("/", 303)


def _add_project_page(page: str) -> None:
    def show(request: Request, seat: Seated) -> Response:
        return _render(request, page, **_frame(seat))

    router.get(f"/projects/{{project}}/{page}", dependencies=OWNER if page in OWNER_PAGES else [])(show)


def _frame(seat: Seat) -> dict[str, Any]:
    pages = TEAM_PAGES + OWNER_PAGES if seat.owner else TEAM_PAGES
    links = {page: page_path(seat.name, page) for page in pages}
    settings = jsonable_encoder(get_settings(seat))
    return {"project": seat.name, "owner": seat.owner, "links": links, "settings": settings}


for _page in TEAM_PAGES + OWNER_PAGES:
    _add_project_page(_page)

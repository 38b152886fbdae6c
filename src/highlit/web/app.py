"""The FastAPI application: routes, what surrounds them, and how errors are told."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from asgi_csrf import asgi_csrf
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.types import Scope, Send

import highlit
from highlit.errors import InputError
from highlit.project.answers import Stale
from highlit.web import pages
from highlit.web.api import (
    finish,
    full_text,
    imports,
    insight,
    library,
    projects,
    reading,
    session,
    settings,
    team,
)
from highlit.web.guard import Guard, cookie_name
from highlit.web.roles import Server

MAX_JSON_BYTES = 4 * 2**20


def create_app(server: Server) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        server.workspace.close()

    app = FastAPI(
        title="highlit",
        version=highlit.__version__,
        description='Offsets count code points. A refusal is `{"detail": "one line"}`.',
        docs_url=None,  # these pages load their scripts from a CDN
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        max_body_size=MAX_JSON_BYTES,
        lifespan=lifespan,
    )
    app.state.server = server
    for part in (reading, library, insight, imports, finish, settings, team, full_text):
        app.include_router(part.router, prefix="/api/projects/{project}")
    for part in (projects, session):
        app.include_router(part.router, prefix="/api")
    app.include_router(pages.router)
    app.mount("/static", Static(directory=Path(__file__).with_name("static")))
    for kind in (InputError, HTTPException, RequestValidationError, OSError, Exception):
        app.add_exception_handler(kind, _tell)
    if server.site.sign_in:
        app.add_middleware(
            asgi_csrf,
            cookie_name=cookie_name(server.site, server.people, "csrf"),
            cookie_secure=server.site.encrypted,
            send_csrf_failed=_csrf_failed,
        )
    app.add_middleware(Guard, site=server.site, people=server.people)
    return app


class Static(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        # Windows' registry may call scripts plain text, and browsers refuse such a module.
        if path.endswith(".js"):
            response.headers["Content-Type"] = "text/javascript; charset=utf-8"
        return response


def _tell(request: Request, error: Exception) -> Response:
    status, message = _describe(error)
    if request.url.path.startswith(("/api/", "/static/")):
        return JSONResponse({"detail": message}, status)
    return pages.problem(request, status, message)


def _describe(error: Exception) -> tuple[int, str]:
    match error:
        case InputError():
            return 409 if isinstance(error, Stale) else 400, str(error)
        case HTTPException():
            return error.status_code, error.detail
        case RequestValidationError():
            first = error.errors()[0]
            return 422, f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
        case OSError():
            return 507, f"A file could not be read or written: {error.strerror or error}."
    return 500, "Something went wrong in highlit. Its terminal shows the cause."


async def _csrf_failed(scope: Scope, send: Send, _: object) -> None:
    detail = "The X-CSRFToken header is missing or old. GET /api/session gives a new one."
    await JSONResponse({"detail": detail}, 403)(scope, Request(scope).receive, send)

"""The FastAPI application: routes, what surrounds them, and how errors are told."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from asgi_csrf import asgi_csrf
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Scope, Send

import highlit
from highlit.errors import InputError
from highlit.project.answers import Stale
from highlit.web import api, pages
from highlit.web.guard import Guard
from highlit.web.limits import MAX_JSON_BYTES
from highlit.web.roles import Server

# Windows' registry may give these other types, and browsers then refuse the files.
for _suffix, _type in {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}.items():
    mimetypes.add_type(_type, _suffix)


class App(FastAPI):
    def build_middleware_stack(self) -> ASGIApp:
        """The guard stands outside FastAPI's own layers, so that their answers pass it too."""
        return Guard(super().build_middleware_stack(), self.state.server)


def create_app(server: Server) -> FastAPI:
    app = App(
        title="highlit",
        version=highlit.__version__,
        description='Offsets count code points. A refusal is `{"detail": "one line"}`.',
        docs_url=None,  # these pages load their scripts from a CDN
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        max_body_size=MAX_JSON_BYTES,
        lifespan=_lifespan,
    )
    app.state.server = server
    app.include_router(api.router)
    app.include_router(pages.router)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    for kind in (InputError, HTTPException, RequestValidationError, ClientDisconnect, OSError, Exception):
        app.add_exception_handler(kind, _tell)
    if server.site.sign_in:
        app.add_middleware(
            asgi_csrf,
            cookie_name=server.cookie("csrf"),
            cookie_secure=server.site.encrypted,
            send_csrf_failed=_csrf_failed,
        )
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    yield
    app.state.server.workspace.close()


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
        case ClientDisconnect():
            return 400, "The upload was broken off."
        case OSError():
            return 507, f"A file could not be read or written: {error.strerror or error}."
    return 500, "Something went wrong in highlit. Its terminal shows the cause."


async def _csrf_failed(scope: Scope, send: Send, _: object) -> None:
    detail = "The X-CSRFToken header is missing or old. GET /api/session gives a new one."
    await JSONResponse({"detail": detail}, 403)(scope, Request(scope).receive, send)

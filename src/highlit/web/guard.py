"""What every request passes first. A route is closed to strangers unless it is listed here."""

from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from highlit.web import limits
from highlit.web.locality import is_local
from highlit.web.roles import Server

OPEN_PATHS = ("/join", "/api/session")
READS = ("GET", "HEAD")
NOT_LOCAL = "This request came through a proxy or from another account. Start highlit with --public-url."
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    def __init__(self, app: ASGIApp, server: Server) -> None:
        self.app, self.server, self.site = app, server, server.site
        self.limiter = FixedWindowRateLimiter(MemoryStorage())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        request = Request(scope)
        static = scope["path"].startswith("/static/")
        send = _with_headers(send, HEADERS | {"Cache-Control": "no-cache" if static else "no-store"})
        try:
            self.check_address(request)
            self.check_origin(request)
            if self.site.sign_in and not static:
                self.check_session(request)
        except HTTPException as error:
            return await _refusal(request, error)(scope, receive, send)
        return await self.app(scope, receive, _naming_limits(request, send))

    def check_address(self, request: Request) -> None:
        if not self.site.sign_in and not is_local(request):
            raise HTTPException(403, NOT_LOCAL)
        if not self.site.answers_to(request.headers.get("host", "")):
            raise HTTPException(403, "highlit does not answer to this host name. Name it with --public-url.")

    def check_origin(self, request: Request) -> None:
        """Another site may link to a page, and do nothing else."""
        own = self.site.origin(request.headers.get("host", ""))
        foreign = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        foreign |= not request.headers.get("referer", f"{own}/").startswith(f"{own}/")
        link = _wants_page(request) and request.headers.get("sec-fetch-dest", "document") == "document"
        if request.headers.get("origin", own) != own or (foreign and not link):
            raise HTTPException(403, f"Only pages from {own} may use this server.")

    def check_session(self, request: Request) -> None:
        request.state.secret = request.cookies.get(self.server.cookie("session"), "")
        request.state.passes = passes = self.server.people.holding(request.state.secret)
        path = request.scope["path"]
        if not passes and path not in OPEN_PATHS:
            raise HTTPException(401, "You are not signed in. Open your invitation link.")
        if (request.method, path) == ("POST", "/api/session"):
            allowed = self.limiter.hit(limits.SIGN_IN_RATE, request.client.host if request.client else "")
        else:
            allowed = not passes or self.limiter.hit(limits.SESSION_RATE, passes[0].digest)
        if not allowed:
            raise HTTPException(429, "Too many requests. Wait a minute.", {"Retry-After": "60"})


def _with_headers(send: Send, headers: dict[str, str]) -> Send:
    async def sending(message: Message) -> None:
        if message["type"] == "http.response.start":
            MutableHeaders(scope=message).update(headers)
        await send(message)

    return sending


def _naming_limits(request: Request, send: Send) -> Send:
    """Starlette refuses a large body unread, but in plain text that names no limit."""
    replaced = False

    async def sending(message: Message) -> None:
        nonlocal replaced
        if message.get("status") == 413:
            replaced = True
            await JSONResponse({"detail": limits.TOO_LARGE}, 413)(request.scope, request.receive, send)
        elif not replaced:
            await send(message)

    return sending


def _wants_page(request: Request) -> bool:
    return request.method in READS and not request.scope["path"].startswith(("/api/", "/openapi.json"))


def _refusal(request: Request, error: HTTPException) -> Response:
    if error.status_code == 401 and _wants_page(request):
        return RedirectResponse("/join", 303)
    return JSONResponse({"detail": error.detail}, error.status_code, error.headers)

"""What every request passes first. A route is closed to strangers unless it is listed here."""

from limits import parse
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from highlit.web.people import People
from highlit.web.site import Site, is_loopback

OPEN_PATHS = ("/join", "/api/session")
READS = ("GET", "HEAD")
PROXY_HEADERS = ("forwarded", "x-forwarded-", "x-real-ip", "via", "cf-connecting-ip")
SIGN_IN_RATE = parse("30/minute")
SESSION_RATE = parse("6000/minute")
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def cookie_name(site: Site, people: People, purpose: str = "session") -> str:
    """Cookies ignore the port, so two servers on one machine need names of their own."""
    return f"{'__Host-' if site.encrypted else ''}highlit-{purpose}-{people.key}"


class Guard:
    def __init__(self, app: ASGIApp, site: Site, people: People) -> None:
        self.app, self.site, self.people = app, site, people
        self.limiter = FixedWindowRateLimiter(MemoryStorage())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        request = Request(scope)
        static = scope["path"].startswith("/static/")

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                caching = {"Cache-Control": "no-cache" if static else "no-store"}
                MutableHeaders(scope=message).update(HEADERS | caching)
            await send(message)

        try:
            self.check_address(request)
            self.check_origin(request)
            if self.site.sign_in and not static:
                self.check_session(request)
        except HTTPException as error:
            return await _refusal(request, error)(scope, receive, send_with_headers)
        return await self.app(scope, receive, send_with_headers)

    def check_address(self, request: Request) -> None:
        if not self.site.sign_in and _relayed(request):
            raise HTTPException(403, "This request came through a proxy. Start highlit with --public-url.")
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
        request.state.secret = request.cookies.get(cookie_name(self.site, self.people), "")
        request.state.passes = passes = self.people.holding(request.state.secret)
        path = request.scope["path"]
        if not passes and path not in OPEN_PATHS:
            raise HTTPException(401, "You are not signed in. Open your invitation link.")
        if (request.method, path) == ("POST", "/api/session"):
            allowed = self.limiter.hit(SIGN_IN_RATE, request.client.host if request.client else "")
        else:
            allowed = not passes or self.limiter.hit(SESSION_RATE, passes[0].digest)
        if not allowed:
            raise HTTPException(429, "Too many requests. Wait a minute.", {"Retry-After": "60"})


def _relayed(request: Request) -> bool:
    """A proxy connects from loopback too. Most add a header; a bare nginx before 1.29.7 speaks HTTP/1.0."""
    remote = request.client is None or not is_loopback(request.client.host)
    marked = any(name.startswith(PROXY_HEADERS) for name in request.headers)
    return remote or marked or request.scope["http_version"] == "1.0"


def _wants_page(request: Request) -> bool:
    return request.method in READS and not request.scope["path"].startswith(("/api/", "/openapi.json"))


def _refusal(request: Request, error: HTTPException) -> Response:
    if error.status_code == 401 and _wants_page(request):
        return RedirectResponse("/join", 303)
    return JSONResponse({"detail": error.detail}, error.status_code, error.headers)

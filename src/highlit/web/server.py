"""Start the app on a socket, and say where it is."""

import socket
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

import uvicorn

from highlit.errors import InputError
from highlit.web.app import create_app
from highlit.web.opening import open_target
from highlit.web.people import People
from highlit.web.roles import Server
from highlit.web.site import Site, origin_of

PORT = 8765


def run(target: Path, host: str, port: int | None, open_browser: bool, public_url: str | None) -> None:
    site = Site(host, None if public_url is None else origin_of(public_url))
    with listen(host, port) as listener:
        workspace, page = open_target(target.resolve())
        server = Server(workspace, People(workspace.folder), site)
        url = _announce(server, listener, page)
        if open_browser:
            # A browser in the terminal would hold this thread until it is closed.
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        with suppress(KeyboardInterrupt):
            web_server(server).run([listener])


def web_server(server: Server) -> uvicorn.Server:
    return uvicorn.Server(
        uvicorn.Config(
            create_app(server),
            log_level="warning",
            ws="none",
            proxy_headers=server.site.public_url is not None,
            server_header=False,
            timeout_graceful_shutdown=5,
        )
    )


def listen(host: str, port: int | None) -> socket.socket:
    """With no port given: the usual one, or any that is free."""
    if port is None:
        with suppress(InputError):
            return listen(host, PORT)
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port or 0), family=family, backlog=1024)
    except (OSError, OverflowError) as error:
        raise InputError(f"Cannot listen on {host}, port {port}: {error}") from None
    # Connections inherit this. Without it each answer waits 40 ms for the browser's acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _announce(server: Server, listener: socket.socket, page: str) -> str:
    site = server.site
    host = socket.gethostname() if site.host in ("0.0.0.0", "::", "") else site.host
    url = site.origin(f"{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}")
    if not site.sign_in:
        print(f"highlit is at {url}{page}\nPress Ctrl-C to stop.", flush=True)
        return url + page
    link = f"{url}/join#{server.people.invite()}"
    print(f"highlit is at {url}, and sign-in is on. The owner's link works once:\n{link}")
    if not site.encrypted:
        print("The connection is not encrypted. Beyond a network that you trust, use a TLS proxy.")
    print("Press Ctrl-C to stop.", flush=True)
    return link

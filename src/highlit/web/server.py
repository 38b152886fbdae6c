"""Start the app on a socket, and say where it is."""

import socket
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

import uvicorn

from highlit import formats
from highlit.errors import InputError
from highlit.project import Project
from highlit.web import intake
from highlit.web.app import create_app
from highlit.web.pages import page_path
from highlit.web.people import People
from highlit.web.roles import Server
from highlit.web.site import Site, origin_of
from highlit.web.workspace import SUFFIX, Workspace, file_name

PORT = 8765


def run(target: Path, host: str, port: int | None, open_browser: bool, public_url: str | None) -> None:
    site = Site(host, None if public_url is None else origin_of(public_url))
    with listen(host, port) as listener:
        workspace, page = _open(target.resolve())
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


def _open(target: Path) -> tuple[Workspace, str]:
    """The workspace around the target, and the page to begin on."""
    if target.is_dir():
        return Workspace(target), "/"
    if not target.exists():
        raise InputError(f"There is no file or folder {target}.")
    name = Path(target.name.removesuffix(".gz")).stem
    project = target if _is_project(target) else target.with_name(name + SUFFIX)
    if not project.exists():
        return _from_file(target, file_name(name))
    if project != target:
        print(f"Opening {project.name}, which is there already.")
    workspace = Workspace(target.parent, project)
    workspace.project(project.stem)
    return workspace, page_path(project.stem, "read")


def _from_file(file: Path, name: str) -> tuple[Workspace, str]:
    """Straight to reading if the file tells what the task is; otherwise to the set-up form."""
    workspace, source = Workspace(file.parent), formats.read(file)
    preview = intake.preview(source)
    if preview.problem and not preview.available:
        raise InputError(preview.problem)
    if preview.task is None:
        workspace.stage(file)
        return workspace, "/"
    print(f"Importing {file.name} into {name}{SUFFIX}, to {preview.task}.")
    print("For another task or other columns, drop the file on the app's start page.", flush=True)
    with workspace.drafting(name) as path, Project.create(path, preview.task) as project:
        project.add(source)
    People(workspace.folder).forget(name)
    return workspace, page_path(name, "read")


def _is_project(path: Path) -> bool:
    with path.open("rb") as file:
        return path.suffix == SUFFIX or file.read(16) == b"SQLite format 3\0"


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

"""What a route is handed: the server's parts, and the project as the signed-in person may use it."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from starlette.concurrency import run_in_threadpool

from highlit.project import ME, Project
from highlit.web.people import People
from highlit.web.site import Site
from highlit.web.workspace import Workspace


@dataclass(frozen=True)
class Server:
    workspace: Workspace
    people: People
    site: Site

    def cookie(self, purpose: str) -> str:
        """Cookies ignore the port, so two servers on one machine need names of their own."""
        return f"{'__Host-' if self.site.encrypted else ''}highlit-{purpose}-{self.people.key}"


@dataclass(frozen=True)
class Visitor:
    """The owner, or a reviewer with a name in each project that they were invited to."""

    owner: bool
    names: dict[str, str]


@dataclass(frozen=True)
class Seat:
    """One person at one project. Every read passes `reviewer`, which is what keeps votes blind."""

    name: str
    project: Project
    reviewer: str
    owner: bool
    named: bool


async def _server(request: Request) -> Server:
    server: Server = request.app.state.server
    return server


Served = Annotated[Server, Depends(_server)]


async def _visitor(request: Request, server: Served) -> Visitor:
    if not server.site.sign_in or any(one.project is None for one in request.state.passes):
        return Visitor(True, server.people.owner_names)
    return Visitor(False, {one.project: one.name for one in request.state.passes})


Visiting = Annotated[Visitor, Depends(_visitor)]


async def owner_only(visitor: Visiting) -> None:
    if not visitor.owner:
        raise HTTPException(403, "Only the project's owner may do this.")


async def _seat(project: str, server: Served, visitor: Visiting) -> Seat:
    if not visitor.owner and project not in visitor.names:
        raise HTTPException(403, "You have not been invited to this project.")
    workspace = server.workspace
    opened = workspace.opened.get(project) or await run_in_threadpool(workspace.project, project)
    return Seat(project, opened, visitor.names.get(project, ME), visitor.owner, project in visitor.names)


Seated = Annotated[Seat, Depends(_seat)]
OWNER = [Depends(owner_only)]

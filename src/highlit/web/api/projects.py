"""The folder's projects, and making one from uploaded files."""

from dataclasses import dataclass

import anyio
from fastapi import APIRouter, Request
from pydantic import BaseModel

from highlit import formats
from highlit.errors import InputError
from highlit.project import ME, Project
from highlit.project.answers import Import, Status
from highlit.records import Task
from highlit.web import intake
from highlit.web.api.files import RAW_BODY, Columns, Upload, Uploaded
from highlit.web.api.imports import add_files
from highlit.web.limits import MAX_UPLOAD_BYTES
from highlit.web.roles import OWNER, Served, Visiting
from highlit.web.workspace import Workspace

router = APIRouter(tags=["Projects"])


@dataclass(frozen=True)
class Listed:
    """`changed` is in seconds since 1970. A project that cannot be opened has a `problem` and no status."""

    name: str
    changed: float = 0
    status: Status | None = None
    problem: str = ""


class NewProject(BaseModel):
    name: str
    task: Task
    files: list[Uploaded] = []
    labels: dict[str, str] = {}
    multilabel: bool | None = None
    criteria: str = ""
    keywords: dict[str, list[str]] = {}
    votes: int = 1
    encoder: str = "auto"


@dataclass(frozen=True)
class Created:
    name: str
    imports: list[Import]


@router.get("/projects")
def list_projects(server: Served, visitor: Visiting) -> list[Listed]:
    names = [name for name in server.workspace.paths() if visitor.owner or name in visitor.names]
    listed = [_listed(server.workspace, name, visitor.names.get(name, ME)) for name in names]
    return sorted(listed, key=lambda one: -one.changed)


def _listed(workspace: Workspace, name: str, reviewer: str) -> Listed:
    try:
        with workspace.glancing_at(name) as project:
            return Listed(name, project.path.stat().st_mtime, project.status(reviewer=reviewer))
    except InputError as error:
        return Listed(name, problem=str(error))


@router.post("/projects", dependencies=OWNER, status_code=201)
def create_project(body: NewProject, server: Served) -> Created:
    """`labels` maps each class to its description. If any file is refused, no project is made."""
    settings = body.model_dump(include={"multilabel", "criteria", "votes", "encoder"})
    with (
        server.workspace.drafting(body.name) as path,
        Project.create(path, body.task, labels=body.labels or None, **settings) as project,
    ):
        for label, words in body.keywords.items():
            project.add_keywords(label, words)
        imports = add_files(project, server.workspace, body.files)
        server.people.forget(body.name)
    return Created(body.name, imports)


@router.post("/uploads", dependencies=OWNER, max_body_size=MAX_UPLOAD_BYTES, openapi_extra=RAW_BODY)
async def upload(name: str, request: Request, server: Served) -> Upload:
    """Hold a file, sent as the body, for a preview, an import or predictions."""
    path = server.workspace.scratch(name)
    try:
        async with await anyio.open_file(path, "wb") as file:
            async for chunk in request.stream():
                await file.write(chunk)
    except BaseException:
        server.workspace.discard(path)
        raise
    return Upload(upload=server.workspace.stage(path))


@router.post("/uploads/{upload}/preview", dependencies=OWNER)
def preview(upload: str, body: Columns, server: Served) -> intake.Preview:
    return intake.preview(Uploaded(upload=upload, columns=body.columns).read(server.workspace))


@router.get("/formats")
def export_formats() -> dict[str, str]:
    """The formats that can be written, each with its title."""
    return {name: writer.title for name, writer in formats.WRITERS.items()}

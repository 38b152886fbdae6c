"""Adding files to a project under way, and taking them out again."""

from fastapi import APIRouter

from highlit.project import Project
from highlit.project.answers import Import
from highlit.web.api.files import Uploaded
from highlit.web.roles import OWNER, Seated, Served
from highlit.web.workspace import Workspace

router = APIRouter(tags=["Sources"])


def add_files(project: Project, workspace: Workspace, files: list[Uploaded]) -> list[Import]:
    with project.transaction():
        imports = [project.add(file.read(workspace)) for file in files]
    for file in files:
        workspace.unstage(file.upload)
    return imports


@router.get("/imports")
def list_imports(seat: Seated) -> list[Import]:
    return seat.project.imports()


@router.post("/imports", dependencies=OWNER)
def import_files(seat: Seated, body: list[Uploaded], server: Served) -> list[Import]:
    """Add all of the uploaded files, or none."""
    imports = add_files(seat.project, server.workspace, body)
    seat.project.prepare_in_background()
    return imports


@router.delete("/imports/{id}", dependencies=OWNER)
def undo_import(seat: Seated, id: int) -> Import:
    """Refused if anyone has decided on one of its records."""
    return seat.project.undo_import(id)

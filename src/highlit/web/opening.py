"""What `highlit serve` opens: a folder, a project, or a file to make a project from."""

from pathlib import Path

from highlit import formats
from highlit.disk import is_database
from highlit.errors import InputError
from highlit.project import Project
from highlit.web import intake
from highlit.web.pages import page_path
from highlit.web.people import People
from highlit.web.workspace import SUFFIX, Workspace, file_name


def open_target(target: Path) -> tuple[Workspace, str]:
    """The workspace around the target, and the page to begin on."""
    if target.is_dir():
        return Workspace(target), "/"
    if not target.exists():
        raise InputError(f"There is no file or folder {target}.")
    if target.suffix == SUFFIX or is_database(target):
        return _project(target)
    name = file_name(Path(target.name.removesuffix(".gz")).stem)
    if (made := target.with_name(name + SUFFIX)).exists():
        print(f"Opening {made.name}, which is there already.")
        return _project(made)
    return _data_file(target, name)


def _project(path: Path) -> tuple[Workspace, str]:
    workspace = Workspace(path.parent, path)
    workspace.project(path.stem)  # so that a damaged one is refused in the terminal
    return workspace, page_path(path.stem, "read")


def _data_file(file: Path, name: str) -> tuple[Workspace, str]:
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

"""The report as files."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from highlit.disk import replacing
from highlit.errors import InputError, one_of
from highlit.report.counts import flow
from highlit.report.paragraph import methods

if TYPE_CHECKING:
    from highlit.project import Project

FILES = {
    "prisma.svg": "image/svg+xml",
    "prisma.pdf": "application/pdf",
    "methods.txt": "text/plain; charset=utf-8",
    "decisions.csv": "text/csv; charset=utf-8",
}


def names(project: "Project") -> list[str]:
    """The files of this project's report. Only screening has a flow diagram."""
    return [name for name in FILES if project.task == "screen" or not name.startswith("prisma")]


def render(project: "Project", name: str, reviewer: str | None = None) -> bytes:
    """One file, as `reviewer` may see it. Other people's open blind votes are never in it."""
    one_of(FILES, name, "report file")
    if name == "methods.txt":
        return f"{methods(project, reviewer)}\n".encode()
    if name == "decisions.csv":
        from highlit.report.log import table

        return table(project, reviewer)
    counts = flow(project)
    from highlit.report.diagram import draw

    return draw(counts, "svg" if name == "prisma.svg" else "pdf")


def write(project: "Project", folder: str | os.PathLike[str], reviewer: str | None = None) -> list[Path]:
    """Write the whole report into a folder, in place of an earlier one, and return the files."""
    folder = Path(folder).expanduser()
    contents = {folder / name: render(project, name, reviewer) for name in names(project)}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for path, content in contents.items():
            with replacing(path) as stream:
                stream.write(content)
    except OSError as error:
        cause = error.strerror or error
        raise InputError(f"Cannot write the report into {str(folder)!r}: {cause}.") from error
    return list(contents)

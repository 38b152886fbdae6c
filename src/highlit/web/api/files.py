"""Files on their way to and from the browser."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from fastapi.responses import FileResponse
from pydantic import BaseModel, Field
from starlette.background import BackgroundTask

from highlit import formats
from highlit.web.workspace import Workspace

_BYTES = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
RAW_BODY: dict[str, Any] = {"requestBody": {"required": True, "content": _BYTES}}


class Columns(BaseModel):
    columns: dict[str, str | None] = Field(
        {}, description="The column for a role, such as text; null for none."
    )


class Upload(BaseModel):
    upload: str


class Uploaded(Upload, Columns):
    def read(self, workspace: Workspace) -> formats.Source:
        return formats.read(workspace.upload(self.upload), columns=self.columns)


def download(workspace: Workspace, name: str, write: Callable[[Path], object]) -> FileResponse:
    """Written whole before it is sent, so that a failure is a message and never half a file."""
    path = workspace.scratch(name)
    try:
        write(path)
    except BaseException:
        workspace.discard(path)
        raise
    cleanup = BackgroundTask(workspace.discard, path)
    return FileResponse(path, media_type="application/octet-stream", filename=path.name, background=cleanup)

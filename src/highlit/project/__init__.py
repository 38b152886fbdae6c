"""A stored project. `Project` is put together from classes with one job each, over shared helpers."""

from highlit.project.answers import Document
from highlit.project.project import Project
from highlit.project.setup import ME, Settings
from highlit.project.teamwork import MAX_PDF_BYTES

__all__ = ["MAX_PDF_BYTES", "ME", "Document", "Project", "Settings"]

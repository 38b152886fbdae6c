"""A stored project. `Project` is put together from classes with one job each, over shared helpers."""

from highlit.project.answers import Document
from highlit.project.project import Project
from highlit.project.setup import Settings
from highlit.project.teamwork import MAX_PDF_BYTES

__all__ = ["MAX_PDF_BYTES", "Document", "Project", "Settings"]

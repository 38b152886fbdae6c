"""Sort a pile of text by reading little of it: label, highlight why, and highlit learns."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from highlit.errors import InputError
from highlit.records import Evidence, Highlight, Record

if TYPE_CHECKING:
    from highlit.classifier import Classifier
    from highlit.formats import read
    from highlit.project import Project

__version__ = "0.5.0"
__all__ = ["Classifier", "Evidence", "Highlight", "InputError", "Project", "Record", "read"]

# Loaded on first use, so that `import highlit` stays instant.
_HOMES = {"Classifier": "classifier", "Project": "project", "read": "formats"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'highlit' has no attribute {name!r}")
    return getattr(import_module(f"highlit.{_HOMES[name]}"), name)

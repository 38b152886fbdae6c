"""A stored project.

`Project` is put together from the classes in this folder, one for each group of calls. Below them, and each
importing only those after it:

- `learning/` keeps the learners in step with the log, and chooses what to offer. It loads on first use.
- `viewpoint.py` shows the project as one reviewer may see it.
- `stored/` is the SQLite file, and what is held in memory of it.
- `rules/` says what votes and highlights add up to, and touches no file.
"""

from highlit.project.answers import Document
from highlit.project.project import Project
from highlit.project.stored.setup import ME, Settings
from highlit.project.teamwork import MAX_PDF_BYTES

__all__ = ["MAX_PDF_BYTES", "ME", "Document", "Project", "Settings"]

"""Records in and out. A new format is one file here and one line in `readers.py` or `writers.py`."""

from highlit.formats.decisions import screening_label
from highlit.formats.flat import as_row
from highlit.formats.source import Source, read, read_text
from highlit.formats.table import NoRecords
from highlit.formats.writers import WRITERS, check_target, dump, write

__all__ = [
    "WRITERS",
    "NoRecords",
    "Source",
    "as_row",
    "check_target",
    "dump",
    "read",
    "read_text",
    "screening_label",
    "write",
]

"""How much highlit reads. Past a limit it refuses at once; below it, time and memory grow linearly."""

from highlit.errors import InputError
from highlit.formats.table import PlacedError

MIB = 2**20

MAX_FILE_BYTES = 32 * 1024 * MIB
MAX_LOADED_BYTES = 512 * MIB  # for the formats that cannot be streamed
MAX_DOCUMENT_CHARS = 2_000_000  # title and text together
MAX_RECORD_CHARS = 20_000_000  # with every other field
MAX_HIGHLIGHTS = 10_000  # in one document
MAX_PHRASES = 500  # highlights given as words, each of which is a search
MAX_COLUMNS = 5_000
MAX_USUAL_COLUMNS = 500
MAX_NESTING = 50
MAX_SHEET_CELLS = 20_000_000
MAX_ARCHIVE_FILES = 200_000
MAX_EXPANSION = 200  # prose compresses about 4 times, XML about 20, a bomb 1,000
ALWAYS_UNPACKED_BYTES = 64 * MIB
CELL_BYTES = 16  # what a value counts for besides its length, so that empty ones add up too


def check(amount: int, limit: int, what: str, line: int = 0) -> None:
    """Refuse an amount over its limit. `what` reads like "characters in a document"."""
    if amount > limit:
        cause = f"over the limit of {limit:,} {what}."
        raise PlacedError.at(line, cause) if line else InputError(cause)


def check_record(size: int, line: int = 0) -> None:
    check(size, MAX_RECORD_CHARS, "characters in a record", line)

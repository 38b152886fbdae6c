"""How much highlit reads. Past a limit it refuses at once; below it, time grows linearly."""

from highlit.errors import InputError

MIB = 2**20

MAX_FILE_BYTES = 32 * 1024 * MIB
MAX_LOADED_BYTES = 512 * MIB  # for the formats that cannot be streamed
MAX_DOCUMENT_CHARS = 2_000_000  # title and text together
MAX_RECORD_CHARS = 20_000_000  # with every other field
MAX_HIGHLIGHTS = 10_000  # in one document
MAX_PHRASES = 500  # highlights given as words, each of which is a search
MAX_COLUMNS = 5_000
MAX_NESTING = 50
MAX_SHEET_CELLS = 50_000_000
MAX_ARCHIVE_FILES = 200_000
MAX_EXPANSION = 200  # prose compresses about 4 times, XML about 20, a bomb 1,000
ALWAYS_UNPACKED_BYTES = 64 * MIB


def check(amount: int, limit: int, what: str) -> None:
    """Refuse an amount over its limit. `what` reads like "characters in a document"."""
    if amount > limit:
        raise InputError(f"over the limit of {limit:,} {what}.")

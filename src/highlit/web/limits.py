"""The most that the server takes in, and how fast."""

from limits import parse

from highlit.project import MAX_PDF_BYTES as MAX_PDF_BYTES

MAX_UPLOAD_BYTES = 2 * 10**9
MAX_JSON_BYTES = 4 * 2**20
TOO_LARGE = (
    f"That is too large. The limit is {MAX_UPLOAD_BYTES // 10**9} GB for a file, "
    f"{MAX_PDF_BYTES // 10**6} MB for a PDF, and {MAX_JSON_BYTES // 2**20} MiB for any other request."
)
SIGN_IN_RATE = parse("30/minute")
SESSION_RATE = parse("6000/minute")

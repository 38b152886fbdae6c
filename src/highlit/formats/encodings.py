"""Tell a text's encoding from its bytes. chardet decides; this module picks what it is shown."""

import codecs
import re
from collections.abc import Iterable
from itertools import chain
from typing import IO

from highlit.errors import InputError

# What programs save text in. With every encoding in the race, a few accents often fit a rare one best.
_CANDIDATES = (
    *("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *(f"cp{page}" for page in (874, 932, 949, *range(1250, 1259))),
    *(f"iso8859-{part}" for part in (2, 5, 6, 7, 8)),
    *("mac-roman", "mac-cyrillic", "koi8-r", "koi8-u", "gb18030", "big5hkscs", "euc_jis_2004"),
)
_BLOCK, _CONTEXT = 2**16, 32
_ACCENTS = re.compile(rb"[\x80-\xff](?:[\0-\x7f]{0,%d}+[\x80-\xff])*+" % (2 * _CONTEXT))
_DECLARATION = re.compile(rb"(<\?xml[^>]*>)?")
_CONTROLS = bytes([*range(9), *range(14, 32)])  # old e-mail is full of them, and chardet would say "binary"


def encoding_of(stream: IO[bytes]) -> str:
    blocks = iter(lambda: stream.read(_BLOCK) + stream.readline(_BLOCK), b"")
    evidence = start = next(blocks, b"")
    wide = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or start.count(0) > len(start) / 10
    if not wide:
        evidence = _DECLARATION.findall(start[:200])[0] + _near_accents(chain([start], blocks))
        if _is_utf8(evidence):
            return "utf-8"
    import chardet

    guesses = chardet.detect_all(evidence, True, max_bytes=len(evidence), include_encodings=_CANDIDATES)
    scores = {codecs.lookup(one["encoding"]).name: one["confidence"] for one in guesses if one["encoding"]}
    if not scores:
        raise InputError("this does not look like text. If it is, name its encoding, such as utf-8.")
    # A few accents fit many encodings, and Western Windows is by far the commonest. Text in another language
    # scores under half as well in it; Mac Roman is for the same languages, so a small lead counts.
    best = next(iter(scores))
    close = scores[best] * (0.98 if best == "mac-roman" else 0.7)
    return "cp1252" if scores.get("cp1252", -1) >= close else best


def _near_accents(blocks: Iterable[bytes]) -> bytes:
    """chardet scores only the start of its input, where plain ASCII would drown a few or late accents."""
    evidence = b""
    for block in blocks:
        if len(evidence) > _BLOCK:
            break
        if not block.isascii():
            spans = (found.span() for found in _ACCENTS.finditer(block))
            evidence += b"".join(block[max(start - _CONTEXT, 0) : end + _CONTEXT] for start, end in spans)
    return evidence.translate(None, _CONTROLS)


def _is_utf8(evidence: bytes) -> bool:
    """Even with a stray byte: that is refused with its line, where another encoding would garble the rest."""
    text = evidence.decode("utf-8", "ignore")
    stray = len(evidence) - len(text.encode())
    return stray <= (len(text) - len(text.encode("ascii", "ignore"))) / 2

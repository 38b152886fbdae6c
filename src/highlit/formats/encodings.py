"""Tell a text's encoding from its bytes."""

import codecs
import re
from collections.abc import Iterable
from itertools import chain
from typing import IO

from highlit.errors import InputError

_BLOCK, _EVIDENCE_BYTES = 2**16, 2**20
_CONTROLS = re.compile(rb"[\x01-\x08\x0e-\x1f]")
_CONTEXT_WORDS = 8
# Text that really is Polish or Turkish scores under half as well in cp1252.
_NEARLY_AS_LIKELY = 0.7


def encoding_of(stream: IO[bytes]) -> str:
    import chardet

    blocks = iter(lambda: stream.read(_BLOCK) + stream.readline(_BLOCK), b"")
    start = next(blocks, b"")
    # UTF-16 cannot be cut at line feeds.
    wide = start.startswith((b"\xff\xfe", b"\xfe\xff")) or start.count(0) > len(start) / 10
    # Control characters say nothing about an encoding, and old e-mail is full of them.
    evidence = start if wide else _CONTROLS.sub(b"", _accented(chain([start], blocks)) or start)
    if not wide and start.count(0) < len(start) / 100:
        evidence = evidence.replace(b"\0", b"")  # a stray one must not make the little evidence look binary
    if not wide and _is_mostly_utf8(evidence):
        return "utf-8"
    # Ordinary text can look like UTF-7 or HZ, and a short Windows file like one from DOS.
    eras = chardet.EncodingEra.ALL & ~(chardet.EncodingEra.DOS | chardet.EncodingEra.MAINFRAME)
    guesses = chardet.detect_all(
        evidence,
        ignore_threshold=True,
        encoding_era=eras,
        max_bytes=len(evidence) + 1,
        prefer_superset=True,
        exclude_encodings=("utf-7", "hz"),
    )
    if guesses[0]["encoding"] is None:
        raise InputError("this does not look like text. If it is, name its encoding, such as utf-8.")
    least = _NEARLY_AS_LIKELY * guesses[0]["confidence"]
    likely = [
        codecs.lookup(name).name
        for one in guesses
        if (name := one["encoding"]) and one["confidence"] >= least
    ]
    # A few accents fit many encodings, and the one of Western Windows is by far the commonest.
    return "cp1252" if "cp1252" in likely else likely[0]


def _is_mostly_utf8(evidence: bytes) -> bool:
    """One stray byte must be refused with its line, or every other accent in the file would be garbled."""
    text = evidence.decode("utf-8", "ignore")
    stray = len(evidence) - len(text.encode())
    return 0 < stray <= (len(text) - len(text.encode("ascii", "ignore"))) / 2


def _accented(blocks: Iterable[bytes]) -> bytes:
    """The words near accents, which the rest would drown. The first can come after a gigabyte."""
    evidence = bytearray()
    for block in blocks:
        if len(evidence) > _EVIDENCE_BYTES:
            break
        if not block.isascii():
            evidence += b"".join(_near_accents(line) for line in block.splitlines(True) if not line.isascii())
    return bytes(evidence)


def _near_accents(line: bytes) -> bytes:
    words = line.split(b" ")
    accented = (place for place, word in enumerate(words) if not word.isascii())
    near = {one for place in accented for one in range(place - _CONTEXT_WORDS, place + _CONTEXT_WORDS + 1)}
    return b" ".join(word for place, word in enumerate(words) if place in near)

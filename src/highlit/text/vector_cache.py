"""An encoder's vectors by the hash of their text, so that no text is encoded twice."""

import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from hashlib import blake2b
from typing import Any

import numpy as np
from numpy.typing import NDArray

from highlit.text import cache

Vector = NDArray[np.float16]
MOST_BYTES = 16 << 30  # room for two million abstracts; past it, nothing more is written
MOST_UNWRITTEN = 1_000_000  # vectors, or about a gigabyte
_BATCH = 900  # under SQLite's limit on parameters
_UNWRITTEN: dict[tuple[str, bytes], bytes] = {}


class VectorCache:
    """Damage or a full disk costs only time. What cannot be written is kept until the program ends."""

    def __init__(self, model: str) -> None:
        self.name = f"vectors-{_hash(model).hex()}.sqlite"

    def get(self, texts: Sequence[str]) -> dict[str, Vector]:
        text_of = {_hash(text): text for text in texts}
        keys = list(text_of)
        rows = [
            row
            for i in range(0, len(keys), _BATCH)
            for batch in [keys[i : i + _BATCH]]
            for row in self._run(
                f"SELECT key, vector FROM vectors WHERE key IN ({','.join('?' * len(batch))})", [batch]
            )
            or ()
        ]
        rows += [(key, vector) for key in keys if (vector := _UNWRITTEN.get((self.name, key)))]
        return {text_of[key]: np.frombuffer(vector, np.float16) for key, vector in rows}

    def lacking(self, texts: Sequence[str]) -> list[str]:
        """Each text that has no vector yet, once."""
        known = self.get(texts)
        return [text for text in dict.fromkeys(texts) if text not in known]

    def put(self, vectors: dict[str, Vector]) -> None:
        rows = [(_hash(text), vector.tobytes()) for text, vector in vectors.items()]
        path = cache.folder() / self.name
        full = path.exists() and path.stat().st_size > MOST_BYTES
        if rows and (full or self._run("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows) is None):
            room = max(MOST_UNWRITTEN - len(_UNWRITTEN), 0)
            _UNWRITTEN.update(((self.name, key), vector) for key, vector in rows[:room])

    def _run(self, sql: str, parameters: Iterable[Sequence[Any]]) -> list[Any] | None:
        """The rows found, or None if it failed."""
        path = cache.folder() / self.name
        try:
            with closing(sqlite3.connect(path, timeout=30)) as db, db:
                db.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB NOT NULL)")
                return [row for values in parameters for row in db.execute(sql, values)]
        except sqlite3.OperationalError:  # busy, full or read-only
            return None
        except sqlite3.DatabaseError:
            with suppress(OSError):
                path.unlink()
            return None


def _hash(text: str) -> bytes:
    return blake2b(text.encode("utf-8", "surrogatepass"), digest_size=12).digest()

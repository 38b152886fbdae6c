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
MOST_BYTES = 16 << 30  # room for two million abstracts; past it, nothing more is kept
_BATCH = 900  # under SQLite's limit on parameters


class VectorCache:
    """Damage or a full disk costs only time: what cannot be read or kept is encoded again."""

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
        ]
        return {text_of[key]: np.frombuffer(vector, np.float16) for key, vector in rows}

    def lacking(self, texts: Sequence[str]) -> list[str]:
        """Each text that has no vector yet, once."""
        known = self.get(texts)
        return [text for text in dict.fromkeys(texts) if text not in known]

    def put(self, vectors: dict[str, Vector]) -> None:
        rows = [(_hash(text), vector.tobytes()) for text, vector in vectors.items()]
        path = cache.folder() / self.name
        if rows and not (path.exists() and path.stat().st_size > MOST_BYTES):
            self._run("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)

    def _run(self, sql: str, parameters: Iterable[Sequence[Any]]) -> list[Any]:
        path = cache.folder() / self.name
        try:
            with closing(sqlite3.connect(path, timeout=30)) as db, db:
                db.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB NOT NULL)")
                return [row for values in parameters for row in db.execute(sql, values)]
        except sqlite3.OperationalError:  # busy, full or read-only
            return []
        except sqlite3.DatabaseError:
            with suppress(OSError):
                path.unlink()
            return []


def _hash(text: str) -> bytes:
    return blake2b(text.encode("utf-8", "surrogatepass"), digest_size=12).digest()

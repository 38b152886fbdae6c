"""Full texts and links. A work has the latest that any of its records was given."""

from typing import Any

from highlit.project import checks
from highlit.project.answers import Attachment
from highlit.project.stored.database import AMONG, Database, now


def store(db: Database, row: int, name: str = "", url: str = "", pdf: bytes | None = None) -> None:
    db.run("REPLACE INTO attachments VALUES (?, ?, ?, ?, ?)", row, name, url, now(), pdf)


def describe(db: Database, rows: list[int]) -> Attachment | None:
    name, url, size = _latest(db, rows, "name, url, coalesce(length(pdf), 0)") or ("", "", 0)
    url = url if checks.is_web_link(url) else ""  # the file may have been made by other means
    return Attachment(name, url, size) if url or size else None


def pdf(db: Database, rows: list[int]) -> bytes | None:
    (content,) = _latest(db, rows, "pdf") or (None,)
    return None if content is None else bytes(content)


def _latest(db: Database, rows: list[int], columns: str) -> Any:
    return db.one(
        f"SELECT {columns} FROM attachments WHERE row {AMONG} ORDER BY time DESC LIMIT 1", str(rows)
    )

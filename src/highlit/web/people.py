"""Who may come in: invitations and sessions, kept as hashes in the user's own folder, never in a project."""

import json
import secrets
import time
from dataclasses import asdict, dataclass, replace
from hashlib import sha256
from pathlib import Path
from threading import RLock
from typing import Literal

from platformdirs import user_state_path

from highlit.disk import replacing
from highlit.errors import InputError

DAY = 24 * 60 * 60
INVITATION_SECONDS = 7 * DAY
SESSION_SECONDS = 90 * DAY


@dataclass(frozen=True)
class Pass:
    """A reviewer's right to one project or, with no project, the owner's right to all."""

    kind: Literal["invitation", "session"]
    digest: str
    expires: float
    project: str | None = None
    name: str = ""


def digest(secret: str) -> str:
    # A secret is 256 random bits, so a slow password hash would add nothing.
    return sha256(secret.encode("utf-8", "replace")).hexdigest()


class People:
    """The passes to the projects in one folder, and the name under which its owner decides in each."""

    def __init__(self, folder: Path) -> None:
        self.key = digest(str(folder.resolve()))[:16]
        self.path = user_state_path("highlit", appauthor=False) / "people" / f"{self.key}.json"
        stored = json.loads(self.path.read_bytes()) if self.path.exists() else {}
        self._passes = [Pass(**one) for one in stored.get("passes", [])]
        self.owner_names: dict[str, str] = stored.get("owner_names", {})
        self._lock = RLock()

    def passes(self) -> list[Pass]:
        now = time.time()
        return [one for one in self._passes if one.expires > now]

    def holding(self, secret: str, kind: str = "session") -> list[Pass]:
        wanted = digest(secret)
        return [one for one in self.passes() if one.kind == kind and one.digest == wanted]

    def invite(self, project: str | None = None, name: str = "") -> str:
        """A secret that signs one browser in. It replaces an unused invitation to the same person."""
        secret = secrets.token_urlsafe(32)
        new = Pass("invitation", digest(secret), time.time() + INVITATION_SECONDS, project, name)
        with self._lock:
            same = (new.kind, project, name)
            self._store([*(one for one in self.passes() if (one.kind, one.project, one.name) != same), new])
        return secret

    def sign_in(self, invitation: str, session: str) -> tuple[str, Pass]:
        """Spend an invitation on a new session, which keeps the other projects of the browser's old one."""
        with self._lock:
            spent, held = self.holding(invitation, "invitation"), self.holding(session)
            if not spent:
                raise InputError("This link has been used, revoked or left for a week. Ask for a new one.")
            if spent[0].project and any(one.project is None for one in held):
                raise InputError(
                    "This browser is the owner's. Send the link to the reviewer: it is still unused."
                )
            secret = secrets.token_urlsafe(32)
            rights = [*(one for one in held if one.project != spent[0].project), *spent]
            expires = time.time() + SESSION_SECONDS
            new = [replace(one, kind="session", digest=digest(secret), expires=expires) for one in rights]
            self._store([one for one in self.passes() if one not in spent + held] + new)
        return secret, new[-1]

    def sign_out(self, session: str) -> None:
        with self._lock:
            self._store([one for one in self.passes() if one.digest != digest(session)])

    def revoke(self, project: str, name: str) -> None:
        with self._lock:
            self._store([one for one in self.passes() if (one.project, one.name) != (project, name)])

    def forget(self, project: str) -> None:
        """A new project must not inherit the reviewers of a deleted one with its name."""
        with self._lock:
            if self.owner_names.pop(project, None) or any(one.project == project for one in self._passes):
                self._store([one for one in self.passes() if one.project != project])

    def name_owner(self, project: str, name: str) -> None:
        with self._lock:
            self.owner_names[project] = name
            self._store(self.passes())

    def _store(self, passes: list[Pass]) -> None:
        stored = {"passes": [asdict(one) for one in passes], "owner_names": self.owner_names}
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with replacing(self.path) as file:
            file.write(json.dumps(stored).encode())
        self._passes = passes

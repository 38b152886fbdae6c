"""The small part of a project, read whole whenever it changes: settings, classes and keywords."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

from highlit.errors import InputError, one_of
from highlit.project import checks
from highlit.project.answers import Labels, Stage
from highlit.project.stored.database import Database
from highlit.records import Keyword, Task

ME = "me"
MAX_CLASSES = 1000


@dataclass(frozen=True)
class Settings:
    """`votes` is that of the stage under way."""

    task: Task
    multilabel: bool = False
    criteria: str = ""
    votes: int = 1
    method: str = "default"
    options: Mapping[str, Any] = field(default_factory=dict)
    query: str = "auto"
    encoder: str = "auto"
    seed: int = 0
    recall: float = 0.95
    confidence: float = 0.95
    reasons: tuple[str, ...] = ()
    stage: Stage = "abstract"
    prepared: bool = False


class Setup:
    def __init__(self, db: Database) -> None:
        self.stored = {name: json.loads(value) for name, value in db.all("SELECT name, value FROM settings")}
        known = {one.name: self.stored[one.name] for one in fields(Settings) if one.name in self.stored}
        known["reasons"] = tuple(known.get("reasons", ()))
        first = _checked(Settings(**known))
        later = int(self.stored.get("full_text_votes", first.votes))
        self.votes: dict[Stage, int] = {"abstract": first.votes, "full_text": later}
        self.settings = replace(first, votes=self.votes[first.stage])
        self.stopping_edition: int = self.stored.get("stopping_edition", 1)
        classes = db.all("SELECT key, name, description FROM classes ORDER BY rowid")
        self.names: dict[str, str] = {key: name for key, name, _ in classes}
        self.keys: dict[str, str] = {name: key for key, name, _ in classes}
        self.classes: Labels = tuple(self.keys)
        self.descriptions: dict[str, str] = {name: about for _, name, about in classes if about}
        self._keywords = db.all("SELECT reviewer, text, label FROM keywords WHERE NOT removed ORDER BY rowid")

    @property
    def spellings(self) -> set[str]:
        """The classes' names, and their first ones, so that a file reads the same after a renaming."""
        return {*self.classes, *self.names}

    def owner(self, reviewer: str | None) -> str:
        """Whose keywords a reviewer adds and sees, besides the shared ones, which have no owner."""
        return checks.name(reviewer, "reviewer") if self.settings.votes > 1 and reviewer is not None else ""

    def keywords(self, reviewer: str | None) -> tuple[Keyword, ...]:
        owners = "", self.owner(reviewer)
        seen = [row for row in self._keywords if self.settings.votes == 1 or row[0] in owners]
        # A reviewer's own word overrides the shared one.
        seen.sort(key=lambda row: bool(row[0]))
        by_word = {text.casefold(): Keyword(text, self.names.get(key)) for _, text, key in seen}
        return tuple(by_word.values())

    def known(self, label: Any) -> str:
        if not self.classes:
            raise InputError(f"Unknown label {label!r:.60}: this project has no classes yet. Add them first.")
        return one_of(self.keys, checks.name(label, "label"), "label")

    def labels(self, label: Any) -> Labels:
        """What a person typed as a decision, checked, in the order of the classes."""
        chosen = {self.known(name) for name in checks.names(label, "label")}
        if len(chosen) != 1 and not self.settings.multilabel:
            raise InputError(f"A document has exactly one label in this project, not {len(chosen)}.")
        return tuple(name for name in self.classes if name in chosen)


def _checked(settings: Settings) -> Settings:
    """The file may have been changed by other means."""
    usual = vars(Settings("screen"))
    if odd := [name for name, value in vars(settings).items() if type(value) is not type(usual[name])]:
        raise TypeError(f"The setting {odd[0]} has the wrong type.")
    return settings


def store_settings(db: Database, **values: Any) -> None:
    db.run_many("REPLACE INTO settings VALUES (?, ?)", ((k, json.dumps(v)) for k, v in values.items()))
    db.changed("setup")


def store_class(db: Database, name: str, description: str = "", key: str = "") -> str:
    if db.one("SELECT 1 FROM classes WHERE name = ?", name):
        raise InputError(f"There is a class {name!r} already.")
    if db.one("SELECT count(*) FROM classes")[0] >= MAX_CLASSES:
        raise InputError(
            f"A project holds at most {MAX_CLASSES:,} classes. Is the label column the right one?"
        )
    key = key or name
    while db.one("SELECT 1 FROM classes WHERE key = ?", key):
        key += "'"
    db.run("INSERT INTO classes VALUES (?, ?, ?)", key, name, description)
    db.changed("setup")
    db.changed("pile")
    return key

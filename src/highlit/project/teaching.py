"""What a person tells a project apart from decisions: settings, classes and keywords."""

import json
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from highlit.errors import InputError, pick, whole
from highlit.project import checks, machine
from highlit.project.answers import STAGES
from highlit.project.encoding import Encoding
from highlit.project.rules import voting
from highlit.project.stored.database import now
from highlit.project.stored.setup import Settings, Setup, store_class, store_settings
from highlit.records import Keyword

MAX_VOTES = 100


def _options(value: Any) -> dict[str, Any]:
    try:
        return dict(json.loads(json.dumps(dict(value or {}), allow_nan=False, ensure_ascii=False).encode()))
    except (TypeError, ValueError):
        raise InputError(f"The options must map names to plain values, not {value!r:.60}.") from None


_CHECKS: dict[str, Callable[[Any], Any]] = {
    "multilabel": partial(checks.flag, what="multilabel"),
    "criteria": lambda value: checks.prose("" if value is None else value, "criteria"),
    "votes": partial(whole, what="number of votes", least=1, most=MAX_VOTES),
    "method": partial(checks.name, what="method"),
    "options": _options,
    "query": partial(checks.name, what="query"),
    "encoder": partial(checks.place, what="encoder"),
    "seed": partial(whole, what="seed"),
    "recall": lambda value: 1.0 if value == 1 else checks.share(value, "recall target"),
    "confidence": partial(checks.share, what="confidence"),
    "reasons": partial(checks.names, what="exclusion reason"),
}


class Teaching(Encoding):
    def configure(self, *, reviewer: str | None = None, **changes: Any) -> Settings:
        """Change settings, all of them or none. A new method starts from its own default options.

        `votes` is for the stage under way, and for any later one that has not been given its own. Fewer are
        refused if that would show an open vote of anyone but `reviewer`.
        """
        changes = {name: pick(_CHECKS, name, "setting")(value) for name, value in changes.items()}
        with self._db.writing():
            setup = self._setup()
            before = setup.settings
            if changes.get("method", before.method) != before.method:
                changes.setdefault("options", {})
            after = replace(before, **changes)
            if changes.keys() & {"method", "options", "query"}:
                _check_learner(after)
            if after.multilabel != before.multilabel:
                self._check_multilabel(after.multilabel)
            if changes.pop("votes", before.votes) != before.votes:
                self._change_votes(setup, after.votes, reviewer)
            inferred = [part for part in setup.stored["inferred"] if part not in changes]
            store_settings(self._db, **changes, inferred=inferred)
            machine.trust(changes.get("encoder", "none"), *machine.places(changes.get("options", {})))
        self._keep_prepared(wait=False)
        return after

    def add_class(self, name: str, description: str = "") -> None:
        self._needs("classify", "Adding a class")
        with self._db.writing():
            store_class(self._db, checks.name(name, "class name"), checks.prose(description, "description"))

    def rename_class(self, old: str, new: str) -> None:
        """Decisions, highlights and keywords follow."""
        self._needs("classify", "Renaming a class")
        with self._db.writing():
            old, new = self._setup().known(old), checks.name(new, "class name")
            if new != old and new in self.classes:
                raise InputError(f"There is a class {new!r} already.")
            self._db.run("UPDATE classes SET name = ? WHERE name = ?", new, old)
            self._db.changed("setup")
            self._db.changed("pile")

    def describe_class(self, name: str, description: str) -> None:
        with self._db.writing():
            values = checks.prose(description, "description"), self._setup().known(name)
            self._db.run("UPDATE classes SET description = ? WHERE name = ?", *values)
            self._db.changed("setup")

    def keywords(self, reviewer: str | None = None) -> list[Keyword]:
        return list(self._setup().keywords(reviewer))

    def add_keywords(self, label: str, words: str | Iterable[str], *, reviewer: str | None = None) -> None:
        """Words or phrases that speak for a class. In blind voting, a named reviewer's stay private."""
        with self._db.writing():
            setup = self._setup()
            self._store_keywords(words, setup.keys[setup.known(label)], reviewer)

    def strike_out(self, words: str | Iterable[str], *, reviewer: str | None = None) -> None:
        """Words that the model must ignore."""
        with self._db.writing():
            self._store_keywords(words, None, reviewer)

    def remove_keywords(self, words: str | Iterable[str], *, reviewer: str | None = None) -> None:
        with self._db.writing():
            setup = self._setup()
            for word in _phrases(words):
                found = self._db.one(
                    """SELECT rowid FROM keywords WHERE folded = ?1 AND NOT removed
                       AND (reviewer IN ('', ?2) OR ?3) ORDER BY reviewer DESC""",
                    *(word.casefold(), setup.owner(reviewer), setup.settings.votes == 1),
                )
                if not found:
                    raise InputError(f"{word!r} is not a keyword.")
                self._db.run("UPDATE keywords SET removed = 1, time = ? WHERE rowid = ?", now(), *found)
            self._db.changed("setup")

    def _store_keywords(self, words: Any, key: str | None, reviewer: str | None) -> None:
        owner = self._setup().owner(reviewer)
        rows = [(word.casefold(), owner, word, key, now()) for word in _phrases(words)]
        self._db.run_many("REPLACE INTO keywords VALUES (?, ?, ?, ?, 0, ?)", rows)
        self._db.changed("setup")

    def _change_votes(self, setup: Setup, votes: int, reviewer: str | None) -> None:
        pile, stage, stored = self._pile(), setup.settings.stage, setup.stored
        prefix = "full_text_" if stage == "full_text" else ""
        eras = dict(stored.get(f"{prefix}eras", stored.get("eras", ())))
        eras[pile.votes[stage]] = pile.catch_up()
        stages = STAGES if stage == "abstract" and "full_text_votes" not in stored else [stage]
        works = (live for at in stages for live in pile.all_live(at))
        closing = (live for live in works if voting.closed(live, votes))
        if bared := sum(bool(voting.secret_voters(live, eras) - {reviewer}) for live in closing):
            raise InputError(f"Fewer votes would lay bare the open ones. Records still waiting: {bared:,}.")
        store_settings(self._db, **{f"{prefix}votes": votes, f"{prefix}eras": list(eras.items())})
        self._db.changed("pile")

    def _check_multilabel(self, wanted: bool) -> None:
        self._needs("classify", "More than one label a document")
        if not wanted and self._db.one("SELECT 1 FROM log WHERE json_array_length(labels) != 1 LIMIT 1"):
            raise InputError(
                "Some documents have been given several labels or none, so multilabel must stay on."
            )


def _phrases(words: Any) -> tuple[str, ...]:
    phrases = [" ".join(checks.prose(word, "keyword").split()) for word in checks.several(words)]
    return checks.names(phrases, "keyword")


def _check_learner(settings: Settings) -> None:
    from highlit.learn import methods, query

    methods.make(settings.method, settings.seed, settings.options)
    query.check(settings.query, settings.method)

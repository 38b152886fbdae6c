"""Records on their way out, with people's decisions and the model's predictions kept apart."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import Any

from highlit.errors import InputError
from highlit.project import checks
from highlit.project.answers import Prediction, Stage
from highlit.project.base import Base
from highlit.project.rules import voting
from highlit.project.rules.voting import UNDECIDED, Outcome
from highlit.project.stored.copies import is_earlier_copy
from highlit.project.stored.pile import Pile
from highlit.project.stored.shelf import BATCH
from highlit.project.viewpoint import Decision, Viewpoint, filled
from highlit.records import RELEVANT, Progress, Record, Result

Row = tuple[int, Record, Outcome, tuple[str, ...]]


class Exporting(Base):
    def export(self, path: str | PathLike[str], *, format: str | None = None, **which: Any) -> int:
        """Write `results(**which)` to a file, whose name gives the format. Returns how many there were."""
        from highlit.formats import check_target, write

        target = self._target(path)
        format = check_target(target, format)
        return write(self.results(**which), target, format=format, multilabel=self.multilabel)

    def results(
        self,
        *,
        decision: Decision = None,
        predictions: bool = True,
        stage: Stage | None = None,
        progress: Progress | None = None,
    ) -> Iterator[Result]:
        """Each work in screening, each input row in classification, in import order, with settled labels."""
        seen = self._seen(stage=stage)
        pile, wanted, abstracts = seen.pile, seen.matcher(decision), _outcomes(seen.pile, "abstract")
        rows = _works(pile, abstracts) if self.task == "screen" else _input_rows(pile, abstracts)
        if seen.stage == "full_text":
            full_texts = _outcomes(pile, "full_text")
            rows = (_after_full_text(*row, full_texts) for row in rows)
        predicted = self._predicted(seen) if predictions else None

        def stream() -> Iterator[Result]:
            for row, record, outcome, merged_ids in rows:
                if wanted(outcome):
                    result = _result(pile, row, record, outcome, merged_ids)
                    if predicted:
                        guess = predicted(pile.shelf.position(row))
                        result = replace(result, prediction=guess.labels, probabilities=guess.probabilities)
                    yield result
                if progress and row % BATCH == 0:
                    progress(pile.shelf.position(row), len(pile.shelf))
            if progress:
                progress(len(pile.shelf), len(pile.shelf))

        return stream()

    def backup(self, path: str | PathLike[str]) -> None:
        """Copy the project as it is at this moment, whoever is working on it.

        An existing file is replaced only if it is an earlier copy in which nobody has worked since.
        """
        target = self._target(path)
        if os.path.exists(f"{target}-wal"):  # noqa: PTH110 (never raises)
            raise InputError(f"{target} is in use. Close it, or choose another name.")
        if os.path.isfile(target) and target.stat().st_size and not is_earlier_copy(target, self._db):  # noqa: PTH113
            raise InputError(
                f"{target} exists, and holds things that this project lacks. Choose another name."
            )
        self._db.copy_to(target)

    def _target(self, path: str | PathLike[str]) -> Path:
        target = checks.path(path)
        if self._db.owns(target):
            raise InputError(f"{target} is the project itself. Choose another name.")
        return target

    def _predicted(self, seen: Viewpoint) -> Callable[[int], Prediction] | None:
        """None where the model has had nothing to learn from."""
        setup, pile = seen.setup, seen.pile
        with pile.view("abstract", None) as view:
            taught = view.states["decided"] or setup.keywords(None) or setup.settings.criteria
        enough = len(setup.classes) >= (1 if setup.settings.multilabel else 2)
        if not (len(pile.shelf) and enough and (taught or setup.settings.task == "classify")):
            return None
        from highlit.project.learning import models

        with self._models().loop(seen) as loop:
            probabilities, lesson = loop.probabilities(), loop.lesson

        @lru_cache(maxsize=1)
        def batch(number: int) -> list[Prediction]:
            return models.predictions(lesson, probabilities[number * BATCH : (number + 1) * BATCH])

        return lambda position: batch(position // BATCH)[position % BATCH]


def _outcomes(pile: Pile, stage: Stage) -> dict[int, Outcome]:
    with pile.view(stage, None) as view:
        return dict(view.outcomes)


def _result(pile: Pile, row: int, record: Record, outcome: Outcome, merged_ids: tuple[str, ...]) -> Result:
    if outcome is UNDECIDED:
        return Result(record, merged_ids=merged_ids)
    said = () if outcome.state == "conflict" else outcome.basis
    return Result(
        replace(record, labels=outcome.labels, highlights=pile.highlights(outcome.marks, row)),
        reviewers=tuple(dict.fromkeys(line.reviewer for line in said if outcome.labels is not None)),
        note=voting.notes(said),
        reason=voting.reason(said),
        merged_ids=merged_ids,
    )


def _works(pile: Pile, outcomes: Mapping[int, Outcome]) -> Iterator[Row]:
    others: dict[int, list[int]] = defaultdict(list)
    for row, work in pile.merged.items():
        others[work].append(row)
    for row, record in pile.shelf.walk():
        if row not in pile.merged:
            copies = [pile.shelf.whole(other) for other in others.get(row, ())]
            yield (
                row,
                filled([record, *copies]),
                outcomes.get(row, UNDECIDED),
                tuple(one.id for one in copies),
            )


def _input_rows(pile: Pile, outcomes: Mapping[int, Outcome]) -> Iterator[Row]:
    """Identical texts share a person's decision, but each keeps what it was imported with."""
    own = {line.row: line for one in outcomes.values() for line in one.basis + one.marks if line.imported}
    shared = {work: _without_imports(outcomes[work]) for work in {*pile.merged.values()} if work in outcomes}
    for row, record in pile.shelf.walk():
        outcome = shared.get(pile.work(row)) or outcomes.get(row, UNDECIDED)
        if pile.work(row) in shared and (line := own.get(row)):
            if line.labels is not None and all(one.imported for one in outcome.basis):
                outcome = Outcome("decided", line.labels, (line,), (line,))
            elif line.labels is None:
                outcome = outcome._replace(marks=(*outcome.marks, line))
        yield row, record, outcome, ()


def _without_imports(outcome: Outcome) -> Outcome:
    by_people = tuple(line for line in outcome.basis if not line.imported)
    marks = tuple(line for line in outcome.marks if not line.imported)
    return outcome._replace(basis=by_people or outcome.basis[:1], marks=marks)


def _after_full_text(
    row: int, record: Record, abstract: Outcome, merged_ids: tuple[str, ...], outcomes: Mapping[int, Outcome]
) -> Row:
    """An included abstract's label is that of its full text. Both decisions go out as fields too."""
    final = outcomes.get(row, UNDECIDED) if abstract.labels == (RELEVANT,) else None
    stages = {"abstract_decision": _word(abstract), "full_text_decision": _word(final) if final else ""}
    outcome = final._replace(marks=final.marks + abstract.marks) if final else abstract
    return row, replace(record, fields={**record.fields, **stages}), outcome, merged_ids


def _word(outcome: Outcome) -> str:
    return outcome.labels[0] if outcome.labels else outcome.state

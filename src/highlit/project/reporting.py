"""How far the work has come. None of it needs a model."""

from collections import Counter
from itertools import accumulate
from typing import TYPE_CHECKING

from highlit.project.answers import Stage, Status
from highlit.project.documents import reason
from highlit.project.encoding import Encoding
from highlit.records import IRRELEVANT, RELEVANT

if TYPE_CHECKING:
    from highlit.learn.accuracy import Accuracy, Point
    from highlit.learn.stopping import Verdict


class Reporting(Encoding):
    def status(self, *, reviewer: str | None = None, stage: Stage | None = None) -> Status:
        (setup, pile), encoder = self._state(), self.encoder_status()
        stage = setup.stage(stage)
        with pile.view(stage, setup.viewer(reviewer)) as view:
            return Status(
                task=setup.settings.task,
                stage=stage,
                records=len(pile.shelf),
                documents=view.states.total(),
                duplicates=len(pile.merged),
                doubtful=pile.doubtful,
                decided=view.states["decided"],
                undecided=view.states["undecided"],
                skipped=view.states["skipped"],
                maybe=view.states["maybe"],
                waiting=view.states["waiting"],
                conflicts=view.states["conflict"],
                not_retrieved=view.states["not_retrieved"],
                classes={name: view.classes[name] for name in setup.classes},
                highlights=view.highlights,
                reviewers=tuple(pile.reviewers),
                encoder=encoder,
                training=bool(self._loaded_models and self._loaded_models.training),
            )

    def stopping(
        self, recall: float | None = None, confidence: float | None = None, *, reviewer: str | None = None
    ) -> "Verdict":
        """Whether the screening of titles and abstracts may stop. Only settled decisions count."""
        from highlit.learn.stopping import Target
        from highlit.project import drawing

        self._needs("screen", "A stopping rule")
        setup, pile = self._state()
        target = Target(
            setup.settings.recall if recall is None else recall,
            setup.settings.confidence if confidence is None else confidence,
        )
        with pile.view("abstract", None) as view:
            # While votes are open no stop is safe, and the team's order would give away something of them.
            reader = setup.viewer(reviewer) if view.states["waiting"] else None
            review = drawing.review(setup, pile, view, reader)
        return review.verdict(target)

    def recall_curve(self, *, reviewer: str | None = None) -> list[int]:
        """How many relevant records had been found after each decision."""
        self._needs("screen", "A recall curve")
        pile = self._pile()
        with pile.view("abstract", self._setup().viewer(reviewer)) as view:
            read = [
                (one.basis[0].seq, one.labels) for one in view.outcomes.values() if one.labels is not None
            ]
        return list(accumulate(int(labels == (RELEVANT,)) for _, labels in sorted(read)))

    def accuracy(self, *, reviewer: str | None = None) -> "Accuracy":
        """Judged on the documents that were drawn at random, by what the model said before they were read."""
        from highlit.learn.accuracy import Check, estimate

        self._needs("classify", "An estimate of accuracy")
        setup = self._setup()
        viewer, checks = setup.viewer(reviewer), []
        with self._pile().view("abstract", viewer) as view:
            for outcome in view.outcomes.values():
                # Another reviewer's model has learnt from their open votes.
                own = (line for line in outcome.basis if viewer in (None, line.reviewer))
                drawn = next((line for line in own if line.predicted is not None), None)
                if drawn and outcome.labels is not None:
                    checks.append(
                        ((drawn.trained_on or 0, drawn.seq), {*(drawn.predicted or ())} == {*outcome.labels})
                    )
        return estimate(
            [Check(when[0], correct) for when, correct in sorted(checks)], setup.settings.confidence
        )

    def learning_curve(self, *, reviewer: str | None = None) -> tuple["Point", ...]:
        return self.accuracy(reviewer=reviewer).curve

    def exclusion_reasons(self, *, stage: Stage | None = None) -> dict[str, int]:
        """How many works were excluded for each reason, commonest first. "" counts those with none."""
        with self._pile().view(self._setup().stage(stage), None) as view:
            excluded = [one.basis for one in view.outcomes.values() if one.labels == (IRRELEVANT,)]
        return dict(sorted(Counter(map(reason, excluded)).items(), key=lambda item: (-item[1], item[0])))

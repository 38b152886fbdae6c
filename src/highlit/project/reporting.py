"""How far the work has come. None of it needs a model."""

from collections import Counter
from itertools import accumulate
from typing import TYPE_CHECKING

from highlit.project.answers import Stage, Status
from highlit.project.encoding import Encoding
from highlit.project.rules.voting import reason
from highlit.records import IRRELEVANT, RELEVANT

if TYPE_CHECKING:
    from highlit.learn.accuracy import Accuracy, Point
    from highlit.learn.stopping import Verdict


class Reporting(Encoding):
    def status(self, *, reviewer: str | None = None, stage: Stage | None = None) -> Status:
        seen, encoder = self._seen(reviewer, stage), self.encoder_status()
        setup, pile = seen.setup, seen.pile
        with seen.view() as view:
            return Status(
                task=setup.settings.task,
                stage=seen.stage,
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
        from highlit.project.learning import arrays

        self._needs("screen", "A stopping rule")
        seen = self._seen(reviewer, "abstract")
        target = arrays.target(seen, recall, confidence)
        with seen.settled() as view:
            # While votes are open no stop is safe, and the team's order would give away something of them.
            review = arrays.review(seen, view, seen.viewer if view.states["waiting"] else None)
        return review.verdict(target)

    def recall_curve(self, *, reviewer: str | None = None) -> list[int]:
        """How many relevant records had been found after each decision."""
        self._needs("screen", "A recall curve")
        with self._seen(reviewer, "abstract").view() as view:
            read = [(one.basis[0].seq, one.labels) for one in view.outcomes.values() if one.labels]
        return list(accumulate(int(labels == (RELEVANT,)) for _, labels in sorted(read)))

    def accuracy(self, *, reviewer: str | None = None) -> "Accuracy":
        """Judged on the documents that were drawn at random, by what the model said before they were read."""
        from highlit.learn.accuracy import Check, estimate

        self._needs("classify", "An estimate of accuracy")
        seen, checks = self._seen(reviewer, "abstract"), []
        with seen.view() as view:
            for _, labels, basis, _ in view.outcomes.values():
                # Another reviewer's model has learnt from their open votes.
                own = (line for line in basis if seen.viewer in (None, line.reviewer))
                drawn = next((line for line in own if line.predicted is not None), None)
                if drawn and labels is not None:
                    checks.append((drawn.trained_on or 0, drawn.seq, {*(drawn.predicted or ())} == {*labels}))
        ordered = [Check(trained_on, correct) for trained_on, _, correct in sorted(checks)]
        return estimate(ordered, seen.setup.settings.confidence)

    def learning_curve(self, *, reviewer: str | None = None) -> tuple["Point", ...]:
        return self.accuracy(reviewer=reviewer).curve

    def exclusion_reasons(self, *, stage: Stage | None = None) -> dict[str, int]:
        """How many works were excluded for each reason, commonest first. "" counts those with none."""
        with self._seen(stage=stage).settled() as view:
            excluded = [one.basis for one in view.outcomes.values() if one.labels == (IRRELEVANT,)]
        return dict(sorted(Counter(map(reason, excluded)).items(), key=lambda item: (-item[1], item[0])))

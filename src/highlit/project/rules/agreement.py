"""How far reviewers agree beyond chance."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from statistics import fmean

from highlit.project.answers import Agreement
from highlit.project.rules import voting
from highlit.project.rules.line import Line

Votes = Mapping[str, Hashable]
"""Each reviewer's answer on one document."""


def blind_votes(history: Sequence[Line], needed: int) -> Votes:
    """The votes as they stood when the last was cast. Changes made after that were not blind."""
    if not voting.closed(voting.standing(history), needed):
        return {}
    void = voting.undone(history)
    votes: dict[str, Hashable] = {}
    for line in history:
        if line.uid not in void and not line.imported:
            if line.action in voting.VOTES:
                votes[line.reviewer] = line.answer
            elif line.action in ("skip", "unlabel"):
                votes.pop(line.reviewer, None)
            if len(votes) == needed:
                return votes
    return {}


def measure(documents: Sequence[Votes]) -> Agreement | None:
    """Cohen's κ if the same two people voted throughout, or else Krippendorff's α for nominal data."""
    if not documents:
        return None
    reviewers = tuple(sorted({name for votes in documents for name in votes}))
    agreed = fmean(len(set(votes.values())) == 1 for votes in documents)
    if len(reviewers) == 2:
        name, observed, expected = "Cohen's kappa", 1 - agreed, _by_chance_in_pair(documents, *reviewers)
    else:
        name = "Krippendorff's alpha"
        each = [list(votes.values()) for votes in documents]
        observed = fmean([_differing(own) for own in each], [len(own) for own in each])
        expected = _differing([answer for own in each for answer in own])
    return Agreement(name, 1 - observed / expected if expected else None, len(documents), agreed, reviewers)


def _by_chance_in_pair(documents: Sequence[Votes], *pair: str) -> float:
    first, second = (Counter(votes[name] for votes in documents) for name in pair)
    return 1 - sum(first[answer] * second[answer] for answer in first) / len(documents) ** 2


def _differing(answers: Sequence[Hashable]) -> float:
    """The share of pairs of answers that differ."""
    return 1 - sum(n * (n - 1) for n in Counter(answers).values()) / (len(answers) * (len(answers) - 1))

"""The stopping rule's answer, in numbers and in words."""

from dataclasses import dataclass, replace

METHOD = (
    "The stopping rule was a randomised test of recall. Each record was given a random number in advance. "
    "Records were read in the order of the model's ranking, and a record could stay unread only if its "
    "number fell below a threshold, which was lowered for every relevant record found after it. The "
    "thresholds were calculated exactly, so that the probability of stopping with less than {recall} recall "
    "is at most {risk}, whatever the quality of the ranking and however often the rule is consulted. The "
    "reviewers' decisions are taken as correct."
)


@dataclass(frozen=True)
class Verdict:
    """`to_read` is the reading still needed if it turns up nothing relevant; each find may add to it.

    `to_settle` is the part of it that was skipped or left open. `at_most_left` holds with the stated
    confidence, and is None until it is safe to stop. `estimated_left` is a rough guide that plays no part
    in the verdict, and is None while there is too little to go by.
    """

    safe: bool
    recall: float
    confidence: float
    records: int
    read: int
    found: int
    unread: int
    to_read: int
    to_settle: int
    estimated_left: float | None
    at_most_left: int | None
    summary: str = ""
    statement: str = ""


def in_words(verdict: Verdict) -> Verdict:
    """Adds a `summary` for the reviewer and a `statement` for a methods section."""
    if not verdict.records:
        return replace(
            verdict, summary="There are no records yet.", statement="No records had been imported."
        )
    progress = (
        f"Of {_records(verdict.records)}, {verdict.read:,} had been screened and "
        f"{verdict.found:,} found relevant."
    )
    if not verdict.unread:
        return replace(verdict, summary="Every record has been read.", statement=progress)
    summary, outcome = _met(verdict) if verdict.safe else _not_met(verdict)
    method = METHOD.format(recall=_percent(verdict.recall), risk=_percent(1 - verdict.confidence))
    guess = _guess(verdict.estimated_left)
    return replace(verdict, summary=summary + guess, statement=f"{method} {progress} {outcome}{guess}")


def _met(verdict: Verdict) -> tuple[str, str]:
    claim = (
        f"with {_percent(verdict.confidence)} confidence, at least {_percent(verdict.recall)} of the "
        f"relevant records have been found, and the {_records(verdict.unread)} left unread may hold "
        f"{f'at most {verdict.at_most_left:,}' if verdict.at_most_left else 'no'} more."
    )
    return f"You can stop: {claim}", f"The rule was met: {claim}"


def _not_met(verdict: Verdict) -> tuple[str, str]:
    rest = f"another {_records(verdict.to_read)}, or more if some prove relevant."
    summary = f"Keep reading: the stopping rule needs {rest}"
    if verdict.to_settle:
        summary += f" That includes {verdict.to_settle:,} skipped or left open, which you must go back to."
    return summary, f"The rule had not been met: it needed {rest}"


def _guess(left: float | None) -> str:
    if left is None:
        return " It is too early to estimate how many are still to find."
    amount = "fewer than one" if left < 1 else f"roughly {float(f'{round(left):.2g}'):,.0f}"
    return f" The recent rate of finds suggests {amount} still to find."


def _records(count: int) -> str:
    return f"{count:,} record{'s' * (count != 1)}"


def _percent(share: float) -> str:
    return f"{100 * float(share):g}%"

"""The stopping rule's answer, in numbers and in words."""

from dataclasses import dataclass

from highlit.learn.stopping.target import Target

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

    `at_most_left` holds with the stated confidence, and is None until it is safe to stop. `estimated_left`
    is a rough guide that plays no part in the verdict, and is None while there is nothing to go by.
    """

    safe: bool
    recall: float
    confidence: float
    records: int
    read: int
    found: int
    unread: int
    to_read: int
    estimated_left: float | None
    at_most_left: int | None
    summary: str
    statement: str


def word_verdict(
    target: Target, *, found: int, read: int, unread: int, to_read: int, estimated_left: float | None
) -> Verdict:
    safe = read > 0 and to_read == 0
    at_most_left = min(target.may_miss(found), unread) if safe else None
    recall, confidence = _percent(target.recall), _percent(target.confidence)
    aim = f"at least {recall} of the relevant records, with {confidence} confidence"
    progress = f"Of {_records(read + unread)}, {read:,} had been screened and {found:,} found relevant."
    if safe and not unread:
        summary = "Every record has been read."
        statement = f"{progress} No record was left unread."
    else:
        if safe:
            summary = f"You can stop: you have found {aim}. {_left(at_most_left, unread)}"
            outcome = f"The stopping rule was met, so the review found {aim}. {_left(at_most_left, unread)}"
        else:
            rest = f"{_records(to_read)} more if none of them is relevant"
            summary = f"Keep reading: {rest}.{_guess(estimated_left)}" if unread else "There are no records."
            outcome = f"The stopping rule, which asks for {aim}, had not been met: it needed {rest}."
        method = METHOD.format(recall=recall, risk=_percent(1 - target.confidence))
        statement = f"{method} {progress} {outcome}{_guess(estimated_left)}"
    return Verdict(
        safe=safe,
        recall=float(target.recall),
        confidence=float(target.confidence),
        records=read + unread,
        read=read,
        found=found,
        unread=unread,
        to_read=to_read,
        estimated_left=estimated_left,
        at_most_left=at_most_left,
        summary=summary,
        statement=statement,
    )


def _left(at_most: int | None, unread: int) -> str:
    return f"At that confidence, the {_records(unread)} left unread may hold at most {at_most:,} relevant."


def _guess(left: float | None) -> str:
    if left is None:
        return ""
    amount = "fewer than one" if left < 1 else f"roughly {left:,.0f}"
    return f" The recent rate of finds suggests {amount} relevant among the unread."


def _records(count: int) -> str:
    return f"{count:,} record{'s' * (count != 1)}"


def _percent(share: float) -> str:
    return f"{100 * float(share):g}%"

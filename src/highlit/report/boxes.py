"""What the boxes of the flow diagram say, in the words of the PRISMA 2020 template."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

from highlit.report.counts import Flow

MOST_ITEMS = 25  # sources or reasons listed by name; the rest are summed in one line
LONGEST_NAME = 200

HEADING = "Identification of studies via databases and registers"
CREDIT = (
    "Template: Page MJ, McKenzie JE, Bossuyt PM, et al. The PRISMA 2020 statement: an updated guideline for "
    "reporting systematic reviews. BMJ 2021;372:n71. doi: 10.1136/bmj.n71. CC BY 4.0."
)


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    indent: int = 0


@dataclass(frozen=True, slots=True)
class Step:
    """A box in the main column, and the box of what leaves the review there."""

    phase: str
    main: list[Line]
    side: list[Line]


def steps(flow: Flow) -> list[Step]:
    identified = [_count("Records identified", flow.identified, " from:"), *_items(flow.sources, "sources")]
    excluded = [_count("Records excluded*", flow.excluded)]
    excluded += _if_any("Records awaiting a decision", flow.unsettled)
    missing = [_count("Reports not retrieved", flow.not_retrieved)]
    missing += _if_any("Reports awaiting assessment", flow.awaiting)
    rejected = [_count("Reports excluded", sum(flow.reasons.values()), ":" if flow.reasons else "")]
    rejected += _items(flow.reasons, "reasons")
    included = ("Studies included in review†", "Reports of included studies")
    return [
        Step("Identification", identified, [Line("Records removed before screening:"), *_removed(flow)]),
        Step("Screening", [_count("Records screened", flow.screened)], excluded),
        Step("Screening", [_count("Reports sought for retrieval", flow.sought)], missing),
        Step("Screening", [_count("Reports assessed for eligibility", flow.assessed)], rejected),
        Step("Included", [_count(name, flow.included) for name in included], []),
    ]


def footnotes(flow: Flow) -> list[str]:
    notes = [
        "* Each by a reviewer's or an imported decision; the model excluded none.",
        "† Each report is counted as one study.",
    ]
    if flow.unread and flow.stopped:
        notes.append("‡ Left unread when the stopping rule was met.")
    elif flow.unread:
        notes.append("‡ The stopping rule has not been met, so relevant records may be among them.")
    return [*notes, CREDIT]


def _removed(flow: Flow) -> list[Line]:
    automatic, other = "Records marked as ineligible by automation tools", "Records removed for other reasons"
    if not flow.unread:
        rest = {automatic: 0, other: 0}
    elif flow.stopped:
        rest = {f"{automatic}, left unread‡": flow.unread, other: 0}
    else:
        rest = {automatic: 0, "Records not screened‡": flow.unread}
    removed = {"Duplicate records removed": flow.duplicates} | rest
    return [_count(name, count, indent=1) for name, count in removed.items()]


def _count(name: str, count: int, after: str = "", *, indent: int = 0) -> Line:
    # No-break spaces keep a count on one line.
    return Line(f"{name} (n\u00a0=\u00a0{count:,}){after}", indent)


def _if_any(name: str, count: int) -> list[Line]:
    return [_count(name, count)] if count else []


def _items(counts: Mapping[str, int], plural: str) -> list[Line]:
    items = list(counts.items())
    if len(items) > MOST_ITEMS:
        items.sort(key=lambda item: -item[1])
        rest = items[MOST_ITEMS - 1 :]
        items[MOST_ITEMS - 1 :] = [(f"{len(rest):,} other {plural}", sum(count for _, count in rest))]
    return [_count(_printable(name), count, indent=1) for name, count in items]


def _printable(name: str) -> str:
    """One line without control characters, which XML forbids, or direction overrides."""
    kept = (c if c.isprintable() or c in "\u200c\u200d" else " " for c in unicodedata.normalize("NFC", name))
    text = " ".join("".join(kept).split())
    text = text if len(text) <= LONGEST_NAME else text[: LONGEST_NAME - 1] + "…"
    # After a right-to-left name, a left-to-right mark keeps the count's bracket with the count.
    return text + "\u200e" if any(unicodedata.bidirectional(c) in ("R", "AL") for c in text) else text

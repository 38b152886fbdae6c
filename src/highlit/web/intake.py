"""A first look at a file, before it is imported."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import islice

from highlit.errors import InputError
from highlit.formats import Source, screening_label
from highlit.formats.names import PROSE, normal
from highlit.records import Record, Task

LOOKED_AT = 2000
REFERENCE_FORMATS = ("asreview", "bibtex", "endnote", "endnote-xml", "nbib", "pubmed-xml", "ris", "wos")
SAMPLE = 3
SAMPLE_CHARS = 5000


@dataclass(frozen=True)
class Text:
    text: str
    title: str = ""


@dataclass(frozen=True)
class Preview:
    """What the first records hold. `task` is None if they do not tell; `problem` is why they are refused."""

    problem: str = ""
    format: str = ""
    columns: dict[str, str] = field(default_factory=dict)
    available: list[str] = field(default_factory=list)
    records: int = 0
    more: bool = False
    missing_text: int = 0
    labels: dict[str, int] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)
    sample: list[Text] = field(default_factory=list)
    task: Task | None = None


def preview(source: Source) -> Preview:
    try:
        records = list(islice(source, LOOKED_AT + 1))
    except InputError as error:
        return Preview(str(error), available=source.header)
    seen = records[:LOOKED_AT]
    labels = Counter(label for record in seen for label in record.labels or ())
    return Preview(
        format=source.format,
        columns=source.columns,
        available=source.header,
        records=len(seen),
        more=len(records) > len(seen),
        missing_text=sum(not record.text.strip() for record in seen),
        labels=dict(labels.most_common()),
        skipped=source.skipped,
        sample=[Text(record.text[:SAMPLE_CHARS], record.title[:SAMPLE_CHARS]) for record in seen[:SAMPLE]],
        task=_task(source, seen, list(labels)),
    )


def _task(source: Source, records: list[Record], labels: list[str]) -> Task | None:
    cited = any(record.title and (record.citation.authors or record.citation.doi) for record in records)
    literature = (
        cited or source.format in REFERENCE_FORMATS or "abstract" in source.columns.get("text", "").lower()
    )
    try:
        for label in labels:
            screening_label(label)
    except InputError:
        return "classify"
    if literature or any("relevant" in label.lower() for label in labels):
        return "screen"
    if labels:
        return "classify"
    # Posts, mails and product reviews have titles too, but their text goes by another name.
    titled = any(record.title for record in records)
    return "screen" if titled and normal(source.columns.get("text", "")) not in PROSE else None

"""Where in a journal a record stands: volume, issue and pages. And its DOI."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

from highlit.dedup.agreement import DIFFERENT, PARTLY, SAME, UNKNOWN, Agreement, equality
from highlit.records import Citation

LONGEST = 200  # characters read of each field

_DOI = re.compile(r"10\.\d{4,9}/\S+")
# The end of the journal's name can spill into the volume: "Drug Discovery. 9".
_VOLUME = re.compile(r"\s*(?:vol(?:ume)?\s*|(?!sup)[^\d(]+\.\s*)?0*(\d+)(?![\d)])", re.IGNORECASE)
_ISSUE = re.compile(r"\s*(?:(?:no|issue)\.?\s*)?0*(\d+)", re.IGNORECASE)
_SUPPLEMENT = re.compile(r"sup|\bs\d|\ds\b|abstr|sp\. iss|^\d+\)", re.IGNORECASE)
_SUPPLEMENT_NUMBER = re.compile(r".*?\bs(?:up[a-z]*)?[\s._]*(\d+)", re.IGNORECASE)
_PAGES = re.compile(
    r"\s*(?:pp?\.\s*)?([A-Za-z]*)[ -]?(\d{1,12})[A-Za-z]?(?:\s*[-‐-―]+\s*[A-Za-z]*(\d{1,12}))?"
)
# Ovid can lose the first page ("Suppl-29" for S417-29), and a spreadsheet turns "11-9" into "11-Sep".
_LAST_ONLY = re.compile(r"\s*(?:Suppl|t)-(\d{1,12})")
_DATE = re.compile(r"jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Pages:
    """0 stands for a page that is not known. `ending` is the last page as written, often cut short."""

    first: int = 0
    last: int = 0
    ending: str = ""
    prefix: str = ""

    @classmethod
    def of(cls, written: str) -> "Pages":
        if found := _LAST_ONLY.match(written):
            return cls(ending=found[1])
        if not (found := _PAGES.match(written)) or _DATE.search(written):
            return cls()
        prefix, first, ending = found[1], found[2], found[3] or ""
        return cls(int(first), _last_page(first, ending), ending, prefix)

    @property
    def count(self) -> int:
        return max(self.last - self.first + 1, 1) if self.first else 0

    @property
    def article_number(self) -> bool:
        """Such as e12724 or a1754. A capital, as in A1754, is a page of meeting abstracts."""
        return self.prefix.islower() and self.first >= 1000 and self.count == 1


def compare_pages(a: Pages, b: Pages) -> Agreement:
    if a.first and a.first == b.first:
        return SAME
    if not (a.first or a.ending) or not (b.first or b.ending):
        return UNKNOWN
    if _same_end(a, b) or _same_end(b, a):
        return PARTLY
    # An article can have both a number and pages in print.
    return UNKNOWN if a.article_number != b.article_number and a.first and b.first else DIFFERENT


def _same_end(a: Pages, b: Pages) -> bool:
    # With the first page damaged, all that is left of "125-8" is its 8.
    return a.last == b.last != 0 or (a.first < 10 and bool(a.ending) and str(b.last).endswith(a.ending))


@dataclass(frozen=True, slots=True)
class Place:
    volume: str
    issue: str
    pages: Pages
    supplement: bool
    supplement_number: str

    @classmethod
    def of(cls, citation: Citation) -> "Place":
        volume, issue, pages = citation.volume[:LONGEST], citation.issue[:LONGEST], citation.pages[:LONGEST]
        if not (volume or issue or pages):
            return _NOWHERE
        if "no pagination" in volume and not pages:  # Embase then has the article number as the issue
            issue, pages = "", issue
        found = Pages.of(pages)
        supplement = any(map(_SUPPLEMENT.search, (volume, issue))) or found.prefix == "S"
        return cls(
            volume=_number(_VOLUME, volume),
            issue="" if _DATE.search(issue) else _number(_ISSUE, issue),
            pages=found,
            supplement=supplement or pages.startswith("Suppl"),
            supplement_number=_number(_SUPPLEMENT_NUMBER, f"{volume} {issue}"),
        )


_NOWHERE = Place("", "", Pages(), False, "")


def compare_issues(a: Place, b: Place) -> Agreement:
    if equality(a.supplement_number, b.supplement_number) == DIFFERENT:
        return DIFFERENT
    if any(not x.pages.first and x.issue == str(y.pages.first) for x, y in ((a, b), (b, a))):
        return UNKNOWN  # an article number in the issue's field
    return equality(a.issue, b.issue)


def place_keys(citation: Citation) -> tuple[str, str]:
    """Volume and first page; and with them what unrelated journals seldom share by chance too."""
    volume = citation.volume and _number(_VOLUME, citation.volume[:LONGEST])
    if not volume or not (pages := _PAGES.match(citation.pages[:LONGEST])):
        return "", ""
    start = f"{volume}:{pages[2].lstrip('0')}"
    return start, f"{start}:{_last_page(pages[2], pages[3] or '')}:{citation.year}:{citation.journal[:1]}"


def _last_page(first: str, ending: str) -> int:
    return int(first[: max(len(first) - len(ending), 0)] + ending)


def _number(pattern: re.Pattern[str], text: str) -> str:
    found = pattern.match(text)
    return found[1] if found else ""


def read_doi(written: str) -> str:
    found = written and _DOI.search(unquote(written[:LONGEST]).lower())
    return found[0].replace("\\", "").rstrip(".,;") if found else ""

"""Two records set side by side, field by field."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from rapidfuzz import fuzz

from highlit.dedup.agreement import DIFFERENT, PARTLY, SAME, UNKNOWN, Agreement, equality
from highlit.dedup.authors import Authors, compare_authors, read_authors
from highlit.dedup.journals import compare_journals
from highlit.dedup.places import Place, compare_issues, compare_pages, read_doi
from highlit.dedup.titles import Title, likeness, numbered_apart
from highlit.dedup.words import letters, plain
from highlit.records import Record

_YEAR = re.compile(r"\b(?:1[5-9]|20)\d\d\b")
_MEETING = re.compile(r"conference(?::| abstract)|meeting abstract|\[abstract", re.IGNORECASE)
_NOTICE = re.compile(r"erratum|correction|retraction of", re.IGNORECASE)
ARTICLE_PAGES = 3  # two works do not both cover the same three pages
_MOST_PAGES = 40  # of an article whose pages identify it
_LONG_TITLE = 60  # letters
_SHORTEST_ABSTRACT = 100  # letters; less is a placeholder such as "No abstract available"
_LONGEST_ABSTRACT = 2000  # characters that are compared


@dataclass(frozen=True, slots=True)
class Profile:
    """A record's fields, each in the form in which it is compared. Equal ones may differ in `text`."""

    title: Title
    authors: Authors
    year: int
    journal: str
    place: Place
    doi: str
    url: str
    text: str = field(compare=False)
    meeting: bool
    notice: bool

    @classmethod
    def of(cls, record: Record) -> "Profile":
        citation = record.citation
        year = _YEAR.search(citation.year)
        return cls(
            title=Title.of(record.title),
            authors=read_authors(citation.authors),
            year=int(year[0]) if year else 0,
            journal=citation.journal,
            place=Place.of(citation),
            doi=read_doi(citation.doi),
            url=citation.url,
            text=record.text,
            meeting=bool(_MEETING.search(f"{citation.kind} {citation.journal} {record.title}")),
            notice=bool(_NOTICE.search(citation.kind)),
        )

    @property
    def presented(self) -> bool:
        """At a meeting, or in a supplement, where meetings print their abstracts."""
        return self.meeting or self.place.supplement


class Comparison:
    def __init__(self, a: Profile, b: Profile) -> None:
        self.a, self.b = a, b
        self.title = likeness(a.title, b.title)
        self.authors = compare_authors(a.authors, b.authors)
        self.year = _compare_years(a.year, b.year)
        self.journal = compare_journals(a.journal, b.journal)
        self.volume = equality(a.place.volume, b.place.volume)
        self.issue = compare_issues(a.place, b.place)
        self.pages = compare_pages(a.place.pages, b.place.pages)
        self.doi = equality(a.doi, b.doi)

    @cached_property
    def abstract(self) -> Agreement:
        """Dearer than all the other fields together, so compared only when a rule asks."""
        return _compare_abstracts(self.a.text, self.b.text)

    @property
    def other_kind(self) -> bool:
        """An article and its erratum or reply, or two parts of a series."""
        a, b = self.a.title, self.b.title
        return a.kind != b.kind or (self.shared_pages < ARTICLE_PAGES and numbered_apart(a, b))

    @property
    def distinctive(self) -> bool:
        return self.a.title.distinctive and self.b.title.distinctive

    @property
    def long_titles(self) -> bool:
        return min(len(self.a.title.key), len(self.b.title.key)) >= _LONG_TITLE

    @property
    def same_place(self) -> bool:
        return self.pages == SAME and self._same_volume

    @property
    def pinned(self) -> bool:
        return self.doi == SAME or self.same_place

    @property
    def shared_pages(self) -> int:
        """How many pages both records cover, if they end together. Letters and abstracts share one or two."""
        a, b = self.a.place.pages, self.b.place.pages
        # Online-only papers all start at 1, and some databases give an abstract its whole session's pages.
        own = all(pages.first > 1 and pages.count <= _MOST_PAGES for pages in (a, b))
        return min(a.count, b.count) if own and a.last == b.last and self._same_volume else 0

    @property
    def _same_volume(self) -> bool:
        # The volume field is often damaged; the journal and year then say the same.
        return (self.volume == SAME and self.year != DIFFERENT) or (self.journal == SAME == self.year)

    @property
    def meeting(self) -> bool:
        return self.a.presented or self.b.presented

    @property
    def abstract_and_article(self) -> bool:
        """One is from a meeting or a supplement, and the other is a full paper in a regular issue."""
        other = self.b if self.a.presented else self.a
        return self.a.presented != self.b.presented and other.place.pages.count >= ARTICLE_PAGES


def _compare_years(a: int, b: int) -> Agreement:
    """PARTLY for neighbouring years: a paper is often online the year before it is in print."""
    if not a or not b:
        return UNKNOWN
    return {0: SAME, 1: PARTLY}.get(abs(a - b), DIFFERENT)


def _compare_abstracts(a: str, b: str) -> Agreement:
    if a == b and len(a) >= 2 * _SHORTEST_ABSTRACT:
        return SAME
    short, long = sorted((letters(plain(text[:_LONGEST_ABSTRACT])) for text in (a, b)), key=len)
    if len(short) < _SHORTEST_ABSTRACT:
        return UNKNOWN
    # Cut to one length, since databases append copyright lines or truncate.
    score = fuzz.ratio(short, long[: len(short)], score_cutoff=80)
    return SAME if score >= 95 else PARTLY if score >= 80 else DIFFERENT

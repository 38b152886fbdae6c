"""When two records are certainly one work, when they cannot be, and when a person should look."""

from enum import IntEnum

from highlit.dedup.agreement import DIFFERENT, PARTLY, SAME, UNKNOWN
from highlit.dedup.comparison import Comparison
from highlit.dedup.titles import Likeness

_ARTICLE_PAGES = 3  # two works do not both cover the same three pages
_LONG_ARTICLE_PAGES = 5  # nor does an exchange of letters run to five


class Proof(IntEnum):
    NONE = 0
    DESCRIBED = 1  # all that is known agrees, but nothing pins the work down
    LOCATED = 2  # the records also name the same pages or DOI


def conflicts(c: Comparison) -> list[str]:
    """The fields that speak for two works. One is enough to prevent a merge, even through a third record."""
    pinned = c.same_place or c.doi == SAME
    found = {
        "DOIs": c.doi == DIFFERENT,
        "years": _years_conflict(c),
        "journals": c.journal == DIFFERENT and not pinned,
        "volumes": c.volume == DIFFERENT and not (c.doi == SAME and c.pages != DIFFERENT),
        "issues": c.issue == DIFFERENT and c.doi != SAME and not (c.same_place and c.distinctive),
        "pages": c.pages == DIFFERENT and not _repaginated(c),
        "authors": c.authors == DIFFERENT and not _one_article(c),
        "publication types": not pinned and _types_conflict(c),
    }
    return [field for field, differs in found.items() if differs]


def _years_conflict(c: Comparison) -> bool:
    if c.doi == SAME:
        return False
    return c.year == DIFFERENT or (c.year == PARTLY and c.volume != SAME and not _ahead_of_print(c))


def _ahead_of_print(c: Comparison) -> bool:
    early, late = sorted((c.a, c.b), key=lambda side: side.year)
    unplaced = not early.place.volume and not early.place.issue and not early.meeting
    return unplaced and bool(late.place.volume) and c.journal == SAME and c.abstract == SAME


def _repaginated(c: Comparison) -> bool:
    """Online, a paper starts at page 1. A DOI alone proves little: a whole supplement can share one."""
    return c.doi == SAME and (1 in (c.a.place.pages.first, c.b.place.pages.first) or c.abstract == SAME)


def _one_article(c: Comparison) -> bool:
    """Beyond doubt, even if one database names the study group and the other its members."""
    pinned = c.same_place or c.doi == SAME
    titled = c.title >= Likeness.RESPELT and c.distinctive
    return pinned and titled and (c.shared_pages >= _LONG_ARTICLE_PAGES or c.abstract == SAME)


def _types_conflict(c: Comparison) -> bool:
    return c.a.notice != c.b.notice or (c.pages != PARTLY and c.abstract_and_article)


def proof(c: Comparison) -> Proof:
    if c.other_kind or conflicts(c):
        return Proof.NONE
    if _located(c):
        return Proof.LOCATED
    return Proof.DESCRIBED if _described(c) else Proof.NONE


def _located(c: Comparison) -> bool:
    if not (c.same_place or c.doi == SAME):
        return False
    if c.title >= Likeness.RESPELT:
        return _same_text_there(c)
    if c.authors != SAME or c.title == Likeness.DIFFERENT:
        return False
    # One team often has several abstracts with like titles on a page, so there the title must match.
    if c.shared_pages >= _ARTICLE_PAGES and (c.doi == SAME or c.journal >= PARTLY):
        return c.title == Likeness.EXTENDED or c.abstract != DIFFERENT
    return c.title == Likeness.EXTENDED and (c.abstract == SAME or (c.shared_pages == 2 and not c.meeting))


def _same_text_there(c: Comparison) -> bool:
    """The title and the place match. A letter and its reply can share both, so the authors decide."""
    if c.shared_pages >= _ARTICLE_PAGES and c.distinctive:
        return True
    if c.authors == SAME:
        exact = c.title == Likeness.SAME and c.distinctive and c.pages == SAME
        return exact or c.abstract != DIFFERENT
    if c.authors == UNKNOWN and c.distinctive and c.title == Likeness.SAME and c.abstract != DIFFERENT:
        # With authors on one side only, the nameless record may be a reply or an erratum.
        return c.abstract == SAME or (c.same_place and c.journal != DIFFERENT) or c.pages == UNKNOWN
    return c.abstract == SAME


def _described(c: Comparison) -> bool:
    if not c.a.title.key and not c.b.title.key:
        return c.abstract == SAME and c.a.text == c.b.text
    if c.title < Likeness.RESPELT or c.abstract == DIFFERENT:
        return False
    same_journal = c.journal == SAME or (c.journal == PARTLY and c.volume == SAME)
    if not c.distinctive:
        placed = c.volume == SAME and (c.abstract == SAME or (c.authors == SAME and c.pages == PARTLY))
        return (same_journal and placed) or _copies(c)
    if c.authors == SAME and same_journal:
        return c.year == SAME or c.volume == SAME or c.abstract == SAME
    return (c.abstract == SAME and c.authors != PARTLY and _unplaced_alike(c, same_journal)) or _copies(c)


def _unplaced_alike(c: Comparison, same_journal: bool) -> bool:
    """A thesis, a preprint and a talk can share an abstract with the paper, so one named journal is a doubt."""
    return same_journal or not (c.a.journal or c.b.journal) or c.pages == SAME


def _copies(c: Comparison) -> bool:
    """Reports, theses and registry entries, where there is no journal to compare."""
    a, b = c.a, c.b
    if c.title != Likeness.SAME or a.journal or b.journal:
        return False
    signed = c.distinctive and c.authors == SAME and c.year == SAME and a.url == b.url
    return signed or (c.abstract == SAME and a.text == b.text)


def doubt(c: Comparison) -> str:
    """Why a person should compare records that were not merged; empty if they are plainly two works."""
    if c.other_kind:
        return ""
    against = conflicts(c)
    if c.title >= Likeness.RESPELT:
        alike, likely = "the same title", c.distinctive or SAME in (c.authors, c.doi, c.abstract)
    elif c.title != Likeness.DIFFERENT:
        alike, likely = "similar titles", c.authors == SAME and (not against or c.doi == SAME or c.same_place)
    else:  # a translation, or a record without a title
        alike = "the same DOI" if c.doi == SAME else "the same volume and pages"
        pinned = c.shared_pages >= _ARTICLE_PAGES or (c.doi == SAME and not c.meeting)
        titleless = not (c.a.title.key and c.b.title.key)
        likely = not against and pinned and (c.authors == SAME or titleless or c.shared_pages > 2)
    if not likely or len(against) > 1:
        return ""
    return f"They have {alike}, but " + (
        f"their {against[0]} differ." if against else "too little else agrees."
    )

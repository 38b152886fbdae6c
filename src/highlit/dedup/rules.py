"""When two records are certainly one work, when they cannot be, and when a person should look."""

from enum import IntEnum

from highlit.dedup.agreement import DIFFERENT, PARTLY, SAME, UNKNOWN
from highlit.dedup.comparison import ARTICLE_PAGES, Comparison
from highlit.dedup.titles import Likeness

_LONG_ARTICLE_PAGES = 5  # an exchange of letters, which may have one title and range, is shorter


class Proof(IntEnum):
    NONE = 0
    DESCRIBED = 1  # all that is known agrees, but nothing pins the work down
    LOCATED = 2  # the records also name the same pages or DOI


def unrelated(c: Comparison) -> bool:
    """Titles that are at most similar, and nothing else in common. Large piles hold many such pairs."""
    titled = bool(c.a.title.key or c.b.title.key)
    return titled and c.title < Likeness.RESPELT and SAME not in (c.authors, c.doi) and not c.shared_pages


def conflicts(c: Comparison) -> list[str]:
    """The fields that speak for two works. One is enough to prevent a merge, even through a third record."""
    found = {
        "DOIs": c.doi == DIFFERENT,
        "years": _years_conflict(c),
        "journals": c.journal == DIFFERENT and not c.pinned,
        "volumes": c.volume == DIFFERENT and not _misnumbered(c),
        "issues": c.issue == DIFFERENT and not _misnumbered(c),
        "pages": c.pages == DIFFERENT and not _repaginated(c),
        "authors": c.authors == DIFFERENT and not _one_article(c),
        "publication types": not c.pinned and _types_conflict(c),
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


def _misnumbered(c: Comparison) -> bool:
    """A column keeps its heading, author and page from issue to issue, so the title must be its own."""
    return c.doi == SAME or (c.same_place and c.distinctive)


def _repaginated(c: Comparison) -> bool:
    """Online, a paper starts at page 1. A DOI alone proves little: a whole supplement can share one."""
    return c.doi == SAME and (1 in (c.a.place.pages.first, c.b.place.pages.first) or c.abstract == SAME)


def _one_article(c: Comparison) -> bool:
    """Beyond doubt, even if one database names the study group and the other its members."""
    titled = c.title >= Likeness.RESPELT and c.distinctive and c.journal != DIFFERENT
    return c.pinned and titled and (c.shared_pages >= _LONG_ARTICLE_PAGES or c.abstract == SAME)


def _types_conflict(c: Comparison) -> bool:
    return c.a.notice != c.b.notice or (c.pages != PARTLY and c.abstract_and_article)


def proof(c: Comparison) -> Proof:
    if c.other_kind or conflicts(c):
        return Proof.NONE
    if _located(c):
        return Proof.LOCATED
    return Proof.DESCRIBED if _described(c) else Proof.NONE


def _located(c: Comparison) -> bool:
    if not c.pinned and c.shared_pages < ARTICLE_PAGES:
        return False
    if c.title >= Likeness.RESPELT:
        return _same_title_there(c)
    return c.title != Likeness.DIFFERENT and c.authors == SAME and _retitled_there(c)


def _same_title_there(c: Comparison) -> bool:
    """The title and the place match. A letter and its reply can share both, so the authors decide."""
    if c.distinctive and c.shared_pages >= ARTICLE_PAGES and c.authors != PARTLY:
        return True
    exact = c.distinctive and c.title == Likeness.SAME
    if c.authors == SAME:
        return (exact and c.same_place) or c.abstract != DIFFERENT
    if c.authors == UNKNOWN:
        return (exact and c.journal != DIFFERENT and c.abstract != DIFFERENT) or c.abstract == SAME
    no_letter = c.meeting or c.shared_pages > ARTICLE_PAGES
    return (c.distinctive and no_letter and c.same_place and c.abstract != DIFFERENT) or c.abstract == SAME


def _retitled_there(c: Comparison) -> bool:
    """One team often has several abstracts with like titles on one page, so a page is not enough."""
    if c.shared_pages >= ARTICLE_PAGES and (c.doi == SAME or c.journal >= PARTLY):
        return c.abstract == SAME or (c.abstract != DIFFERENT and not (c.a.meeting or c.b.meeting))
    if c.title != Likeness.EXTENDED or c.abstract == DIFFERENT:
        return False
    cut_short = c.same_place and c.a.authors == c.b.authors and c.long_titles
    return cut_short or (c.shared_pages == 2 and not c.meeting) or c.abstract == SAME


def _described(c: Comparison) -> bool:
    if not c.a.title.key and not c.b.title.key:
        return c.abstract == SAME and c.a.text == c.b.text
    if c.title < Likeness.RESPELT or c.abstract == DIFFERENT:
        return False
    if not c.a.journal and not c.b.journal:
        return _copies(c)
    if not (c.journal == SAME or (c.journal == PARTLY and c.volume == SAME) or c.pages == SAME):
        return False  # a thesis, a preprint and a talk can all share the paper's title and abstract
    if not c.distinctive:
        return c.volume == SAME and (c.abstract == SAME or (c.authors == SAME and c.pages == PARTLY))
    dated = SAME in (c.year, c.volume)
    return (c.authors == SAME and dated and not _unpaged(c)) or (c.authors != PARTLY and c.abstract == SAME)


def _unpaged(c: Comparison) -> bool:
    """With a volume but no pages, in a journal that prints them, a record may be an online supplement's."""
    bare, paged = sorted((c.a.place, c.b.place), key=lambda place: place.pages.count)
    printed = paged.pages.count >= ARTICLE_PAGES and paged.pages.first > 1 and not paged.supplement
    return bool(bare.volume) and c.pages == UNKNOWN and not bare.pages.first and printed and c.issue != SAME


def _copies(c: Comparison) -> bool:
    """Reports, theses, registry entries and bare abstracts, where there is no journal to compare."""
    a, b = c.a, c.b
    if c.title != Likeness.SAME or (c.pages != SAME and a.place != b.place):
        return False
    signed = c.distinctive and c.authors == SAME and c.year == SAME and a.url == b.url
    return signed or (c.abstract == SAME and c.authors != PARTLY and (c.distinctive or a.text == b.text))


def doubt(c: Comparison) -> str:
    """Why a person should compare records that were not merged; empty if they are plainly two works."""
    if c.other_kind:
        return ""
    against = conflicts(c)
    if c.title >= Likeness.RESPELT:
        alike, likely = "the same title", c.distinctive or SAME in (c.authors, c.doi, c.abstract)
    elif c.title != Likeness.DIFFERENT:
        alike, likely = "similar titles", c.authors == SAME and (not against or c.pinned)
    else:  # a translation, or a record without a title
        alike = "the same DOI" if c.doi == SAME else "the same volume and pages"
        pinned = c.shared_pages >= ARTICLE_PAGES or (c.doi == SAME and not c.meeting)
        titleless = not (c.a.title.key and c.b.title.key)
        likely = not against and pinned and (c.authors == SAME or titleless or c.shared_pages > 2)
    if not likely or len(against) > 1:
        return ""
    return f"They have {alike}, but " + (
        f"their {against[0]} differ." if against else "too little else agrees."
    )

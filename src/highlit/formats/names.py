"""The names that databases, tools and people give to columns. Earlier names are preferred."""

import re
import unicodedata
from functools import lru_cache

from highlit.formats.table import Names

CITATION_ROLES = ("authors", "year", "journal", "volume", "issue", "pages", "doi", "url", "kind")
ROLES = ("id", "title", "text", "label", "highlights", *CITATION_ROLES)
"""What a user can name a column for."""

_NOT_A_LETTER = re.compile(r"[\W_]+")


@lru_cache(maxsize=4096)
def normal(name: str) -> str:
    """A name without case, spaces or punctuation: "Source Title" is "sourcetitle"."""
    return _NOT_A_LETTER.sub("", unicodedata.normalize("NFKC", name).casefold()) or name.strip()


def _names(listed: str) -> tuple[str, ...]:
    return tuple(normal(name) for name in listed.split(","))


DECISIONS = _names(
    "asreview label, final included, label included, included label, included final, included, "
    "included flag, include, inclusion, include/exclude, include (y/n), include (yes/no), included (y/n), "
    "included (yes/no), relevant (y/n), screening decision, relevant, is relevant"
)
"""Columns that can only hold screening decisions."""

VERDICTS = (*DECISIONS, "decision")

CLASSES = _names(
    "class, classes, class name, category, categories, sentiment, polarity, intent, emotion, target, "
    "topic, topics, tag, tags, y, 标签"
)
"""Columns that hold labels in a file of documents, but something else in a list of references."""

PROSE = _names(
    "full text, review text, review body, review, tweet, tweet text, body, content, contents, message, "
    "sentence, comment text, comment, comments, document, post, utterance, response, feedback, texts, "
    "texte, texto, 文本, 内容, 评论"
)
"""Columns that hold the text in a file of documents, but remarks in a list of references."""

PLURALS = _names("labels, classes, categories, topics, tags")
SIGNS_OF_REFERENCES = frozenset(_names("abstract, abstract note, doi, journal, source title, pmid"))

USUAL: Names = {
    "id": _names(
        "id, record id, doc id, document id, key, identifier, uid, reference id, ref id, refid, covidence #, "
        "eid, ut (unique wos id), pmid, pui, accession number, text id, review id, tweet id"
    ),
    "title": _names(
        "title, article title, primary title, title primary, document title, item title, paper title, "
        "study title, ti, t1, headline, titel, titre, título, titulo, titolo, 标题, 题名, original title"
    ),
    "text": _names(
        "text, abstract, abstract note, abstract text, abstracts, notes abstract, ab, n2, résumé, resumen, "
        "resumo, zusammenfassung, 摘要, original abstract"
    ),
    "label": (DECISIONS[0], *_names("label text, label name, label, labels, cats"), *VERDICTS[1:]),
    "highlights": _names("highlights, rationales, spans, entities"),
    "notes": _names("notes, note, n1, research notes, user notes, personal notes, annote"),
    "authors": _names("authors, author, author names, authors primary, first authors, author full names, au"),
    "year": _names(
        "year, publication year, published year, pub year, year of publication, py, publication date, "
        "date of publication, issued"
    ),
    "journal": _names(
        "journal, source title, publication title, journal/book, journal name, journal title, "
        "periodical full, secondary title, container title, pubtitle, venue, periodical abbrev, booktitle"
    ),
    "volume": _names("volume, vol, journal volume"),
    "issue": _names("issue, journal issue"),
    "pages": _names("pages, start page, page start, first page, page, art. no., article number"),
    "last_page": _names("end page, page end, last page, other pages"),
    "doi": _names("doi, item doi"),
    "url": _names("url, link, links, document url, full text link"),
    "kind": _names("kind, document type, publication type, reference type, type of reference, item type"),
}

LAST_RESORTS = {"text": _names("description, summary"), "title": _names("subject")}
READABLE = frozenset((*USUAL["title"], *USUAL["text"], *PROSE, *LAST_RESORTS["text"]))
KNOWN = READABLE.union(CLASSES, *USUAL.values())

TOTALS = _names(
    "total, totals, grand total, total records, total count, sum, summe, gesamt, gesamtergebnis, "
    "total général, total general, total geral, totale, totaal, totalt, suma, razem, итого, всего, "
    "合计, 总计, 合計, 総計, 합계"
)
SUMMARIES = (*TOTALS, *_names("count, average, mean, median, min, max"))
"""What the rows from a row of totals down may start with."""

OWN_MARK = "merged_ids"
"""The column by which highlit knows its own exports."""

"""PubMed's XML, in: articles and books."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from highlit.formats.files import File
from highlit.formats.table import Names, Row, Table
from highlit.formats.xml_records import elements, has_element, leaves, text_of

_TITLES = ("Article/ArticleTitle", "BookDocument/ArticleTitle", "Book/BookTitle")
NAMES: Names = {
    "id": ("PMID",),
    "title": (*_TITLES, "Article/VernacularTitle"),
    "text": ("Abstract", "OtherAbstract/AbstractText"),
    "authors": ("authors",),
    "year": ("PubDate/Year", "PubDate/MedlineDate", "ArticleDate/Year"),
    "journal": ("Journal/Title", "Journal/ISOAbbreviation", "Book/BookTitle"),
    "volume": ("JournalIssue/Volume",),
    "issue": ("JournalIssue/Issue",),
    "pages": ("Pagination/MedlinePgn", "Pagination/StartPage"),
    "last_page": ("Pagination/EndPage",),
    "doi": ("doi",),
    "kind": ("PublicationTypeList/PublicationType", "BookDocument/PublicationType"),
}
_RECORDS = ("PubmedArticle", "PubmedBookArticle")
# Not ".//ArticleId": the works that an article cites have DOIs too.
_DOIS = ("*/ArticleIdList/ArticleId[@IdType='doi']", "*/Article/ELocationID[@EIdType='doi']")


def recognises(file: File) -> bool:
    return has_element(file, r"Pubmed(Book)?Article(Set)?|!ENTITY")


def read(file: File) -> Iterator[Table]:
    yield Table(((line, _row(article)) for line, article in elements(file, _RECORDS)), names=NAMES)


def _row(article: Element) -> Row:
    lists = (one for one in article.iterfind(".//AuthorList") if one.get("Type") != "editors")
    own = {
        "PMID": text_of(article.find("*/PMID")),
        "Abstract": " ".join(map(_section, article.iterfind(".//Abstract/AbstractText"))),
        "authors": [_author(author) for one in lists for author in one.iterfind("Author")],
        "doi": next((doi for path in _DOIS if (doi := text_of(article.find(path)))), ""),
    }
    row = {name: value for name, value in own.items() if value} | leaves(article)
    row.pop("Abstract/AbstractText", None)
    return row


def _section(section: Element) -> str:
    label = section.get("Label", "UNLABELLED")
    return text_of(section) if label == "UNLABELLED" else f"{label}: {text_of(section)}"


def _author(author: Element) -> str:
    given = text_of(author.find("ForeName")) or text_of(author.find("Initials"))
    name = ", ".join(filter(None, (text_of(author.find("LastName")), given)))
    return name or text_of(author.find("CollectiveName"))

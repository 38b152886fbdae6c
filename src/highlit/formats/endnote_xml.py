"""EndNote's XML, in, as EndNote, Mendeley and Zotero write it."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from highlit.formats.files import File
from highlit.formats.table import Names, Row, Table
from highlit.formats.xml_records import elements, has_element, leaves

NAMES: Names = {
    "id": ("rec-number",),
    "title": ("titles/title", "titles/translated-title", "titles/short-title"),
    "text": ("abstract",),
    "notes": ("notes", "research-notes"),
    "authors": ("authors/author",),
    "year": ("dates/year", "pub-dates/date"),
    "journal": ("titles/secondary-title", "periodical/full-title", "titles/alt-title"),
    "volume": ("volume",),
    "issue": ("number", "issue"),
    "pages": ("pages",),
    "doi": ("electronic-resource-num",),
    "url": ("related-urls/url", "web-urls/url"),
    "kind": ("ref-type-name",),
}


def recognises(file: File) -> bool:
    return has_element(file, "records")


def read(file: File) -> Iterator[Table]:
    yield Table(((line, _row(record)) for line, record in elements(file, ("record",))), names=NAMES)


def _row(record: Element) -> Row:
    kind = record.find("ref-type[@name]")
    return leaves(record) | ({} if kind is None else {"ref-type-name": kind.get("name")})

"""Stream the records of an XML file. Entities are refused, and nothing outside the file is opened."""

import re
from collections.abc import Collection, Iterator
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from highlit.formats import limits
from highlit.formats.files import File
from highlit.formats.table import PlacedError, Row

# EndNote writes these, though XML forbids them.
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]|&#x0*(?:[1-8BCEFbcef]|1[0-9A-Fa-f]);")
_INLINE = frozenset(("style", "i", "b", "u", "sub", "sup", "math", "DispFormula"))


def has_element(file: File, pattern: str) -> bool:
    """A bomb counts too, so that it is refused for what it is."""
    return file.head.lstrip().startswith("<") and bool(re.search(rf"<(\w+:)?({pattern})[\s>/]", file.head))


def elements(file: File, tags: Collection[str]) -> Iterator[tuple[int, Element]]:
    """Each outermost element with one of the tags, and its line."""
    records = _Records(tags)
    try:
        for number, chunk in enumerate(file.chunks()):
            yield from records.feed(_CONTROLS.sub(" ", chunk if number else chunk.lstrip()))
        yield from records.feed("", last=True)
    except expat.ExpatError as error:
        cause = f"this is not valid XML ({expat.ErrorString(error.code)})."
        raise PlacedError.at(error.lineno, cause) from None


def text_of(element: Element | None) -> str:
    """With the text inside italics, subscripts and the like."""
    return "" if element is None else "".join(element.itertext()).strip()


def leaves(record: Element) -> Row:
    """Every text in the record, under the names of its element and of that element's parent."""
    found: dict[str, list[str]] = {}

    def visit(parent: Element, prefix: str) -> None:
        for child in parent:
            if any(inner.tag not in _INLINE for inner in child) and not (child.text or "").strip():
                visit(child, f"{child.tag}/")
            elif text := text_of(child):
                found.setdefault(prefix + child.tag, []).append(text.replace("\r", "\n"))

    visit(record, "")
    return {name: texts[0] if len(texts) == 1 else texts for name, texts in found.items()}


class _Records:
    def __init__(self, tags: Collection[str]) -> None:
        self._parser = parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.specified_attributes = True  # a default from the DTD would be copied into every element
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.EntityDeclHandler = parser.SkippedEntityHandler = self._refuse
        self._tags, self._tree = tags, TreeBuilder()
        self._done: list[tuple[int, Element]] = []
        self._depth = self._record_depth = self._line = self._size = 0

    def feed(self, chunk: str, last: bool = False) -> list[tuple[int, Element]]:
        """The records that this chunk completes."""
        self._size += len(chunk)
        limits.check_record(self._size, self._parser.CurrentLineNumber)
        self._done = []
        self._parser.Parse(chunk, last)
        return self._done

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        tag, line = tag.rpartition(":")[2], self._parser.CurrentLineNumber
        self._depth += 1
        self._size += limits.CELL_BYTES
        limits.check(self._depth, limits.MAX_NESTING, "levels of nesting", line)
        if not self._record_depth and tag in self._tags:
            self._record_depth, self._line, self._tree = self._depth, line, TreeBuilder()
            self._parser.CharacterDataHandler = self._tree.data
        if self._record_depth:
            self._tree.start(tag, attributes)

    def _end(self, tag: str) -> None:
        if self._record_depth:
            element = self._tree.end(tag.rpartition(":")[2])
            if self._depth == self._record_depth:
                self._done.append((self._line, element))
                self._parser.CharacterDataHandler = None
                self._record_depth = self._size = 0
        self._depth -= 1

    def _refuse(self, name: str, *_: object) -> None:
        cause = f"it uses the XML entity {name[:40]!r}. The limit for entities is none: they can hide a bomb."
        raise PlacedError.at(self._parser.CurrentLineNumber, cause)

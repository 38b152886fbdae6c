"""Stream the records of an XML file. Entities are refused, and nothing outside the file is opened."""

import re
from collections.abc import Collection, Iterator
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from highlit.errors import InputError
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
            records.feed(_CONTROLS.sub(" ", chunk if number else chunk.lstrip()))
            yield from records.take()
        records.parser.Parse("", True)
        yield from records.take()
    except expat.ExpatError as error:
        raise PlacedError.at(
            error.lineno, f"this is not valid XML ({expat.ErrorString(error.code)})."
        ) from None
    except PlacedError:
        raise
    except InputError as error:
        raise PlacedError.at(records.parser.CurrentLineNumber, error) from None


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
        self.parser = expat.ParserCreate()
        self.parser.buffer_text = True
        self.parser.StartElementHandler, self.parser.EndElementHandler = self._start, self._end
        self.parser.EntityDeclHandler = self._refuse
        self.parser.SkippedEntityHandler = self._refuse
        self._tags, self._tree = tags, TreeBuilder()
        self._done: list[tuple[int, Element]] = []
        self._depth = self._record_depth = self._line = self._size = 0

    def feed(self, chunk: str) -> None:
        self._size += len(chunk)
        limits.check(self._size, limits.MAX_RECORD_CHARS, "characters in a record")
        self.parser.Parse(chunk, False)

    def take(self) -> list[tuple[int, Element]]:
        done, self._done = self._done, []
        return done

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        self._depth += 1
        if self._depth > limits.MAX_NESTING:
            raise InputError(f"over the limit of {limits.MAX_NESTING} levels of nesting.")
        if not self._record_depth and tag in self._tags:
            self._record_depth, self._line, self._tree = (
                self._depth,
                self.parser.CurrentLineNumber,
                TreeBuilder(),
            )
            self.parser.CharacterDataHandler = self._tree.data
        if self._record_depth:
            self._tree.start(tag, attributes)

    def _end(self, tag: str) -> None:
        if self._record_depth:
            element = self._tree.end(tag.rpartition(":")[2])
            if self._depth == self._record_depth:
                self._done.append((self._line, element))
                self.parser.CharacterDataHandler = None
                self._record_depth = self._size = 0
        self._depth -= 1

    def _refuse(self, name: str, *_: object) -> None:
        raise InputError(
            f"it uses the XML entity {name[:40]!r}. The limit for entities is none: they can hide a bomb."
        )

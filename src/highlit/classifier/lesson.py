"""The arguments of `fit`, as a lesson."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from numpy.typing import NDArray

from highlit.classifier.inputs import as_list, is_missing
from highlit.classifier.labels import Labels, Names, plain
from highlit.errors import InputError
from highlit.learn.protocol import Example, Lesson
from highlit.records import Highlight, Keyword, Record
from highlit.text.spans import locate


def lesson_of(
    records: Sequence[Record], labels: Any, highlights: Any, keywords: Any, descriptions: Any
) -> tuple[Lesson, NDArray[Any]]:
    """The lesson, and its classes as the user gave them."""
    given = Labels.of(labels, len(records))
    words, told = _by_class(keywords, "keywords"), _by_class(descriptions, "descriptions")
    classes = given.classes([*words, *told])
    names = Names(classes)
    if highlights is None:
        highlights = [record.highlights for record in records]
    marks = as_list(highlights, "lists of highlights", len(records))
    examples = (
        Example(row, tuple(names[label] for label in own), _located(records[row], marks[row], row, names))
        for row, own in enumerate(given.sets)
        if own is not None
    )
    lesson = Lesson(
        "classify",
        tuple(names.values()),
        tuple(examples),
        tuple(Keyword(word, names[label]) for label, own in words.items() for word in own),
        descriptions={names[label]: " ".join(own) for label, own in told.items()},
        multilabel=given.multilabel,
    )
    return lesson, classes


def hints_as_texts(lesson: Lesson) -> list[Record]:
    """Something to read where there is no text at all: each class's name and its keywords."""
    return [
        Record(text=text)
        for name in lesson.classes
        for text in (name, *(keyword.text for keyword in lesson.keywords if keyword.label == name))
    ]


def _by_class(table: Any, name: str) -> dict[Any, list[str]]:
    """A mapping from each class to one string or to several."""
    if table is None:
        return {}
    if isinstance(table, Mapping):
        lists = {
            plain(label): list(own) if isinstance(own, Iterable) and not isinstance(own, str) else [own]
            for label, own in table.items()
        }
        if all(isinstance(text, str) for own in lists.values() for text in own):
            return lists
    raise InputError(f"{name} must be a dict from each class to its strings, not {table!r:.60}.")


def _located(record: Record, highlights: Any, row: int, names: Names) -> tuple[Highlight, ...]:
    try:
        found = locate(record, None if is_missing(highlights) else highlights)
    except InputError as error:
        raise InputError(f"Text {row}: {error}") from None
    return tuple(span if span.label is None else replace(span, label=names[span.label]) for span in found)

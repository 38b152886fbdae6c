"""Export then import loses nothing that the format can hold."""

import tempfile
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from highlit import Highlight, Record, read
from highlit.formats import WRITERS, write
from highlit.formats.notes import one_line
from highlit.records import Citation, Result

TRAPS = [
    *(
        "=1+1",
        "'=1",
        "-2",
        "@x",
        '"',
        "'",
        ",",
        ";",
        "|",
        "\t",
        "\r\n",
        "\n",
        "\r",
        "\x0b",
        "\u2028",
        " ",
        "é",
        "🎉",
    ),
    *(
        "ER  - ",
        "TY  - JOUR",
        "{",
        "}",
        "\\",
        "%",
        "$a_b$",
        "@misc{",
        "#",
        " and ",
        "[1]",
        "_x000D_",
        "<r>",
        "</r>",
    ),
    *("1.0", "NA", "highlit label: 1", "ASReview_relevant", "word", "two words"),
]
texts = st.lists(st.sampled_from(TRAPS) | st.text(st.characters(codec="utf-8"), max_size=3), max_size=5).map(
    "".join
)
names = texts.map(str.strip).filter(lambda name: name and name != "highlight")
words = st.sampled_from(["Ash", "Birch", "Çedar", "Elm & Fir"])
citations = st.builds(
    Citation,
    authors=st.lists(words.map("{}, K.".format), max_size=3).map(tuple),
    year=st.sampled_from(["", "1999"]),
    journal=st.just("") | words,
    volume=st.sampled_from(["", "7"]),
    issue=st.sampled_from(["", "2"]),
    pages=st.sampled_from(["", "e5", "10-19"]),
    doi=st.sampled_from(["", "10.1000/a_b#c"]),
    url=st.sampled_from(["", "https://example.org/~a?b=%20"]),
)
ONE_LINE = ("ris", "bibtex")


@st.composite
def results(draw, multilabel):
    title, text = draw(texts), "A" + draw(texts)
    labels = st.none() | st.lists(
        names, min_size=not multilabel, max_size=1 + 2 * multilabel, unique=True
    ).map(tuple)
    highlights = []
    for field, content in (("title", title), ("text", text)):
        if content and draw(st.booleans()):
            start = draw(st.integers(0, len(content) - 1))
            end = draw(st.integers(start + 1, len(content)))
            highlights.append(Highlight(start, end, field, draw(st.sampled_from([None, "against"]))))
    fields = draw(st.dictionaries(st.sampled_from(["ward", "=sum", "Größe", "a b"]), texts.filter(str.strip)))
    record = Record(draw(names), title, text, draw(labels), tuple(highlights), draw(citations), fields)
    return Result(record, prediction=("guess",), probabilities={"guess": 0.75, "other": 0.25})


def again(exported, format, multilabel=False):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / f"out{WRITERS[format].suffixes[0]}"
        assert write(exported, path, format=format, multilabel=multilabel) == len(exported)
        return list(read(path))


def held(record, format):
    """What the format can hold of a record."""
    tidy = (lambda text: " ".join(one_line(text).split())) if format in ONE_LINE else (lambda text: text)
    quotes = [
        (one.field, tidy(getattr(record, one.field)[one.start : one.end]), one.label)
        for one in record.highlights
    ]
    return {
        "id": tidy(record.id),
        "title": tidy(record.title),
        "text": tidy(record.text),
        "labels": record.labels or None if format == "doccano" else record.labels,
        "highlights": [(a, b.strip(), c) for a, b, c in quotes if b]
        if format in ONE_LINE
        else record.highlights,
        "citation": replace(record.citation, kind=""),
    }


@pytest.mark.parametrize("format", WRITERS)
@given(data=st.data(), multilabel=st.booleans())
def test_export_then_import_loses_nothing(format, data, multilabel):
    exported = data.draw(st.lists(results(multilabel), min_size=1, max_size=3))
    records = again(exported, format, multilabel)
    assert [held(record, format) for record in records] == [held(one.record, format) for one in exported]
    for record, result in zip(records, exported, strict=True):
        assert result.record.fields.items() <= record.fields.items()


@pytest.mark.parametrize("format", WRITERS)
def test_a_prediction_never_comes_back_as_a_decision(format):
    guess = Result(Record("1", "Title", "Text"), prediction=("relevant",), probabilities={"relevant": 0.9})
    (record,) = again([guess], format)
    assert record.labels is None
    assert "relevant" in str(record.fields)


@pytest.mark.parametrize("format", WRITERS)
@pytest.mark.parametrize("now", [None, ("irrelevant",)])
@pytest.mark.parametrize(
    "fields",
    [
        {"TY": "JOUR", "N1": ["ASReview_relevant", "Ask for it"]},
        {"ENTRYTYPE": "article", "note": 'RAYYAN-INCLUSION: {"Ilse"=>"Included"}'},
        {"notes": 'RAYYAN-INCLUSION: {"Ilse"=>"Included"}'},
        {"included": "1", "label": "relevant", "category": "relevant"},
    ],
)
def test_an_imported_decision_that_was_changed_stays_changed(format, now, fields):
    (record,) = again([Result(Record("1", "Title", "Text", now, fields=fields))], format)
    assert record.labels == now


@pytest.mark.parametrize("format", WRITERS)
def test_a_text_longer_than_a_spreadsheet_cell_comes_back(format):
    text = "word 🎉 " * 12_000 + "end"
    assert [record.text for record in again([Result(Record("1", text=text))], format)] == [text]


@pytest.mark.parametrize("format", ["csv", "xlsx", "jsonl", "parquet", "ris", "bibtex"])
def test_a_highlight_keeps_its_weight_and_that_it_was_suggested(format):
    highlights = (Highlight(0, 3, accepted=True, weight=0.5), Highlight(4, 7))
    (record,) = again([Result(Record("1", text="one two", labels=("a",), highlights=highlights))], format)
    assert record.highlights == highlights

"""JSON in its many shapes, and the annotation tools that write it."""

import json

import pytest

from highlit import Highlight, InputError, read

SOUP, LIFT = "The soup was wonderful.", "The lift was broken again."
ROWS = [{"text": SOUP}, {"text": LIFT}]


@pytest.fixture
def one(save):
    return lambda row: next(iter(read(save("a.jsonl", json.dumps(row)))))


def annotation(*choices, **extra):
    return {"result": [{"type": "choices", "value": {"choices": list(choices)}}], **extra}


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(ROWS),
        json.dumps([SOUP, LIFT]),
        json.dumps({"count": 2, "items": ROWS}),
        json.dumps({"text": [SOUP, LIFT]}),
        json.dumps({"text": {"0": SOUP, "1": LIFT}}),
        "\n".join(map(json.dumps, ROWS)),
        "\n".join(json.dumps(row, indent=1) for row in ROWS),
    ],
)
def test_shapes_of_json(save, content):
    assert [record.text for record in read(save("a.json", content))] == [SOUP, LIFT]


def test_half_an_emoji_is_replaced_and_offsets_hold(one):
    record = one({"text": "\ud83d soup", "label": [[2, 6, "Food"]], "user": {"name": "\ud83d"}})
    assert record.text[record.highlights[0].start :] == "soup"
    assert (record.text[0], record.fields) == ("\ufffd", {"user": {"name": "\ufffd"}})


def test_csl_json_gives_a_citation(one):
    record = one(
        {"title": "Walks", "author": [{"family": "Ash", "given": "K."}], "issued": {"date-parts": [[2018]]}}
    )
    assert (record.citation.authors, record.citation.year) == (("Ash, K.",), "2018")


@pytest.mark.parametrize(
    "spans",
    [
        {"label": [[4, 8, "Food"]]},
        {"entities": [{"id": 1, "label": "Food", "start_offset": 4, "end_offset": 8}]},
        {"spans": [{"start": 4, "end": 8, "label": "Food"}], "answer": "accept"},
        {"label": [{"start": 4, "end": 8, "text": "soup", "labels": ["Food"]}]},
        {"label": [[4, 8, " Food "]]},
        {"highlights": [{"start": 6, "end": 10, "text": "soup", "label": "Food"}]},
    ],
)
def test_spans_of_every_tool(one, spans):
    record = one({"text": SOUP, **spans})
    assert (record.labels, record.highlights) == (None, (Highlight(4, 8, label="Food"),))


def test_a_span_whose_words_are_not_there_is_refused(one):
    with pytest.raises(InputError, match="line 1: the highlight 'lift' is not at its offsets"):
        one({"text": SOUP, "spans": [{"start": 4, "end": 8, "text": "lift"}]})


def test_the_entities_of_a_tweet_are_only_a_field(one):
    record = one({"full_text": SOUP, "entities": {"hashtags": ["soup"]}})
    assert (record.highlights, record.fields) == ((), {"entities": {"hashtags": ["soup"]}})


@pytest.mark.parametrize(("answer", "labels"), [("accept", ("praise",)), ("reject", None), ("ignore", None)])
def test_prodigy_decides_only_by_accepting(one, answer, labels):
    record = one({"text": SOUP, "label": "praise", "spans": [{"start": 4, "end": 8}], "answer": answer})
    assert (record.labels, bool(record.highlights)) == (labels, bool(labels))
    assert labels or record.fields["proposed_label"] == "praise"


@pytest.mark.parametrize(
    ("annotations", "labels"),
    [
        ([annotation("a", "b"), annotation("b", "a")], ("a", "b")),
        ([annotation("a"), annotation("b")], None),
        ([annotation("a"), annotation("b", was_cancelled=True)], ("a",)),
    ],
)
def test_label_studio_annotators_must_agree(one, annotations, labels):
    record = one({"id": 3, "data": {"review": SOUP, "label": "shown"}, "annotations": annotations})
    assert (record.id, record.text, record.labels) == ("3", SOUP, labels)
    assert record.fields["annotations"] == annotations


@pytest.mark.parametrize("number", [int, float, str])
def test_label_studio_offsets_however_they_are_typed(one, number):
    result = [{"value": {"start": number(4), "end": number(8), "labels": ["Food"]}}]
    record = one({"data": {"text": SOUP}, "annotations": [{"result": result}]})
    assert record.highlights == (Highlight(4, 8, label="Food"),)

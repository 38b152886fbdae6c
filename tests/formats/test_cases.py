"""Invented files with one fault each, and real exports where they are at hand."""

import json
from pathlib import Path

import pytest

from highlit import InputError, read

CASES = Path(__file__).parent / "cases"
EXPECTED = json.loads((CASES / "expected.json").read_text("utf-8"))


def check(path, expected):
    screening = path.suffix not in (".json", ".jsonl")
    records = list(read(path, task="screen" if screening else "classify"))
    tidy = (lambda text: text) if expected.get("exact") else (lambda text: " ".join(text.split()))
    found = {
        "records": len(records),
        "titles": [tidy(record.title) for record in records],
        "texts": [tidy(record.text) for record in records],
        "first_title": tidy(records[0].title),
        "first_text": tidy(records[0].text),
        "ids": [record.id for record in records],
        "labels": [record.labels and record.labels[0] for record in records],
        "spans": [[record.text[one.start : one.end] for one in record.highlights] for record in records],
    }
    if "texts" in expected:
        expected = expected | {"texts": list(map(tidy, expected["texts"]))}
    if expected.get("first_text"):
        expected = expected | {"first_text": tidy(expected["first_text"])}
    keys = [key for key in found if expected.get(key) is not None]
    assert {key: found[key] for key in keys} == {key: expected[key] for key in keys}, path.name


@pytest.mark.parametrize("name", [name for name, case in EXPECTED.items() if not case.get("refusal")])
def test_a_file_with_a_fault_is_read_whole(name):
    check(CASES / name, EXPECTED[name])


@pytest.mark.parametrize("name", [name for name, case in EXPECTED.items() if case.get("refusal")])
def test_a_refusal_names_the_file_and_the_cause(name):
    with pytest.raises(InputError, match=f"(?i)^{name}.*({'|'.join(EXPECTED[name]['must_name'])})"):
        list(read(CASES / name))


def test_real_exports_are_read_whole(shared):
    folder = shared / "files" / "public"
    for name, expected in json.loads((folder / "expected.json").read_text("utf-8")).items():
        check(folder / name, expected)

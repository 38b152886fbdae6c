"""What an export holds, as other programs see it."""

import csv
import errno
import json
import zipfile

import pyarrow.parquet
import pytest

from highlit import Evidence, Highlight, InputError, Record, read
from highlit.formats import WRITERS, as_row, write
from highlit.records import Citation, Result

RECORD = Record("007", "Walks", "They slept longer.", ("relevant",), (Highlight(5, 10),))
EVIDENCE = (Evidence(0, 5, "title", "Walks", "irrelevant", 0.5),)
GUESS = {"prediction": ("irrelevant",), "probabilities": {"irrelevant": 0.75, "relevant": 0.25}}
RESULT = Result(RECORD, ("Ilse",), merged_ids=("8",), **GUESS)


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_line_of_json_lines(tmp_path):
    write([RESULT], tmp_path / "a.jsonl")
    assert json.loads((tmp_path / "a.jsonl").read_text("utf-8")) == {
        "id": "007",
        "title": "Walks",
        "text": "They slept longer.",
        "label": "relevant",
        "reviewers": ["Ilse"],
        "highlights": [{"field": "text", "start": 5, "end": 10, "text": "slept", "label": "relevant"}],
        "merged_ids": ["8"],
        "prediction": "irrelevant",
        "probabilities": {"irrelevant": 0.75, "relevant": 0.25},
    }


def test_labels_are_lists_only_where_there_may_be_several():
    assert [as_row(RESULT, True)[name] for name in ("label", "prediction")] == [["relevant"], ["irrelevant"]]
    assert [as_row(Result(Record()), several)["label"] for several in (False, True)] == [None, None]


def test_an_imported_field_is_renamed_where_it_would_collide():
    fields = {"prediction": "old", "imported_prediction": "older", "Included": "1", "year": "2018//"}
    row = as_row(Result(Record(citation=Citation(year="2018", doi="10.1000/x"), fields=fields)))
    assert {name: value for name, value in row.items() if value} == {
        "doi": "10.1000/x",
        "imported_imported_prediction": "old",
        "imported_prediction": "older",
        "imported_Included": "1",
        "year": "2018//",
    }


def test_a_table_has_only_the_columns_in_use_and_those_of_its_last_row(tmp_path):
    write(
        [Result(Record("1", text="a"), **GUESS), Result(Record("2", fields={"ward": 7}))], tmp_path / "a.csv"
    )
    first, last = table(tmp_path / "a.csv")
    assert ",".join(first) == (
        "id,title,text,label,highlights,merged_ids,prediction,prediction_score,probabilities,ward"
    )
    assert (first["label"], first["prediction_score"], last["ward"]) == ("", "0.25", "7")


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-A1", "@A1", "\t=1", " =1", "{=1}", "<r><f>1</f></r>"])
def test_a_formula_stays_text(tmp_path, text):
    results = [Result(Record(text, text, text, fields={text: text, "change": "-1.5"}))]
    write(results, tmp_path / "a.csv")
    (row,) = table(tmp_path / "a.csv")
    assert row.pop("change") == "-1.5"
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in (*row, *row.values()))
    write(results, tmp_path / "a.xlsx")
    with zipfile.ZipFile(tmp_path / "a.xlsx") as book:
        assert b"<f>" not in book.read("xl/worksheets/sheet1.xml")
    assert [next(iter(read(tmp_path / name))).text for name in ("a.csv", "a.xlsx")] == [text, text]


def test_ris_shows_the_decision_as_a_keyword_and_the_prediction_only_in_a_note(tmp_path):
    write([RESULT], tmp_path / "a.ris")
    lines = (tmp_path / "a.ris").read_bytes().decode().split("\r\n")
    assert (lines[0], lines[-3]) == ("TY  - GEN", "ER  - ")
    assert [line for line in lines if line.startswith("KW")] == ["KW  - highlit: relevant"]
    assert 'N1  - highlit prediction: "irrelevant"' in lines


def test_a_decision_survives_the_notes_of_a_reference_manager(save):
    notes = '<p>Ask</p><p>highlit label: ""relevant""</p>; <p>highlit reviewers: [""Ilse""]</p>'
    (record,) = read(save("zotero.csv", f'Title,Notes\nWalks,"{notes}"\n'))
    assert (record.labels, record.fields["reviewers"]) == (("relevant",), ["Ilse"])


def test_label_studio_keeps_people_and_the_model_apart(tmp_path):
    write([RESULT], tmp_path / "a.json", format="label-studio")
    (task,) = json.loads((tmp_path / "a.json").read_text("utf-8"))
    choices = [task[kind][0]["result"][0]["value"]["choices"] for kind in ("annotations", "predictions")]
    assert choices == [["relevant"], ["irrelevant"]]


def test_doccano_shows_the_title_and_moves_the_spans(tmp_path):
    write([RESULT], tmp_path / "a.jsonl", format="doccano")
    example = json.loads((tmp_path / "a.jsonl").read_text("utf-8"))
    ((start, end, label),) = example["entities"]
    assert (example["text"][:5], example["text"][start:end], label) == ("Walks", "slept", "relevant")


def test_parquet_has_typed_columns(tmp_path):
    results = [
        Result(Record("1", fields={"n": 1, "mixed": 1}), evidence=(), **GUESS),
        Result(Record("2", fields={"n": 2.5, "mixed": {"a": 1}}), evidence=EVIDENCE),
    ]
    write(results, tmp_path / "a.parquet")
    columns = pyarrow.parquet.read_table(tmp_path / "a.parquet").to_pydict()
    assert (columns["n"], columns["mixed"]) == ([1, 2.5], ["1", '{"a": 1}'])
    assert columns["probabilities"] == [GUESS["probabilities"], None]
    assert [[span["text"] for span in spans] for spans in columns["evidence"]] == [[], ["Walks"]]


@pytest.mark.parametrize("format", WRITERS)
@pytest.mark.parametrize("fault", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
def test_a_failed_export_leaves_the_old_file(save, tmp_path, format, fault):
    def failing():
        yield RESULT
        raise fault

    path = save("out", "last week's")
    with pytest.raises(InputError if isinstance(fault, OSError) else KeyboardInterrupt):
        write(failing(), path, format=format)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("last week's", [path])


@pytest.mark.parametrize("format", WRITERS)
def test_nothing_to_export_is_not_an_error(tmp_path, format):
    assert write([], tmp_path / "out", format=format) == 0
    assert (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("name", "message"), [("a.docx", "End its name with"), ("gone/a.csv", "no folder"), (".", "Name a file")]
)
def test_a_bad_target_is_refused(tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        write([RESULT], tmp_path / name)

import json
from pathlib import Path
from unittest.mock import Mock

import pytest
import tiny_encoder
from pyarrow.parquet import read_table

from highlit import Classifier, InputError, Project, demo, read


@pytest.fixture
def taught(highlit):
    highlit("init m.highlit")
    highlit("import m.highlit messages-labelled.jsonl")
    return highlit


def test_classes_come_from_the_labels_and_can_change(taught):
    assert list(taught.json("classes m.highlit")) == ["account", "billing", "delivery"]
    classes = taught.json("classes m.highlit --add other --rename billing money --describe 'money=a = b'")
    assert classes == {"account": "", "money": "a = b", "delivery": "", "other": ""}
    status = taught.json("status m.highlit")
    assert status["classes"]["money"] == 24
    assert status["accuracy"]["summary"] in taught("status m.highlit")


def test_a_document_may_have_several_classes_or_none(highlit):
    highlit("init m.highlit --labels 'billing, delivery' --multilabel")
    highlit("import m.highlit messages.csv")
    assert highlit.json("label m.highlit m1 billing delivery")["labels"] == ["billing", "delivery"]
    assert highlit.json("label m.highlit m2 ''")["labels"] == []


def test_a_project_and_its_saved_model_predict_alike(taught):
    Path("new.csv").write_text("Ticket,Said\n7,Please refund my card.\n8,Where is my parcel?\n")
    taught("save-model m.highlit m.model")
    taught("predict m.highlit new.csv -o project.jsonl --column text=Said --explain")
    taught("predict m.model new.csv -o model.jsonl --column text=Said --explain")

    rows = list(map(json.loads, Path("project.jsonl").read_bytes().splitlines()))
    assert Path("model.jsonl").read_bytes() == Path("project.jsonl").read_bytes()
    assert [(row["Ticket"], row["prediction"]) for row in rows] == [("7", "billing"), ("8", "delivery")]
    expected = Classifier.load("m.model").predict_proba([row["Said"] for row in rows])
    assert [list(row["probabilities"].values()) for row in rows] == [pytest.approx(row) for row in expected]
    assert all(row["evidence"] for row in rows)


@pytest.mark.parametrize("ending", ["jsonl", "parquet"])
def test_predict_adds_two_fields_to_each_row_and_changes_nothing(taught, ending):
    given = [
        {"id": 7, "body": "Please refund my card.", "label": 1, "highlights": "n/a", "prediction": 0.5},
        {"id": 7, "body": "Where is my parcel?", "label": -1, "highlights": "", "prediction": 0.25},
    ]
    Path("new.jsonl").write_text("".join(json.dumps(row) + "\n" for row in given))
    taught(f"predict m.highlit new.jsonl -o out.{ending}")

    lines = Path(f"out.{ending}").read_bytes().splitlines()
    rows = list(map(json.loads, lines)) if ending == "jsonl" else read_table("out.parquet").to_pylist()
    assert [row.pop("prediction") for row in rows] == ["billing", "delivery"]
    assert [sum(row.pop("probabilities").values()) for row in rows] == pytest.approx([1, 1])
    assert [row | {"prediction": row.pop("imported_prediction")} for row in rows] == given


def test_predict_keeps_a_spreadsheets_columns_in_order(taught):
    Path("new.csv").write_text("Ticket,Review,Year\n007,=refund my card,2020-01\n")
    taught("predict m.highlit new.csv -o out.csv")
    header, row = Path("out.csv").read_text("utf-8-sig").splitlines()
    assert header == "Ticket,Review,Year,prediction,prediction_score,probabilities"
    assert row.startswith("007,'=refund my card,2020-01,billing,")
    assert [(one.text, one.labels) for one in read("out.csv")] == [("=refund my card", None)]


def test_a_label_without_highlights_keeps_the_imported_ones(highlit):
    Path("a.jsonl").write_text('{"id": "a", "text": "Paris is nice", "highlights": [[0, 5, "PLACE"]]}')
    highlit("init m.highlit --labels good,bad")
    highlit("import m.highlit a.jsonl")
    (kept,) = highlit.json("label m.highlit a good")["highlights"]
    assert (kept["start"], kept["end"], kept["label"]) == (0, 5, "PLACE")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("messages-labelled.jsonl --stop", "for screening"),
        ("abstracts-labelled.jsonl --checks", "for classification"),
        ("messages-labelled.jsonl --keyword biling=refund", "'biling'"),
        ("messages-labelled.jsonl --screen", "messages-labelled.jsonl, line 1"),
    ],
)
def test_simulate_refuses_what_it_would_ignore(highlit, line, cause):
    assert cause in highlit.refuses(f"simulate {line}")


def test_a_prepared_project_encodes_what_is_imported(highlit, monkeypatch):
    tiny_encoder.write(Path("encoder"))
    highlit("init m.highlit --labels a,b --encoder encoder")
    highlit("import m.highlit messages.csv")
    assert "highlit prepare" in highlit("status m.highlit")
    highlit("prepare m.highlit")
    highlit("import m.highlit abstracts.ris")
    assert highlit.json("status m.highlit")["encoder"]["done"] == 172

    Path("more.csv").write_text("text\nSomething new.\n")
    monkeypatch.setattr(Project, "prepare", Mock(side_effect=InputError("The encoder cannot be loaded.")))
    status, _, errors = highlit.run("import m.highlit more.csv")
    assert (status, "not encoded" in errors) == (0, True)
    assert highlit.json("status m.highlit")["records"] == 173


def test_simulate_compares_setups_and_plots(highlit):
    line = "simulate messages-labelled.jsonl --highlights file --highlights none --seeds 2 --budget 12"
    report = highlit.json(f"{line} --plot curves.svg")
    assert (report["task"], len(report["runs"])) == ("classify", 4)
    assert all(len(run["order"]) == 12 for run in report["runs"])
    assert "labels only" in Path("curves.svg").read_text("utf-8")
    assert "macro_f1" in highlit(line)


def test_simulate_screens_and_stops(highlit):
    line = "simulate abstracts-labelled.jsonl --seeds 1 --batch 5 --stop --criteria criteria.txt"
    (run,) = highlit.json(f"{line} --keyword relevant=exercise")["runs"]
    relevant = {row for row, record in enumerate(demo.abstracts()) if record.labels == ("relevant",)}
    assert run["scores"]["recall_at_stop"] == len(relevant & set(run["order"])) / len(relevant)


def test_methods_lists_names_that_init_takes(highlit):
    names = highlit.json("methods")
    assert "nb-em" in names["methods"] and "entropy" in names["queries"]
    highlit("init m.highlit --labels a,b --method nb-em --query entropy")
    assert highlit.json("settings m.highlit")["method"] == "nb-em"

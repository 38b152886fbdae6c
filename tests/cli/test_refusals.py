from pathlib import Path

import pytest

from highlit import Project

REFUSALS = {
    "status missing.highlit": "missing.highlit",
    "status criteria.txt": "not a highlit project",
    "init r.highlit --screen": "exists",
    "init new.highlit --screen --labels a,b": "not both",
    "init new.highlit --criteria criteria.txt": "--screen",
    "init new.highlit --screen --criteria missing.txt": "missing.txt",
    "init new.highlit --screen --criteria r.highlit": "not plain text",
    "init new.highlit --labels a,b --method nope": "nope",
    "init new.highlit --labels a,b --query bald": "bald",
    "import r.highlit missing.ris": "missing.ris",
    "import r.highlit messages.csv broken.jsonl": "broken.jsonl",
    "import r.highlit messages.csv --column text": "--column",
    "import r.highlit messages.csv --column text=Nope": "Nope",
    "imports r.highlit --undo 7": "7",
    "label r.highlit nope relevant": "nope",
    "label r.highlit a1 perhaps": "perhaps",
    "label r.highlit a1 relevant --highlight 'not in there'": "not in there",
    "label r.highlit a1 relevant --highlight-for nope=sleep": "nope",
    "label r.highlit a1": "LABEL",
    "next r.highlit -n 0": "--count",
    "undo r.highlit": "undo",
    "keywords r.highlit relevant": "WORD",
    "keywords r.highlit nope word": "nope",
    "settings r.highlit --seed 3 --recall 2": "recall",
    "dedup r.highlit --merge a1 a2 --unmerge nope": "nope",
    "merge r.highlit missing.highlit": "missing.highlit",
    "export r.highlit out.nope": "out.nope",
    "export r.highlit r.highlit --format csv": "r.highlit",
    "backup r.highlit r.highlit": "r.highlit",
    "predict r.highlit messages.csv -o r.highlit --format csv": "r.highlit",
    "predict r.highlit messages.csv -o messages.csv": "messages.csv",
    "predict r.highlit broken.jsonl -o out.csv": "line 2",
    "predict r.highlit missing.csv -o out.csv": "missing.csv",
    "predict r.highlit messages.csv -o parts/ --format xlsx": "xlsx",
    "predict r.highlit nope://bucket/x.parquet -o out.csv": "nope",
    "predict criteria.txt messages.csv -o out.csv": "not a highlit model",
    "predict missing.model messages.csv -o out.csv": "missing.model",
    "simulate messages.csv": "label",
    "simulate messages-labelled.jsonl --plot curves.doc": "curves.doc",
    "serve missing.csv --no-browser": "missing.csv",
    "nope": "nope",
}


def snapshot():
    with Project.open("r.highlit") as project:
        state = project.status(), project.settings, project.keywords(), list(project.log())
    return state, {path.name: path.read_bytes() for path in Path().iterdir() if path.name != "r.highlit"}


@pytest.mark.parametrize(("line", "cause"), REFUSALS.items())
def test_bad_input_gets_one_line_and_changes_nothing(review, line, cause):
    Path("broken.jsonl").write_text('{"text": "fine"}\n{"text": \n')
    before = snapshot()
    assert cause in review.refuses(line)
    assert snapshot() == before


def test_the_demo_s_files_may_be_written_again_but_never_over_a_user_s(highlit):
    highlit("demo --files .")
    Path("criteria.txt").write_text("My own")
    assert "criteria.txt exists" in highlit.refuses("demo --files .")
    assert Path("criteria.txt").read_text() == "My own"


def test_a_failed_change_of_classes_keeps_none_of_it(highlit):
    highlit("init m.highlit --labels a,b")
    highlit.refuses("classes m.highlit --add c --rename nope d")
    assert list(highlit.json("classes m.highlit")) == ["a", "b"]

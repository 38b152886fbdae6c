import gzip
import json

import numpy as np
import pytest
from neural.toy import documents

from highlit.experiments import few_shot, reviews, screening, speed, tweets
from highlit.experiments.__main__ import main
from highlit.experiments.data import Data
from highlit.experiments.study import Scale
from highlit.experiments.summary import reached
from highlit.simulate import Pile, Protocol


@pytest.fixture
def data(tmp_path):
    """Invented stand-ins for the newsgroups and the movie reviews."""
    groups = {"food": "rec.autos", "space": "sci.space", "sport": "sci.med"}
    rows = [
        {"text": f"{r.title} {r.text}", "label": groups[label], "rationales": signs}
        for r, label, signs in zip(*documents(90), strict=True)
    ]
    for name in ("newsgroups", "movies"):
        (tmp_path / f"{name}.jsonl.gz").write_bytes(gzip.compress("\n".join(map(json.dumps, rows)).encode()))
    return tmp_path


def test_the_command_reports_and_resumes(data, capsys):
    def run(repeats):
        main([str(data), str(data / "out"), "--only", "e12", "--repeats", str(repeats)])
        return capsys.readouterr().err.splitlines()

    assert len(run(1)) == 4
    next((data / "out").rglob("sharma*.json")).unlink()
    assert run(1) == ["Autos or space, five a class: sharma-rationales, seed 0"]
    results = (data / "out" / "results.md").read_text(encoding="utf-8")
    row = next(line for line in results.splitlines() if line.startswith("| dual-cnn"))
    assert float(row.split("|")[2]) > 80 and "Not run yet" in results


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["--only", "E99"], "Unknown experiment"), (["--only", "E22"], "adr_tweets_bow")],
)
def test_bad_input_ends_in_one_line(data, arguments, message):
    with pytest.raises(SystemExit, match=message):
        main([str(data), str(data / "out"), *arguments])


@pytest.mark.parametrize("full", [False, True])
def test_every_experiment_has_a_study(data, full):
    parts = (reviews, screening, few_shot, tweets)
    found = {
        n for part in parts for study in part.studies(Data(data), Scale(full)) for n in study.experiments
    }
    assert found - {"DEFAULTS"} == {f"E{n}" for n in range(1, 23)} - {"E9", "E15", "E19"}


def test_grouped_folds_keep_duplicates_together(data):
    pile = Pile(Data(data).records("movies") * 2)
    split = tweets._fold(pile, Protocol(), 3, grouped=True)
    assert not {row % 90 for row in split.test} & {row % 90 for row in split.pool}


def test_labels_needed_are_read_between_the_points():
    curve = np.array([100, 200, 300, 400]), np.array([0.1, 0.3, 0.2, 0.6])
    assert [reached(*curve, level) for level in (0.05, 0.2, 0.4, 0.7)] == [
        100,
        pytest.approx(150),
        pytest.approx(350),
        None,
    ]


def test_the_speed_comparison_times_both_networks(data):
    lines = list(speed.compare(Pile(Data(data).records("movies")[:3]), 1))
    assert [line.split()[0] for line in lines] == ["dual-cnn:", "dual-gru:", "dual-cnn", "dual-cnn"]

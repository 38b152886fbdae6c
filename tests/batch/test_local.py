import json
import tracemalloc

import fsspec
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from highlit import Classifier, InputError, Record, batch, demo
from highlit.batch import inputs

IDS = [message.id for message in demo.messages()]


class Interrupted(Exception):
    pass


def after(count):
    def progress(done, total):
        if done >= count:
            raise Interrupted

    return progress


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@given(st.lists(st.integers(0, 1_500_000), max_size=8))
def test_batches_keep_every_record_and_are_bounded(lengths):
    records = [Record(str(i), text="x" * length) for i, length in enumerate(lengths)]
    batches = list(inputs.batches(records))
    assert [record for own in batches for record in own] == records
    assert all(sum(len(record.text) for record in own[:-1]) < inputs.BATCH_CHARACTERS for own in batches)


def test_partitions_give_a_parquet_table_in_order(model, partitions, tmp_path):
    (partitions / "_SUCCESS").touch()
    (partitions / ".hidden.jsonl").write_text("not a record")
    assert batch.predict(model, partitions, f"{tmp_path}/out/") == 72
    table = pd.read_parquet(tmp_path / "out")
    assert list(table["id"]) == IDS
    assert list(table["prediction"]) == list(model.predict(demo.messages()))


def test_an_empty_partition_is_passed_over(model, partitions, tmp_path):
    (partitions / "05a.jsonl").touch()
    assert batch.predict(model, partitions, f"{tmp_path}/out/") == 72
    assert list(pd.read_parquet(tmp_path / "out")["id"]) == IDS


def test_patterns_and_urls(model, partitions, tmp_path):
    store = fsspec.filesystem("memory")
    store.put(str(partitions), f"/{tmp_path.name}/in", recursive=True)
    root = f"memory://{tmp_path.name}"
    assert batch.predict(model, f"{root}/in/0*.jsonl", f"{root}/out", format="jsonl") == 60
    assert batch.predict(model, f"{root}/out", tmp_path / "back.csv") == 60
    assert list(pd.read_csv(tmp_path / "back.csv")["id"]) == IDS[:60]


def test_a_folder_of_text_files_is_no_partitions(model, tmp_path):
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts" / "one.txt").write_text("Where is my parcel?")
    assert batch.predict(model, tmp_path / "texts", f"{tmp_path}/out/") == 1


@pytest.mark.parametrize("one_file", [False, True])
def test_an_interrupted_job_resumes(model, partitions, tmp_path, monkeypatch, one_file):
    monkeypatch.setattr(inputs, "BATCH_RECORDS", 6)
    source = demo.write(tmp_path)[2] if one_file else partitions
    out, whole = tmp_path / "out", tmp_path / "whole"
    with pytest.raises(Interrupted):
        batch.predict(model, source, f"{out}/", progress=after(30))
    assert not (out / "_SUCCESS").exists()
    (out / ".draft-left-by-a-killed-worker").write_text("half")

    assert batch.predict(model, source, out) == 42
    batch.predict(model, source, f"{whole}/")
    assert contents(out) == contents(whole)


def test_a_folder_never_mixes_two_jobs(model, partitions, tmp_path):
    out = f"{tmp_path}/out/"
    batch.predict(model, partitions, out)
    other = Classifier().fit(["yes", "no"], ["a", "b"])
    with pytest.raises(InputError, match="another model"):
        batch.predict(other, partitions, out)
    with pytest.raises(InputError, match="explain"):
        batch.predict(model, partitions, out, explain=True)
    with pytest.raises(InputError, match="other files"):
        batch.predict(model, partitions, tmp_path)
    (partitions / "03.jsonl").write_text('{"text": "changed"}\n')
    with pytest.raises(InputError, match="another input"):
        batch.predict(model, partitions, out)


def test_output_cannot_become_its_own_input(model, partitions):
    with pytest.raises(InputError, match="input"):
        batch.predict(model, partitions, f"{partitions}/out/")


@pytest.mark.parametrize("ending", ["jsonl", "csv"])
def test_memory_does_not_grow_with_the_file(model, tmp_path, monkeypatch, ending):
    monkeypatch.setattr(inputs, "BATCH_RECORDS", 50)

    def peak(size):
        source = tmp_path / f"{size}.jsonl"
        source.write_text(
            "".join(json.dumps({"text": f"refund {i}", "x": "y" * 5000}) + "\n" for i in range(size))
        )
        tracemalloc.start()
        try:
            assert batch.predict(model, source, tmp_path / f"out.{ending}") == size
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(10)  # loads the libraries
    assert peak(3000) < peak(300) + 2**21  # the larger file is 13 MB larger


def test_a_simulation_keeps_its_runs_and_resumes(partitions, tmp_path):
    out, options = tmp_path / "runs", {"seeds": 3, "budget": 9}
    with pytest.raises(Interrupted):
        batch.simulate(partitions, target=out, progress=after(2), **options)
    kept = {path: path.stat().st_mtime_ns for path in out.glob("run-*")}

    assert batch.simulate(partitions, target=out, **options) == batch.simulate(partitions, **options)
    assert len(kept) == 2
    assert kept == {path: path.stat().st_mtime_ns for path in kept}
    assert len(batch.simulate(partitions, target=out, seeds=1, budget=6).runs[0].order) == 6

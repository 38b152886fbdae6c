"""A real scheduler and two worker processes, on loopback."""

import os
import socket
from itertools import count, islice

import psutil
import pytest
import tiny_encoder

from highlit import InputError, Project, batch, demo
from highlit.batch import cluster
from highlit.cli import main

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    own = {"HIGHLIT_CACHE": str(tmp_path_factory.mktemp("workers"))}
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None, env=own
        ) as local,
        distributed.Client(local, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture
def address(client):
    client.wait_for_workers(2)
    return client.scheduler.address


def tasks_done(client):
    return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


def parts(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_map_is_ordered_lazy_and_remote(address):
    with batch.workers(address) as mapper:
        results = list(islice(mapper(lambda i: (i, os.getpid()), count()), 20))
    assert [i for i, _ in results] == list(range(20))
    assert os.getpid() not in {pid for _, pid in results}


def test_predictions_equal_the_local_ones(model, partitions, tmp_path, address):
    model.save(tmp_path / "model")
    line = ["predict", str(tmp_path / "model"), str(partitions), "--explain", "-o"]
    assert main([*line, str(tmp_path / "local.jsonl")]) == 0
    assert main([*line, str(tmp_path / "spread.jsonl"), "--scheduler", address]) == 0
    assert (tmp_path / "spread.jsonl").read_bytes() == (tmp_path / "local.jsonl").read_bytes()


def test_a_refusal_on_a_worker_reaches_the_user(model, partitions, tmp_path, address):
    (partitions / "07.jsonl").write_text('{"text": "fine"}\n{')
    with pytest.raises(InputError, match=r"07\.jsonl, line 2"):
        batch.predict(model, partitions, f"{tmp_path}/out/", scheduler=address)


def test_simulations_equal_the_local_ones(partitions, tmp_path, address):
    options = {"seeds": 3, "budget": 9}
    spread = batch.simulate(partitions, scheduler=address, target=tmp_path / "runs", **options)
    assert spread == batch.simulate(partitions, **options)
    assert len(list((tmp_path / "runs").glob("run-*.jsonl"))) == 3


def test_prepare_equals_the_local_one(tmp_path, monkeypatch, client, address):
    encoder = tiny_encoder.write(tmp_path / "encoder")

    def predictions(name, *options):
        monkeypatch.setenv("HIGHLIT_CACHE", str(tmp_path / f"{name}-cache"))
        with Project.create(path := tmp_path / name, encoder=str(encoder)) as project:
            project.add(demo.messages())
        assert main(["prepare", str(path), *options]) == 0
        with Project.open(path) as project:
            assert project.encoder_status().state == "ready"
            return project.predict([message.id for message in demo.messages()])

    before = tasks_done(client)
    assert predictions("spread", "--scheduler", address) == predictions("local")
    assert tasks_done(client) > before


def test_a_worker_killed_half_way_changes_nothing(model, partitions, tmp_path, client, address):
    victims = [next(iter(client.run(os.getpid).values()))]

    def progress(done, total):
        if done >= 24 and victims:
            psutil.Process(victims.pop()).kill()

    assert batch.predict(model, partitions, f"{tmp_path}/spread/", scheduler=address, progress=progress) == 72
    batch.predict(model, partitions, f"{tmp_path}/local/")
    assert not victims
    assert parts(tmp_path / "spread") == parts(tmp_path / "local")


def test_an_address_without_a_scheduler(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with (
            pytest.raises(InputError, match="No Dask scheduler"),
            batch.workers(f"127.0.0.1:{silent.getsockname()[1]}"),
        ):
            pass


@pytest.mark.parametrize("address", ["", "nope://127.0.0.1:1", "127.0.0.1"])
def test_a_malformed_address(address):
    with pytest.raises(InputError, match="No Dask scheduler"), batch.workers(address):
        pass

"""Saved models: ours come back the same, and a damaged one or a stranger's does no harm."""

import json
import os
import pickle
import shutil
import socket
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import numpy as np
import pytest
import tiny_encoder
from safetensors import safe_open
from safetensors.numpy import save_file

from highlit import Classifier, InputError
from highlit.classifier import storage

MODELS = Path(__file__).with_name("models")
PAPERS = MODELS / "papers-1"  # one model of each of the papers' methods, saved by release 0.1.0
EXPECTED = json.loads((PAPERS / "expected.json").read_text(encoding="utf-8"))
TEXTS = ["pizza with cheese", "a bowl of soup", "fresh bread", "a football match", "tennis", "golf course"]
LABELS = ["food"] * 3 + ["sport"] * 3


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    """The networks' word vectors are in the working folder, and any use of the network fails the test."""
    monkeypatch.chdir(PAPERS)
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("it went to the network"))


@pytest.fixture
def edited(tmp_path):
    """A copy of a released model, after `edit` has changed its header or its arrays."""

    def copy(path, edit):
        with safe_open(path, "np") as file:
            header = json.loads(file.metadata()["highlit"])
            arrays = {name: file.get_tensor(name) for name in list(file.keys())}
        header.pop("checksum", None)  # as anybody who edits a file can
        edit(header, arrays)
        save_file(arrays, tmp_path / "edited", {"highlit": json.dumps(header)})
        return tmp_path / "edited"

    return copy


def layout(**changes):
    return lambda header, _: header["state"]["layout"].update(changes)


def config(**changes):
    def edit(header, _):
        own = header["state"]["layout"]
        own["config"] = json.dumps(json.loads(own["config"]) | changes)

    return edit


@pytest.mark.parametrize(
    ("name", "chances"), [("classify-1", [0.1201, 0.9521]), ("screen-1", [0.0271, 0.2187])]
)
def test_models_saved_by_a_release_predict_as_they_did(name, chances):
    model = Classifier.load(MODELS / f"{name}.model")
    assert model.predict_proba(["cheese", "football match"])[:, 1] == pytest.approx(chances, abs=1e-3)


@pytest.mark.parametrize(
    ("format", "chances"),
    [(1, [0.1294, 0.3377, 0.2244]), (2, [0.2021, 0.301, 0.3166]), (3, [0.2099, 0.5908, 0.2052])],
)
def test_so_do_screening_models_with_an_encoder_even_if_saved_again(format, chances, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tiny_encoder.write(tmp_path / "tiny")
    texts = [
        "cheese",
        {"title": "golf", "text": "a football match"},
        "All about tennis, for the whole week. " * 9,
    ]
    Classifier.load(path := MODELS / f"screen-encoder-{format}.model").save("again")
    for model in map(Classifier.load, [path, "again"]):
        assert model.predict_proba(texts)[:, 1] == pytest.approx(chances, abs=1e-3)


@pytest.mark.parametrize("method", sorted(EXPECTED.keys() - {"texts"}))
def test_so_do_those_of_the_papers_methods(method):
    model = Classifier.load(PAPERS / f"{method}.model")
    np.testing.assert_allclose(model.predict_proba(EXPECTED["texts"]), EXPECTED[method], atol=1e-4)


@pytest.mark.parametrize("deep", [False, True])
def test_a_saved_model_is_the_same_model(tmp_path, deep):
    folder = tiny_encoder.write(tmp_path / "tiny")
    model = Classifier(encoder=folder if deep else "none").fit(TEXTS, LABELS, [[(0, 3)]] * 6)
    model.save(tmp_path / "model")
    loaded = Classifier.load(tmp_path / "model")
    assert loaded.encoder_ == (str(folder) if deep else None)
    np.testing.assert_allclose(loaded.predict_proba(TEXTS), model.predict_proba(TEXTS), atol=1e-6)
    assert [e.text for e in loaded.explain(TEXTS)[0]] == [e.text for e in model.explain(TEXTS)[0]]
    assert loaded.query(TEXTS, 3).tolist() == model.query(TEXTS, 3).tolist()


def test_it_is_saved_as_it_was_fitted_whatever_the_parameters_are_now(tmp_path):
    model = Classifier("nb-em", "random", None, options={"unlabelled_weight": np.float32(0.5)})
    model.fit(TEXTS, LABELS).set_params(method="default", options=None).save(tmp_path / "model")
    for copy in Classifier.load(tmp_path / "model"), pickle.loads(pickle.dumps(model)):
        np.testing.assert_array_equal(copy.predict_proba(TEXTS), model.predict_proba(TEXTS))
        assert copy.query(TEXTS * 9, 9).tolist() == model.query(TEXTS * 9, 9).tolist()


def test_a_model_trained_on_a_gpu_loads_without_one(edited, monkeypatch):
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    path = edited("dual-cnn.model", lambda h, _: h["settings"]["params"]["options"].update(device="cuda"))
    assert Classifier.load(path).predict(["soup"]).tolist() == ["food"]


def test_a_loaded_model_fetches_no_encoder(tmp_path, monkeypatch, edited):
    monkeypatch.chdir(tmp_path)
    tiny_encoder.write(tmp_path / "someone" / "tiny")
    Classifier(encoder="someone/tiny").fit(TEXTS, LABELS).save("model")
    shutil.rmtree("someone")
    for path in "model", edited(PAPERS / "dual-gru.model", layout(vectors="encoder:someone/tiny")):
        with pytest.raises(InputError, match="needs the encoder 'someone/tiny'"):
            Classifier.load(path)


@pytest.mark.parametrize("kind", ["", "encoder:"])
@pytest.mark.parametrize("start", ["\\\\", "//", "\\/", "\\\\?\\UNC\\", "\\??\\UNC\\"])
def test_a_network_share_that_a_model_names_is_not_looked_at(edited, monkeypatch, kind, start):
    path = edited(PAPERS / "dual-gru.model", layout(vectors=f"{kind}{start}host.invalid\\share\\words"))

    def watched(look):
        return lambda own: pytest.fail("it looked") if "host.invalid" in str(own) else look(own)

    for name in "is_file", "is_dir":
        monkeypatch.setattr(Path, name, watched(getattr(Path, name)))
    with pytest.raises(InputError, match="another machine"):
        Classifier.load(path)


def test_a_model_may_name_the_share_that_it_is_on():
    on_share = SimpleNamespace(resolve=lambda: PureWindowsPath("//Lab/models/desk.model"))
    storage.check_place(on_share, "\\\\lab\\models\\glove.txt")
    with pytest.raises(InputError, match="another machine"):
        storage.check_place(on_share, "\\\\lab\\other\\glove.txt")


def test_code_that_a_model_names_is_not_run(edited, tmp_path):
    (tmp_path / "theirs.py").write_text("raise SystemExit('it ran')")
    names = {"auto_map": {"AutoModel": "theirs.Model"}, "name_or_path": str(tmp_path)}
    model = Classifier.load(edited("dual-encoder.model", config(**names, experts_implementation="a/b")))
    np.testing.assert_allclose(model.predict_proba(EXPECTED["texts"]), EXPECTED["dual-encoder"], atol=1e-4)
    assert not hasattr(model.learner_.model.encoder.config, "auto_map")


@pytest.mark.parametrize(
    ("method", "edit", "cause"),
    [
        ("dual-cnn", layout(width=10**9), "larger network than it holds"),
        ("mc-dropout-cnn", layout(width=4000, tuned=list(map(str, range(50_000)))), "larger network"),
        ("dual-encoder", config(vocab_size=10**11), "larger network"),
        ("dual-encoder", config(max_position_embeddings=10**11), "larger network"),
        ("dual-encoder", config(num_hidden_layers=10**9), "over 500 layers"),
        ("dual-encoder", config(model_type="timm_wrapper"), "not a plain text encoder"),
        ("dual-encoder", layout(tokenizer="{}"), "damaged"),
        ("dual-gru", layout(width=5), "size mismatch"),
        ("dual-gru", layout(vectors=os.devnull), "no such file"),
        ("dual-gru", lambda _, arrays: arrays.pop("weight:bias"), "bias"),
        ("nb-em", lambda header, _: header["state"].pop("vocabulary"), "lacks 'vocabulary'"),
        ("nb-em", lambda header, _: header["state"]["vocabulary"].pop(), "damaged"),
        ("nb-em", lambda header, _: header["settings"]["classes"].pop(), "each class"),
        ("nb-em", lambda _, arrays: arrays["biases"].fill(np.nan), "each class"),
        (
            "nb-em",
            lambda header, _: header["settings"]["params"].update(method="os:exit"),
            "Unknown method",
        ),
        ("nb-em", lambda header, _: header.update(format=99), "newer highlit"),
        ("../classify-1", lambda _, arrays: arrays["used"].fill(10**9), "damaged"),
        ("../classify-1", lambda _, arrays: arrays.update(used=arrays["used"] * np.nan), "damaged"),
        ("../screen-encoder-2", lambda _, arrays: arrays.update(word_columns=np.full(9, np.nan)), "damaged"),
    ],
)
def test_parts_that_do_not_fit_are_refused_in_one_line(edited, method, edit, cause):
    with pytest.raises(InputError, match=rf"\A.*{cause}.*\Z"):
        Classifier.load(edited(f"{method}.model", edit))


def test_a_changed_bit_or_a_lost_end_never_gives_another_model(tmp_path):
    model, path = Classifier("nb-em").fit(TEXTS, LABELS), tmp_path / "model"
    model.save(path)
    whole = path.read_bytes()
    for at in range(0, len(whole), 3):
        for content in whole[:at], whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :]:
            path.write_bytes(content)
            try:
                found = Classifier.load(path).predict_proba(TEXTS)
            except InputError:
                continue
            np.testing.assert_array_equal(found, model.predict_proba(TEXTS))


def test_what_is_no_model_is_refused(tmp_path):
    save_file({}, tmp_path / "nested", {"highlit": "[" * 100_000})
    save_file({"weight": np.zeros(1)}, tmp_path / "other")
    for path in __file__, tmp_path / "nested", tmp_path / "other":
        with pytest.raises(InputError, match="not a highlit model"):
            Classifier.load(path)


def test_a_model_over_the_limit_is_neither_read_nor_written(tmp_path, monkeypatch):
    model = Classifier.load("nb-em.model")
    monkeypatch.setattr(storage, "MAX_BYTES", 100)
    for call in lambda: Classifier.load("nb-em.model"), lambda: model.save(tmp_path / "model"):
        with pytest.raises(InputError, match="over the limit"):
            call()
    assert not list(tmp_path.iterdir())

import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import tiny_encoder

from highlit import InputError, Record
from highlit.text import backends, cache, deep, encoder
from highlit.text.corpus import Corpus

TEXTS = ["a cat", "the dog", "some birds sing", "fish"]


@pytest.fixture
def model(tmp_path, monkeypatch):
    monkeypatch.setenv("HIGHLIT_CACHE", str(tmp_path / "cache"))
    tiny_encoder.write(tmp_path / "tiny")
    return str(tmp_path / "tiny")


def test_the_graph_agrees_with_transformers(model, tmp_path):
    pytest.importorskip("transformers")
    ids = np.random.default_rng(0).integers(0, 50, (3, 12))
    ours, theirs = backends.load(tmp_path / "tiny")[0](ids), backends._torch(tmp_path / "tiny", "cpu")(ids)
    assert np.linalg.norm(ours - theirs) < 0.05 * np.linalg.norm(theirs)


def test_a_vector_does_not_depend_on_its_batch(model):
    texts = [*TEXTS, "a dog", "a hen"]
    assert np.array_equal(
        encoder.compute(model, texts), [encoder.compute(model, [text])[0] for text in texts]
    )


def test_no_text_is_encoded_twice(model, monkeypatch):
    asked, compute = [], encoder.compute
    monkeypatch.setattr(encoder, "compute", lambda model, texts: asked.extend(texts) or compute(model, texts))
    encoder.encode(model, TEXTS[:2] * 2)
    Corpus([Record(text=text) for text in TEXTS]).prepare(model)
    assert asked == TEXTS


def test_a_damaged_cache_heals(model):
    before = encoder.encode(model, TEXTS)
    next(cache.folder().glob("vectors-*")).write_bytes(b"damaged" * 1000)
    assert np.array_equal(encoder.encode(model, TEXTS), before)
    assert len(encoder.vector_cache(model).get(TEXTS)) == len(TEXTS)


@pytest.mark.parametrize("lost", [*encoder.SETTINGS, encoder.POOLING, encoder.WEIGHTS])
def test_an_interrupted_download_is_taken_up_again(model, tmp_path, monkeypatch, lost):
    name, home = f"somebody/{tmp_path.name}", tmp_path / "hub" / f"models--somebody--{tmp_path.name}"
    snapshot, faults = home / "snapshots" / ("0" * 40), [ConnectionError("the line dropped")]
    for folder in snapshot / "1_Pooling", home / "refs", Path(model, "1_Pooling"):
        folder.mkdir(parents=True)
    (home / "refs" / "main").write_text(snapshot.name)
    Path(model, encoder.POOLING).write_text('{"pooling_mode_cls_token": true}')

    def download(name, allow_patterns):
        for file in allow_patterns:
            if file != lost or not faults:
                shutil.copy(Path(model, file), snapshot / file)
        if faults and lost in allow_patterns:
            raise faults.pop()
        return str(snapshot)

    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr("huggingface_hub.snapshot_download", download)
    with pytest.raises(InputError, match="the line dropped"):
        encoder.encode(name, TEXTS)
    assert encoder.at_hand(name) is None
    assert np.array_equal(encoder.encode(name, TEXTS), encoder.encode(model, TEXTS))
    monkeypatch.setattr("huggingface_hub.snapshot_download", lambda *_, **__: pytest.fail("it asked again"))
    assert encoder.at_hand(name) == encoder._folder(name) == snapshot


def test_a_slow_feature_holds_up_no_other():
    corpus, thread = Corpus([]), ThreadPoolExecutor(1)
    assert corpus.feature("slow", lambda: thread.submit(corpus.feature, "quick", lambda: 7).result(20)) == 7


def test_attach_needs_every_vector(model):
    records = [Record(text=text) for text in TEXTS]
    Corpus(records[:2]).prepare(model)
    assert Corpus(records[:2]).attach(model)
    assert not Corpus(records).attach(model)


def test_the_first_records_help_before_the_rest_are_encoded(model, monkeypatch):
    monkeypatch.setattr(deep, "CHUNK", 1)
    monkeypatch.setattr(deep, "FIRST_USE", 1)
    corpus, seen = Corpus([Record(text=text) for text in TEXTS]), []
    corpus.prepare(
        model, lambda *_: seen.append(corpus.deep and (corpus.deep.ready.tolist(), corpus.encoder)), [2]
    )
    assert seen[1] == ([False, False, True, False], None)
    assert seen[-1] == ([True] * 4, model)


@pytest.mark.parametrize("name", ["nobody/nothing", "/no/such/folder"])
def test_a_model_that_cannot_be_had_is_named(name):
    with pytest.raises(InputError, match=name):
        encoder.encode(name, ["text"])


def test_preparing_keeps_the_setting_as_the_user_gave_it(model, monkeypatch):
    monkeypatch.setenv("HIGHLIT_ENCODER", model)
    corpus = Corpus([Record(text=text) for text in TEXTS])
    corpus.prepare("auto")
    assert (corpus.setting, corpus.encoder) == ("auto", model)

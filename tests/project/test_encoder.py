import shutil
import threading
import time

import pytest
from project.piles import ids, records
from project.stand_in import MODEL

from highlit import InputError, Project, report
from highlit.learn import methods
from highlit.project import machine
from highlit.text import cache, deep, vector_cache


@pytest.fixture
def project(fake, create):
    return create(rows=records(40), encoder=MODEL, criteria="sleep")


def soon(holds):
    deadline = time.monotonic() + 30
    while not holds() and time.monotonic() < deadline:
        time.sleep(0.01)
    return holds()


def reaches(project, state):
    return soon(lambda: project.encoder_status().state == state)


def test_deep_vectors_are_used_once_prepared_and_after_reopening(project, fake):
    project.next()
    assert (project.encoder_status().state, fake.texts) == ("unprepared", [])
    reports = []
    project.prepare(lambda done, total: reports.append((done, total)))
    assert reports[-1] == (40, 40) and project.settings.prepared
    offered = ids(project.next(5))
    fake.texts.clear()
    with Project.open(project.path) as again:
        assert again.status().encoder.name == MODEL
        assert ids(again.next(5)) == offered and again.classifier().encoder_ == MODEL
    assert not any(row["text"] in fake.texts for row in records(40))


def test_lost_profiles_are_rebuilt_alike_and_the_app_does_not_wait_for_that(project, fake, monkeypatch):
    project.prepare()
    offered, build, builders = ids(project.next(9)), deep._profiles, []
    monkeypatch.setattr(
        deep, "_profiles", lambda *given: builders.append(threading.get_ident()) or build(*given)
    )
    for background in False, True:
        shutil.rmtree(cache.folder() / "arrays")
        with Project.open(project.path, background=background) as again:
            assert (ids(again.next(9)) == offered) != background
            again.prepare_in_background()
            assert reaches(again, "ready") and ids(again.next(9)) == offered
    assert [builder == threading.get_ident() for builder in builders] == [True, False]


def test_with_its_vectors_lost_a_project_is_unprepared_and_next_encodes_nothing(project, fake):
    project.prepare()
    for lost in [*cache.folder().glob("vectors-*"), *cache.folder().glob("arrays/*/vectors.npy")]:
        lost.unlink()
    fake.texts.clear()
    with Project.open(project.path) as again:
        assert again.next() and (again.encoder_status().state, fake.texts) == ("unprepared", [])


def test_a_full_cache_does_not_make_a_record_be_encoded_twice(project, fake, monkeypatch):
    monkeypatch.setattr(vector_cache, "MOST_BYTES", 0)
    monkeypatch.setattr(vector_cache, "_UNWRITTEN", {})
    project.prepare()
    assert len(vector_cache._UNWRITTEN) == len(fake.texts) == len(set(fake.texts)) >= 40


def test_the_likeliest_records_are_encoded_first(project, fake):
    offered = ids(project.next(8))
    project.prepare()
    order = [row["id"] for text in fake.texts for row in records(40) if row["text"] in text]
    assert order[:8] == offered != [f"d{n}" for n in range(8)] and len(order) == 40


def test_records_added_later_are_encoded(project):
    project.prepare()
    project.add(records(2, start=40), deduplicate=False)
    assert (project.encoder_status().state, project.encoder_status().done) == ("ready", 42)
    project.add(records(2, start=42), deduplicate=False, encode=False)
    assert project.encoder_status().state == "unprepared"
    project.configure(encoder="none")
    assert project.encoder_status().state == "off" and project.classifier().encoder == "none"


def test_deciding_goes_on_while_the_encoder_works(project, fake):
    fake.go.clear()
    project.prepare_in_background()
    project.label(project.next()[0].id, "relevant")
    project.add(records(2, start=40), deduplicate=False)
    assert project.next() and project.encoder_status().state == "encoding"
    fake.go.set()
    assert reaches(project, "ready") and project.encoder_status().total == 42


def test_a_model_that_cannot_be_had_is_reported(project):
    project.configure(encoder="missing/model")
    with pytest.raises(InputError, match="missing/model"):
        project.prepare()
    assert not project.settings.prepared and project.next()
    project.prepare_in_background(asked=True)
    assert reaches(project, "failed") and "missing/model" in project.status().encoder.message
    project.configure(encoder=MODEL)
    assert reaches(project, "ready")


def test_a_project_from_elsewhere_fetches_nothing_unasked(project, fake, tmp_path, monkeypatch):
    project.prepare()
    monkeypatch.setenv("HIGHLIT_CACHE", str(tmp_path / "another machine"))
    fake.texts.clear()
    with Project.open(project.path) as received:
        received.add(records(2, start=40))
        received.prepare_in_background()
        received.label(received.next()[0].id, "relevant", [(0, 4)])
        received.next()
        assert (received.encoder_status().state, fake.texts) == ("unconfirmed", [])
        assert received._models().corpus(*received._state()).setting == "none"
        received.prepare_in_background(asked=True)
        assert reaches(received, "ready") and received._models().corpus(*received._state()).setting == MODEL


def test_options_that_name_a_model_need_confirming_too(review):
    review._db.run("""REPLACE INTO settings VALUES ('options', '{"model": "stranger/model"}')""")
    review._db.changed("setup")
    with pytest.raises(InputError, match="stranger/model"):
        review.next()


def test_every_option_of_free_text_is_known_to_name_a_place():
    pytest.importorskip("torch")
    from highlit.learn.neural import options

    models = [one for one in vars(options).values() if hasattr(one, "model_fields")]
    free = {
        name
        for one in models
        for name, field in one.model_fields.items()
        if field.annotation in (str, str | None)
    }
    assert free == set(machine.PLACES)


def test_a_slow_method_trains_while_reading_goes_on(create, monkeypatch):
    learner = type(methods.make("nb-em"))
    go, fit = threading.Event(), learner.fit
    monkeypatch.setattr(learner, "fit", lambda *arguments: go.wait(30) and fit(*arguments))
    project = create(rows=records(40), method="nb-em", background=True)
    project.label("d0", "relevant")
    project.label("d1", "irrelevant")
    assert project.next() and project.status().training and project.classifier().method == "default"
    go.set()
    assert soon(lambda: not project.status().training) and project.classifier().method == "nb-em"


def test_the_methods_name_the_encoder_on_a_machine_that_lacks_its_vectors(project, monkeypatch, tmp_path):
    assert "no sentence encoder" in report.methods(project)
    project.prepare()
    monkeypatch.setenv("HIGHLIT_CACHE", str(tmp_path / "elsewhere"))
    with Project.open(project.path) as copy:
        assert copy.encoder_status().state != "ready"
        assert f"sentence encoder {MODEL}" in report.methods(copy)

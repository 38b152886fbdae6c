"""The JSON API, and starting the server."""

import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

import httpx2
import pytest
from hypothesis import given
from hypothesis import strategies as st

import highlit
from highlit import InputError, demo, web
from highlit.web import limits, server
from highlit.web.opening import open_target
from highlit.web.workspace import file_name

ROOT = "http://127.0.0.1/api"


def upload(api, name, content):
    return {"upload": api.post(f"{ROOT}/uploads", params={"name": name}, content=content).json()["upload"]}


def test_the_api_is_documented_and_predicts(review, api):
    schema = api.get("http://127.0.0.1/openapi.json").json()
    assert "evidence" in schema["components"]["schemas"]["Explained"]["properties"]
    assert {"/api/projects/{project}/predict", "/api/projects/{project}/decisions"} < set(schema["paths"])
    texts = ["🎉 A randomised trial of exercise for insomnia.", "A cohort of mice and rats.", ""]
    results = api.post("predict", json={"documents": [{"text": text} for text in texts]}).json()
    assert len(results) == 3
    assert results[0]["probabilities"]["relevant"] > results[1]["probabilities"]["relevant"]
    assert results[0]["evidence"]
    assert all(texts[0][span["start"] : span["end"]] == span["text"] for span in results[0]["evidence"])


@pytest.mark.parametrize(
    ("change", "status", "words"),
    [
        ({"id": "nope"}, 400, "nope"),
        ({"labels": ["perhaps"]}, 400, "perhaps"),
        ({"labels": []}, 400, "exactly one"),
        ({"highlights": [{"start": 5, "end": 10**6}]}, 400, "outside the text"),
        ({"highlights": [{"start": "x"}]}, 422, "highlights.0.start"),
        ({"action": "not_retrieved"}, 400, "full-text"),
        ({"expect": "maybe"}, 409, "elsewhere"),
    ],
)
def test_a_bad_decision_gets_one_line_and_changes_nothing(change, status, words, review, api):
    answer = api.post("decisions", json={"id": "a1", "labels": ["relevant"]} | change)
    assert answer.status_code == status
    assert words in answer.json()["detail"] and "\n" not in answer.json()["detail"]
    assert api.get("status").json()["status"]["undecided"] == 100


def test_retries_at_once_store_one_decision_and_one_undo(review, api):
    api.post("decisions", json={"id": "a2", "labels": ["relevant"]})
    decision = {"id": "a1", "labels": ["relevant"], "token": "once", "expect": "undecided"}
    with ThreadPoolExecutor(4) as threads:
        for path, body in [("decisions", decision), ("undo", {"token": "back"})]:
            answers = list(threads.map(lambda _, path=path, body=body: api.post(path, json=body), range(4)))
            assert {answer.json()["id"] for answer in answers} == {"a1"}
    with highlit.Project.open(review) as project:
        assert [entry.action for entry in project.log()] == ["label", "label", "undo"]


@pytest.mark.parametrize(
    ("method", "path", "limit"),
    [
        ("POST", "/api/uploads?name=big.csv", limits.MAX_UPLOAD_BYTES),
        ("PUT", "/api/projects/review/pdf?id=a1&name=big.pdf", limits.MAX_PDF_BYTES),
        ("POST", "/api/projects/review/decisions", limits.MAX_JSON_BYTES),
    ],
)
def test_a_body_past_the_limit_is_refused_before_any_of_it_comes(review, serve, method, path, limit):
    with closing(HTTPConnection("127.0.0.1", serve().port, timeout=30)) as connection:
        connection.request(method, path, headers={"Content-Length": limit + 1})
        answer = connection.getresponse()
        assert (answer.status, json.load(answer)) == (413, {"detail": limits.TOO_LARGE})


def test_a_body_of_unstated_length_is_cut_off_at_the_limit(review, api):
    answer = api.post("decisions", content=iter([b" " * limits.MAX_JSON_BYTES, b"{}"]))
    assert (answer.status_code, answer.json()) == (413, {"detail": limits.TOO_LARGE})


def test_a_refused_new_name_leaves_the_class_as_it_was(folder, api):
    demo.create(folder / "review.highlit", task="classify").close()
    assert (
        api.post("classes", json={"was": "billing", "name": "account", "description": "x"}).status_code == 400
    )
    assert api.get("settings").json()["descriptions"] == demo.CLASSES


def test_a_file_that_is_no_copy_is_refused_by_its_own_name(review, api):
    answer = api.post("merges", json=upload(api, "notes.highlit", b"not a project"))
    assert answer.status_code == 400 and answer.json()["detail"].startswith("notes.highlit ")


def test_a_refused_file_leaves_no_project(api, folder, files):
    good = upload(api, "../../abstracts.ris", (files / "abstracts.ris").read_bytes())
    bad = upload(api, "labels.csv", b"title,label\nA trial,purple\n")
    answer = api.post(f"{ROOT}/projects", json={"name": "review", "task": "screen", "files": [good, bad]})
    assert answer.status_code == 400 and "labels.csv" in answer.json()["detail"]
    assert list(folder.iterdir()) == []
    for name, status in [("../review", 400), ("review", 201), ("review", 400)]:
        assert (
            api.post(f"{ROOT}/projects", json={"name": name, "task": "screen", "files": [good]}).status_code
            == status
        )
    assert api.get("status").json()["status"]["documents"] == 100


def test_a_damaged_project_is_listed_with_its_problem(review, api, folder):
    (folder / "broken.highlit").write_text("not a project")
    listed = {one["name"]: one for one in api.get(f"{ROOT}/projects").json()}
    assert listed["review"]["status"]["documents"] == 100
    assert "broken.highlit" in listed["broken"]["problem"]


@given(st.text(st.characters()) | st.sampled_from(["", "..", "NUL", "con.txt", "a/../b", "é" * 300]))
def test_any_name_becomes_one_file_name(name):
    safe = file_name(name)
    assert 0 < len(safe.encode()) <= 255 and not re.search(r"[/\\:\0]|^\.|^(nul|con)(\.|$)", safe.lower())


def test_serving_a_file_opens_the_reading_page_and_a_stop_leaves_one_file(files, folder):
    source = folder / "mes références.ris"
    source.write_bytes((files / "abstracts.ris").read_bytes())
    command = [sys.executable, "-X", "utf8", "-m", "highlit", "serve", source, "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            url = next(line for line in process.stdout if "http" in line).split()[-1]
            page = httpx2.get(url, trust_env=False, timeout=60)
        finally:
            process.terminate()
    assert page.url.path == "/projects/mes références/read" and 'id="document"' in page.text
    if sys.platform != "win32":  # there, terminate() is a kill
        assert {path.name for path in folder.iterdir()} == {source.name, "mes références.highlit"}


def test_a_file_that_does_not_tell_its_task_waits_for_the_form(files, folder):
    source = folder / "messages.csv"
    source.write_bytes((files / "messages.csv").read_bytes())
    workspace, page = open_target(source)
    ((key, name),) = workspace.offered().items()
    workspace.unstage(key)
    workspace.close()
    assert (page, name, list(folder.iterdir())) == ("/", "messages.csv", [source])


@pytest.mark.parametrize(
    ("header", "task"),
    [
        *((header, "screen") for header in ("title,abstract", "TI,AB", "title,text", "title,summary")),
        *((header, None) for header in ("title,review", "subject,body", "id,text")),
        ("label,text", "classify"),
    ],
)
def test_only_a_file_whose_classes_must_be_named_needs_the_form(folder, header, task):
    (folder / "refs.csv").write_text(f"{header}\nTea,Forty adults drank tea and slept well\n")
    workspace, page = open_target(folder / "refs.csv")
    found = workspace.project("refs").task if workspace.paths() else None
    workspace.close()
    assert (page, found) == ("/projects/refs/read" if task else "/", task)


def test_a_file_whose_name_no_project_can_have_opens_the_same_project_again(folder):
    (source := folder / ".refs.csv").write_text("title,abstract\nTea,Forty adults drank tea\n")
    for _ in range(2):
        workspace, page = open_target(source)
        workspace.close()
        assert page == "/projects/_refs/read"


def test_bad_starts_are_refused_in_one_line(folder):
    (folder / "notes.highlit").write_text(json.dumps({}))
    with server.listen("127.0.0.1", 0) as busy:
        for target, port, words in [
            (folder / "missing.csv", 0, "no file or folder"),
            (folder / "notes.highlit", 0, "notes.highlit"),
            (folder, busy.getsockname()[1], "Cannot listen"),
        ]:
            with pytest.raises(InputError, match=words):
                web.serve(target, port=port, open_browser=False)


def test_a_resolution_keeps_its_highlights(review, api):
    api.post("decisions", json={"id": "a1", "action": "maybe"})
    api.post("resolutions", json={"id": "a1", "labels": ["relevant"], "highlights": [{"start": 0, "end": 5}]})
    (span,) = api.get("document?id=a1&hints=false").json()["document"]["highlights"]
    assert (span["start"], span["end"]) == (0, 5)

import io
import json
import os
import re
import subprocess
import sys
import unicodedata
from contextlib import redirect_stdout
from pathlib import Path

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from highlit.cli import COMMANDS, terminal

HOSTILE = "[bold red]x[/] [/nope] :smile: {task.total} \x1b]0;title\x07\x1b[2J\x9b31m"
HEAVY = {
    "sklearn",
    "scipy",
    "torch",
    "pandas",
    "pyarrow",
    "matplotlib",
    "fastapi",
    "onnxruntime",
    "distributed",
}
HIGHLIT = [sys.executable, "-m", "highlit"]


def controls(text):
    return {character for character in text if unicodedata.category(character) == "Cc"} - {"\n"}


def test_documents_are_shown_as_text(highlit):
    Path("odd.jsonl").write_text(json.dumps({"id": "[b]1", "title": HOSTILE, "text": HOSTILE}))
    highlit("init r.highlit --screen")
    highlit("import r.highlit odd.jsonl")
    for line in ("next r.highlit", "search r.highlit smile", "show r.highlit [b]1"):
        output = highlit(line)
        assert "[bold red]x[/] [/nope] :smile:" in output
        assert "[b]1" in output
        assert not controls(output)
    assert highlit.json("show r.highlit [b]1")[0]["text"] == HOSTILE
    assert not controls(highlit.refuses(f"status '{HOSTILE}\n'"))


@given(st.text(st.characters(max_codepoint=0x2FF)))
def test_no_text_prints_a_control_character(text):
    with redirect_stdout(io.StringIO()) as output:
        terminal.say(text)
        terminal.table([[text, {text: [text]}]], [text, "b"])
    assert not controls(output.getvalue())


def test_text_that_the_terminal_cannot_encode_is_replaced(highlit):
    demo = "init m.highlit --labels 好,坏"
    done = subprocess.run(
        [*HIGHLIT, *demo.split()], env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True
    )
    assert (done.returncode, done.stdout.strip().endswith(b"?, ?.")) == (0, True)


@pytest.mark.parametrize("is_terminal", [True, False])
def test_progress_shows_on_a_terminal_only(monkeypatch, capsys, is_terminal):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    with terminal.progress_bar("[b]{0}") as progress:
        progress(3, 4)
    output, errors = capsys.readouterr()
    assert output == ""
    assert ("3/4" in errors and "[b]{0}" in errors) if is_terminal else errors == ""


@pytest.mark.parametrize(
    ("line", "heavy"),
    [
        ("--help", HEAVY | {"numpy", "rich"}),
        ("status r.highlit", HEAVY),
        ("label r.highlit a1 relevant", HEAVY),
    ],
)
def test_quick_commands_load_nothing_heavy(review, line, heavy):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *HIGHLIT[1:], *line.split()],
        capture_output=True,
        text=True,
        check=True,
    )
    loaded = set(re.findall(r"\| +(\w+)", done.stderr))
    assert "typer" in loaded
    assert not loaded & heavy


def test_every_command_has_help_and_is_documented(highlit):
    manual = (Path(__file__).parents[2] / "docs" / "cli.md").read_text("utf-8")
    for name in COMMANDS:
        usage = highlit(f"{name} --help")
        assert f"`{name}" in manual
        assert {*re.findall(r"^  (--[\w-]+)", usage, re.MULTILINE)} <= {*re.findall(r"--[\w-]+", manual)}


def test_the_demo_serves_an_undecided_review():
    with subprocess.Popen(
        [*HIGHLIT, "demo", "--no-browser", "--port", "0"], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            assert "invented" in server.stdout.readline()
            page = re.search(r"http://\S+", server.stdout.readline())[0]
            api = page.replace("/projects/", "/api/projects/").removesuffix("read")
            with httpx.Client(base_url=api, timeout=60, trust_env=False) as client:
                status = client.get("status").json()["status"]
                (sheet,) = client.get("next").json()
        finally:
            server.terminate()
    assert (status["documents"], status["decided"], status["encoder"]["state"]) == (100, 0, "off")
    assert sheet["keyword_spans"]

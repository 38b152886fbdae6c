"""The manual's examples run. The blocks of a page share a namespace and an empty folder."""

import re
import shlex
from pathlib import Path

import pytest

from highlit import web
from highlit.cli import main

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
TUTORIALS = {"screening.md", "classifying.md", "moving.md"}  # their `highlit` commands run too
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def examples(page):
    """Each block as (language, code), padded so that a traceback gives the page's line."""
    text, languages = page.read_text("utf-8"), {"python", "sh"} if page.name in TUTORIALS else {"python"}
    return [
        (block[1], "\n" * text.count("\n", 0, block.start(2)) + block[2])
        for block in BLOCK.finditer(text)
        if block[1] in languages
    ]


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(web, "serve", lambda target, **_: target.stat())  # the real one waits for Ctrl-C
    namespace = {"__name__": "__main__"}
    for language, code in examples(page):
        if language == "python":
            exec(compile(code, str(page), "exec"), namespace)
            continue
        for program, *arguments in map(shlex.split, filter(None, code.splitlines())):
            assert (program, main(arguments)) == ("highlit", 0), arguments


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text("utf-8"))
    targets = re.findall(r"\]\((?!\w+:)([^)#\s]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []

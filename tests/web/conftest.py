import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright
from starlette.testclient import TestClient
from web.driver import LiveServer, Tab, make_server

from highlit import demo
from highlit.web import people
from highlit.web.app import create_app
from highlit.web.site import Site

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
expect.set_options(timeout=30_000)


@pytest.fixture(autouse=True)
def state(tmp_path, monkeypatch):
    """The folder that stands in for the user's own."""
    monkeypatch.setattr(people, "user_state_path", lambda *_, **__: tmp_path / "state")
    return tmp_path / "state"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "projects").mkdir()
    return tmp_path / "projects"


@pytest.fixture
def review(folder):
    demo.create(folder / "review.highlit").close()
    return folder / "review.highlit"


@pytest.fixture(scope="session")
def files(tmp_path_factory):
    return demo.write(tmp_path_factory.mktemp("files"))[0].parent


@pytest.fixture
def api(folder):
    """A client of a server on loopback. Paths are relative to the project "review"."""
    app = create_app(make_server(folder, Site()))
    with TestClient(app, "http://127.0.0.1/api/projects/review/", client=("127.0.0.1", 1)) as client:
        yield client


@pytest.fixture
def serve(folder):
    with ExitStack() as running:
        yield lambda **options: running.enter_context(LiveServer(folder, **options))


@pytest.fixture(scope="module")
def browser():
    # Playwright keeps an event loop running, which other modules' tests must not find.
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=next(filter(None, map(shutil.which, BROWSERS)), None)
        )


@pytest.fixture
def tab(browser, serve):
    """Opens a URL in a browser of its own. No tab may log an error or ask another host."""
    tabs = []

    def open_tab(url, beside=None, **options):
        context = beside.page.context if beside else browser.new_context(**options)
        tabs.append(Tab(context.new_page(), url))
        return tabs[-1]

    yield open_tab
    for one in tabs:
        one.page.context.close()
    assert [problem for one in tabs for problem in one.problems] == []

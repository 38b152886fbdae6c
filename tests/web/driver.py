"""A real server in a thread, and a person at a browser."""

import re
import threading
from pathlib import Path
from urllib.parse import urlsplit

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from highlit.web.people import People
from highlit.web.roles import Server
from highlit.web.server import listen, web_server
from highlit.web.site import Site
from highlit.web.workspace import Workspace

READING_MS = 270  # the page ignores a key that comes sooner than a person can read
ENDS_OF_PHRASE = """(phrase) => {
  const fields = [...document.querySelectorAll("#document [data-field]")];
  const field = fields.find((one) => one.textContent.includes(phrase));
  const middle = (offset, length) => {
    const walker = document.createTreeWalker(field, NodeFilter.SHOW_TEXT);
    while (offset >= walker.nextNode().length) offset -= walker.currentNode.length;
    const range = new Range();
    range.setStart(walker.currentNode, offset);
    range.setEnd(walker.currentNode, offset + length);
    const { x, y, width, height } = range.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  };
  const [start, characters] = [field.textContent.indexOf(phrase), [...phrase]];
  return [middle(start + characters[0].length, characters[1].length), middle(start + phrase.length - 2, 1)];
}"""


def make_server(folder, site):
    return Server(Workspace(folder), People(folder), site)


class LiveServer:
    def __init__(self, folder, sign_in=False):
        self.folder, self.sign_in, self.port = folder, sign_in, 0

    def __enter__(self):
        listener = listen("127.0.0.1", self.port)
        self.port = listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.parts = make_server(self.folder, Site(public_url=self.url if self.sign_in else None))
        self._server = web_server(self.parts)
        self._thread = threading.Thread(target=self._server.run, args=[[listener]])
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._server.should_exit = True
        self._thread.join()

    start, stop = __enter__, __exit__

    def page(self, name="read", project="review"):
        return f"{self.url}/projects/{project}/{name}"

    def log(self, project="review"):
        return list(self.parts.workspace.project(project).log(unblind=True))


class Tab:
    def __init__(self, page, url):
        self.page, self.problems, self.expects_refusals = page, [], False
        self.document, self.toast = page.locator("#document"), page.locator("#toast")
        page.set_default_timeout(30_000)
        page.on("pageerror", lambda error: self.problems.append(error.stack))
        page.on("console", self._logged)
        page.on("request", lambda request: self._asked(request.url, urlsplit(url).netloc))
        page.goto(url)

    def _logged(self, message):
        refusal = self.expects_refusals and message.text.startswith("Failed to load resource")
        if message.type == "error" and not refusal:
            self.problems.append(message.text)

    def _asked(self, url, own):
        if urlsplit(url.removeprefix("blob:")).netloc != own:
            self.problems.append(f"a request to {url}")

    @property
    def id(self):
        expect(self.document).to_have_attribute("data-id", re.compile("."))
        return self.document.get_attribute("data-id")

    def read(self):
        """Look at the open document for as long as it takes, and give its id."""
        id = self.id
        self.page.wait_for_load_state()
        expect(self.page.locator("#paper")).not_to_have_attribute("aria-busy", "true")
        self.page.wait_for_timeout(READING_MS)
        return id

    def decide(self, *keys):
        id = self.read()
        for key in keys:
            self.page.keyboard.press(key)
        self.expect_after(id)
        return id

    def expect_after(self, id):
        expect(self.document).not_to_have_attribute("data-id", id)
        expect(self.page.locator("#paper")).not_to_have_attribute("aria-busy", "true")

    def points(self, phrase):
        """Two places on the screen, within the phrase's first and last word."""
        return self.page.evaluate(ENDS_OF_PHRASE, phrase)

    def drag(self, phrase):
        start, end = self.points(phrase)
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=2)
        self.page.mouse.up()

    def expect_marks(self, *texts):
        expect(self.document.locator("mark")).to_have_text(list(texts))

    def drop(self, path):
        """Drop a file on the page's drop zone, as from a file manager."""
        transfer = self.page.evaluate_handle(
            "([name, text]) => { const t = new DataTransfer; t.items.add(new File([text], name)); return t }",
            [path.name, path.read_bytes().decode()],
        )
        self.page.locator(".drop").dispatch_event("drop", {"dataTransfer": transfer})

    def button(self, name, within=None):
        return (within or self.page).get_by_role("button", name=name, exact=True)

    def go(self, name):
        self.page.get_by_role("navigation").get_by_role("link", name=name, exact=True).click()
        self.settle()

    def settle(self):
        self.page.wait_for_load_state()
        expect(self.page.locator(".loading")).to_have_count(0)

    def tab_to(self, target):
        expect(target).to_be_enabled()
        for _ in range(80):
            self.page.keyboard.press("Tab")
            if target.evaluate("node => node === document.activeElement"):
                return
        raise AssertionError(f"The Tab key never reaches {target}.")

    def download(self, trigger):
        with self.page.expect_download() as download:
            trigger()
        return Path(download.value.path()).read_bytes()

    def audit(self):
        """Nothing serious from axe-core, and nothing wider than the window."""
        self.settle()
        found = Axe().run(self.page).response["violations"]
        serious = [
            (one["id"], node["html"], node["failureSummary"])
            for one in found
            for node in one["nodes"]
            if one["impact"] in ("serious", "critical")
        ]
        assert serious == [], self.page.url
        assert (
            self.page.evaluate("document.documentElement.scrollWidth") <= self.page.viewport_size["width"]
        ), self.page.url

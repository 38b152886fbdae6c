"""Time from a key-press to the next document in a real browser, while the encoder runs in the background."""

import argparse
import os
import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from playwright.sync_api import Page, expect, sync_playwright

import highlit
from benchmarks import data, processes
from benchmarks.bench import HIGHLIT

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
PATIENCE_MS = 600_000
# From the key's own time stamp until the frame that shows the next document has been drawn.
STOPWATCH = """() => {
  addEventListener("keydown", ({ timeStamp }) => {
    const sheet = document.getElementById("document"), before = sheet.dataset.id;
    performance.clearResourceTimings();
    window.lap = new Promise((resolve) => new MutationObserver((_, observer) => {
      if (sheet.dataset.id === before) return;
      observer.disconnect();
      const afresh = performance.getEntriesByType("resource").some(({ name }) => name.includes("/next"));
      requestAnimationFrame(() => setTimeout(() => resolve([performance.now() - timeStamp, afresh])));
    }).observe(sheet, { attributes: true }));
  }, true);
}"""


def chromium() -> str | None:
    """A browser on the PATH, or None for Playwright's own."""
    return next(filter(None, map(shutil.which, BROWSERS)), None)


def screen(page: Page, labels: list[str], steps: int, pause_ms: int) -> list[tuple[float, bool, bool]]:
    """Each step's milliseconds, whether the model chose afresh, and whether the encoder was at work."""
    sheet, progress = page.locator("#document"), page.locator("#progress")
    expect(sheet).to_have_attribute("data-id", re.compile("."), timeout=PATIENCE_MS)
    expect(progress).to_contain_text("decided", timeout=PATIENCE_MS)
    expect(progress).not_to_contain_text(re.compile("Fetching|not run"), timeout=PATIENCE_MS)
    page.evaluate(STOPWATCH)
    laps = []
    for _ in range(steps):
        label = labels[int(sheet.get_attribute("data-id")) % len(labels)]
        encoding = "Encoding" in progress.inner_text()
        page.wait_for_timeout(pause_ms)
        page.keyboard.press(label[0])
        laps.append((*page.evaluate("window.lap"), encoding))
    return laps


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.browser", description=__doc__)
    parser.add_argument("file", type=Path, help="a review with a decision on every record")
    parser.add_argument("--size", type=int, default=10_000, help="records (default 10,000)")
    parser.add_argument("--steps", type=int, default=200, help="decisions (default 200)")
    parser.add_argument("--pause", type=int, default=1000, help="milliseconds on each record (default 1,000)")
    parser.add_argument("--encoder", default="auto")
    args = parser.parse_args()
    rows = data.read(args.file)
    with TemporaryDirectory(prefix="highlit-browser-") as folder, sync_playwright() as playwright:
        # An empty cache, so that the encoder has all of its work before it.
        os.environ["HIGHLIT_CACHE"] = str(Path(folder, "cache"))
        path = Path(folder, "review.highlit")
        with highlit.Project.create(path, task="screen", encoder=args.encoder) as project:
            project.add(data.grow(rows, args.size), deduplicate=False)
        with processes.running(
            [*HIGHLIT, "serve", path, "--port", 0, "--no-browser"], path.parent, os.environ
        ) as server:
            page = playwright.chromium.launch(executable_path=chromium()).new_page()
            page.goto(re.search(r"http\S+", server.stdout.readline())[0])
            steps = screen(page, [row["label"] for row in rows], args.steps, args.pause)
    laps, afresh, encoding = zip(*steps, strict=True)
    median, high = np.percentile(laps, [50, 95])
    print(f"{args.size:,} records, {len(laps)} key-presses, the encoder running during {sum(encoding)}")
    print(f"{sum(afresh)} documents were chosen after the last decision; the rest were its runner-up")
    print(f"key-press to next document: median {median:.0f} ms, 95% {high:.0f} ms, worst {max(laps):.0f} ms")


if __name__ == "__main__":
    main()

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
SETTLE_MS = 100
FRAME_MS = 1000 / 60
# Both times run from the key's own time stamp: until the next document is in the page, and until the browser
# reports its text on the screen. The second includes the wait for a frame, rasterising and compositing.
STOPWATCH = """() => {
  const sheet = document.getElementById("document");
  let shown;
  new PerformanceObserver((list) => shown(list.getEntries()[0].renderTime)).observe({ type: "element" });
  addEventListener("keydown", ({ timeStamp }) => {
    const before = sheet.dataset.id;
    let placed;
    // The text may be drawn again, with newer marks, before its first frame.
    window.lap = new Promise((resolve) => new MutationObserver((_, observer) => {
      if (sheet.dataset.id === before) return;
      placed ??= performance.now();
      for (const text of sheet.children) text.setAttribute("elementtiming", "next");
      shown = (time) => (observer.disconnect(), resolve([placed - timeStamp, time - timeStamp]));
    }).observe(sheet, { attributes: true, childList: true }));
  }, true);
}"""


def chromium() -> str | None:
    """A browser on the PATH, or None for Playwright's own."""
    return next(filter(None, map(shutil.which, BROWSERS)), None)


def screen(
    page: Page, labels: list[str], steps: int, pause_ms: int, highlight: bool
) -> list[tuple[float, float, bool]]:
    """Each step's two times, and whether the encoder was at work."""
    sheet, progress = page.locator("#document"), page.locator("#progress")
    expect(sheet).to_have_attribute("data-id", re.compile("."), timeout=PATIENCE_MS)
    expect(progress).to_contain_text("decided", timeout=PATIENCE_MS)
    expect(progress).not_to_contain_text(re.compile("Fetching|not run"), timeout=PATIENCE_MS)
    page.evaluate(STOPWATCH)
    laps = []
    for _ in range(steps):
        label = labels[int(sheet.get_attribute("data-id")) % len(labels)]
        encoding = "Encoding" in progress.inner_text()
        for key in ("h", "Enter") if highlight else ():
            page.keyboard.press(key)
        page.wait_for_timeout(pause_ms)
        page.keyboard.press(label[0])
        # Asking for the result takes the page's time too, so it waits until the frame is over.
        page.wait_for_timeout(SETTLE_MS)
        laps.append((*page.evaluate("window.lap"), encoding))
    return laps


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.browser", description=__doc__)
    parser.add_argument("file", type=Path, help="a review with a decision on every record")
    parser.add_argument("--size", type=int, default=10_000, help="records (default 10,000)")
    parser.add_argument("--steps", type=int, default=200, help="decisions (default 200)")
    parser.add_argument("--pause", type=int, default=1000, help="milliseconds on each record (default 1,000)")
    parser.add_argument("--highlight", action="store_true", help="highlight a word of each record")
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
            steps = screen(page, [row["label"] for row in rows], args.steps, args.pause, args.highlight)
    placed, shown, encoding = np.array(steps).T
    print(f"{args.size:,} records, {len(steps)} key-presses, the encoder running during {encoding.sum():.0f}")
    for name, laps in {"in the page": placed, "on the screen": shown}.items():
        median, high, worst = np.percentile(laps, [50, 95, 100])
        print(
            f"next document {name}: median {median:.0f} ms, 95% {high:.0f} ms, worst {worst:.0f} ms; "
            f"{np.mean(laps <= FRAME_MS):.0%} within a frame"
        )


if __name__ == "__main__":
    main()

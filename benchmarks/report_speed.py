"""The explorer's size and speed in Chromium. This is a case of `benchmarks.speed`."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import webgraph_cluster as wc

from .corpora import titled_pages
from .measuring import Figure, multiple, seconds

_FRAMES = 30
# Moves the map by a key, and waits until that frame is drawn.
_PAN = """async frames => {
  for (let frame = 0; frame < frames; frame++) {
    const key = frame % 2 ? "ArrowLeft" : "ArrowRight";
    document.querySelector(".wgc-surface").dispatchEvent(new KeyboardEvent("keydown", { key }));
    await new Promise(requestAnimationFrame);
  }
}"""


def report() -> Iterator[Figure]:
    from playwright.sync_api import sync_playwright

    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, path = (
            browser.new_page(viewport={"width": 1440, "height": 900}),
            Path(folder, "a.html"),
        )
        _write(10_000, path)
        small = _opening(page, path), _frame(page)
        writing = _write(100_000, path)
        large = _opening(page, path), _frame(page)
        size = path.stat().st_size / 2**20
    yield Figure("write_report, 100,000 pages: MiB", f"{writing:.0f} s", size)
    yield multiple("opening it, against 10,000 pages", large[0], small[0], 10)
    detail = f"{1000 * large[1]:.0f} ms against {1000 * small[1]:.0f} ms"
    yield Figure("a frame of its map: times as long", detail, large[1] / small[1], at_most=3)


def _write(count: int, path: Path) -> float:
    G = titled_pages(count)
    groups = wc.cluster(G, 50, semantic=False)
    return seconds(lambda: wc.write_report(G, groups, path), 1)


def _opening(page: Any, path: Path) -> float:
    def load() -> None:
        page.goto("about:blank")
        page.goto(path.as_uri())
        page.locator(".wgc-names bdi").first.wait_for()

    return seconds(load)


def _frame(page: Any) -> float:
    return seconds(lambda: page.evaluate(_PAN, _FRAMES)) / _FRAMES

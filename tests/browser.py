"""A browser, and using the explorer in it as a person would."""

import cmath
import os
import shutil

import pytest

IS_FIREFOX = os.environ.get("WEBGRAPH_BROWSER") == "firefox"


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module")
def browser(downloads):
    names = ("chromium", "chromium-browser", "google-chrome")
    names = ("firefox-esr", "firefox") if IS_FIREFOX else names
    program = next(filter(None, map(shutil.which, names)), None)
    if not program:
        pytest.skip(f"no {names[0]} on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        if IS_FIREFOX:
            # Playwright hears nothing of a stock Firefox's downloads, or of its back-forward cache.
            settings = {
                "browser.download.folderList": 2,
                "browser.download.dir": str(downloads),
                "browser.sessionhistory.max_total_viewers": 0,
            }
            yield playwright.firefox.launch(
                executable_path=program, channel="moz-firefox", firefox_user_prefs=settings
            )
        else:
            yield playwright.chromium.launch(executable_path=program, downloads_path=downloads)


def downloaded(page, downloads, path):
    page.get_by_role("button", name="Download CSV").click()
    for _ in range(100):
        page.wait_for_timeout(100)
        for file in downloads.iterdir():
            if file.suffix in ("", ".csv") and file.stat().st_size:
                return file.replace(path)
    pytest.fail("nothing was downloaded")


def topic(page, name):
    return page.locator(".wgc-tree").get_by_role("button", name=name, exact=True)


def submit(page, label, text):
    page.get_by_label(label).clear()
    page.get_by_label(label).press_sequentially(text)  # a notebook might take keys for itself
    page.get_by_label(label).press("Enter")


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def lasso_side_of(page, name, other, *, by_shift=False):
    """Draw around the half of the map that is nearer to one name than to another."""
    if by_shift:
        page.keyboard.down("Shift")
    else:
        page.get_by_role("button", name="Lasso").click()
    surface = page.locator(".wgc-surface")
    surface.evaluate("map => map.scrollIntoView({ block: 'center' })")
    center, box = complex(*middle(surface)), surface.bounding_box()
    names = page.locator(".wgc-names")
    own, far = (complex(*middle(names.get_by_text(text, exact=True))) for text in (name, other))
    steps = [0.49 * step / 3 for step in range(-3, 4)]
    edge = {(x, y) for x in steps for y in steps if max(abs(x), abs(y)) > 0.48}
    corners = [center + complex(x * box["width"], y * box["height"]) for x, y in edge]
    corners = [corner for corner in corners if abs(corner - own) < abs(corner - far)]
    corners = sorted([*corners, (own + far) / 2], key=lambda corner: cmath.phase(corner - own))
    page.mouse.move(corners[0].real, corners[0].imag)
    page.mouse.down()
    for corner in corners[1:]:
        page.mouse.move(corner.real, corner.imag)
    page.mouse.up()
    if by_shift:
        page.keyboard.up("Shift")

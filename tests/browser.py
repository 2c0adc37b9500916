"""Chromium, and using the explorer in it as a person would."""

import shutil

import pytest


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if not program:
        pytest.skip("no Chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


def topic(page, name):
    return page.locator(".wgc-tree").get_by_role("button", name=name, exact=True)


def submit(page, label, text):
    page.get_by_label(label).clear()
    page.get_by_label(label).press_sequentially(text)  # a notebook might take keys for itself
    page.get_by_label(label).press("Enter")


def middle(locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def lasso_side_of(page, name, other):
    """Draw around the half of the map that is nearer to one name than to another."""
    page.get_by_role("button", name="Lasso").click()
    page.locator(".wgc-surface").scroll_into_view_if_needed()
    names = page.locator(".wgc-names")
    own, far = (complex(*middle(names.get_by_text(text, exact=True))) for text in (name, other))
    border, inward = (own + far) / 2, 5 * (own - far)
    corners = [border + inward * step for step in (0, 1j, 1 + 1j, 1 - 1j, -1j)]
    page.mouse.move(corners[0].real, corners[0].imag)
    page.mouse.down()
    for corner in corners[1:]:
        page.mouse.move(corner.real, corner.imag)
    page.mouse.up()

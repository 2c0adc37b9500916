"""Gathering parsed pages into an inventory."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from ..._graph.values import present
from ..._urls.identity import canonical_url, resolve
from ..non_pages import REDIRECTS
from ..source_rows import Inventory, LinkBatch, PageBatch
from .html_page import HtmlPage
from .link_targets import LinkTargets

_DATE = "crawl_date"
_LINK_DETAILS = ("anchor", "nofollow", "position", _DATE)


class Crawl:
    """The pages and links of one folder or archive."""

    def __init__(self, origin: str, keep_non_pages: bool, inventory: Inventory) -> None:
        self.origin, self.keep_non_pages, self.inventory = origin, keep_non_pages, inventory
        self.pages: list[tuple[Any, ...]] = []
        self.sources: list[str] = []
        self.targets: list[str] = []
        self.details: dict[str, list[Any]] = {name: [] for name in _LINK_DETAILS}
        self.link_targets = LinkTargets()

    def add(self, url: str, page: HtmlPage, date: str | None) -> None:
        """Add a page as it was captured on `date`. Its links are resolved as a browser would."""
        base = resolve(url, page.base)
        locate = partial(self.link_targets.of, base=base, locate=partial(resolve, base))
        self.add_located(url, page, locate, date)

    def add_located(
        self,
        url: str,
        page: HtmlPage,
        locate: Callable[[Sequence[str]], list[str]],
        date: str | None = None,
    ) -> None:
        """Add a page. `locate` turns its links into addresses."""
        destination = locate([page.redirect])[0] if page.redirect else ""
        if destination and canonical_url(destination) != canonical_url(url):
            self.inventory.note_permanence(url, page.is_immediate)
            if not self.keep_non_pages:
                self.inventory.reject(url, REDIRECTS, destination)
                return
            self.inventory.note_redirect(url, destination)
        canonical = canonical_url(locate([page.canonical])[0]) if page.canonical else None
        elsewhere = canonical if canonical != canonical_url(url) else None
        words = map(present, (page.title, page.h1, page.text))
        self.pages.append((url, *words, elsewhere, page.is_noindex or None, date))
        self.sources += [url] * len(page.links.hrefs)
        self.targets += locate(page.links.hrefs)
        self.details["anchor"] += page.links.anchors
        self.details["nofollow"] += page.links.nofollow
        self.details["position"] += page.links.positions
        self.details[_DATE] += [date] * len(page.links.hrefs)

    def finish(self) -> None:
        """Add the gathered pages and links to the inventory."""
        if self.pages:
            urls, *columns = zip(*self.pages, strict=True)
            self.inventory.confirm(urls)
            names = "title", "h1", "text", "canonical", "noindex", _DATE
            self.inventory.pages.append(
                PageBatch(self.origin, urls, dict(zip(names, columns, strict=True)))
            )
        if self.sources:
            is_crawl = not self.keep_non_pages
            self.inventory.links.append(
                LinkBatch(
                    self.origin, self.sources, self.targets, dict(self.details), is_crawl=is_crawl
                )
            )

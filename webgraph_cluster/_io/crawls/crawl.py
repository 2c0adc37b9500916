"""Gathering parsed pages into findings."""

from collections.abc import Callable
from functools import partial

from ..._graph.values import present
from ..._urls.identity import canonical_url, resolve
from ..batches import Columns, Findings, LinkBatch, PageBatch
from ..non_pages import REDIRECTS
from .html_page import HtmlPage


class Crawl:
    """The pages and links of one folder or archive."""

    def __init__(self, origin: str, keep_non_pages: bool, findings: Findings) -> None:
        self.origin, self.keep_non_pages, self.findings = origin, keep_non_pages, findings
        self.pages: list[tuple[str, str | None, str | None]] = []
        self.links: list[tuple[str, str, str | None, bool, str]] = []

    def add(self, url: str, page: HtmlPage, locate: Callable[[str], str] | None = None) -> None:
        """Add a page. `locate` gives the address of a link, which is otherwise resolved."""
        locate = locate or partial(resolve, resolve(url, page.base))
        destination = page.redirect and locate(page.redirect)
        if destination and canonical_url(destination) != canonical_url(url):
            if not self.keep_non_pages:
                self.findings.reject(url, REDIRECTS, destination)
                return
            self.findings.note_redirect(url, destination)
        self.pages.append((url, present(page.title), present(page.text)))
        for href, anchor, nofollow, position in page.links:
            self.links.append((url, locate(href), present(anchor), nofollow, position))

    def finish(self) -> None:
        """Hand over all that was added."""
        if self.pages:
            urls, titles, texts = zip(*self.pages, strict=True)
            self.findings.confirm(urls)
            self.findings.pages.append(
                PageBatch(self.origin, urls, {"title": titles, "text": texts})
            )
        if self.links:
            sources, targets, *details = zip(*self.links, strict=True)
            columns: Columns = dict(zip(("anchor", "nofollow", "position"), details, strict=True))
            is_crawl = not self.keep_non_pages
            self.findings.links.append(
                LinkBatch(self.origin, sources, targets, columns, is_crawl=is_crawl)
            )

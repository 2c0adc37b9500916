"""The title, text and links of one HTML page."""

import re
from typing import Any, NamedTuple

from ..._urls.identity import resolve
from ..batches import Findings, LinkBatch, PageBatch
from ..non_pages import ASSETS, REDIRECTS, is_asset_url

_HIDDEN = ("script", "style", "noscript", "template", "svg")
_INLINE = frozenset(
    "a abbr b bdi cite code em font i kbd mark q s samp small span strong sub sup tt u var".split()  # noqa: SIM905
)
# Tags, roles, classes and ids that mark what surrounds a page's content.
_SURROUNDINGS = {
    "Navigation": "nav navigation navbar navheader navfooter menu breadcrumb breadcrumbs",
    "Header": "header banner site-header",
    "Footer": "footer contentinfo site-footer",
    "Aside": "aside complementary sidebar sphinxsidebar",
}
_POSITION_OF = {mark: name for name, marks in _SURROUNDINGS.items() for mark in marks.split()}
_REFRESH = re.compile(r"\s*0\s*[;,]\s*url\s*=\s*['\"]?([^'\"]+)", re.IGNORECASE)


class Link(NamedTuple):
    """A link as its page spells it."""

    href: str
    anchor: str
    nofollow: bool
    position: str


class HtmlPage(NamedTuple):
    """`base` and `redirect` are empty unless the page declares them."""

    title: str
    text: str
    links: list[Link]
    base: str
    redirect: str


def parse_html(markup: str) -> HtmlPage:
    """Read a page's title, its text without scripts and navigation, and its links."""
    from lxml import etree

    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    root = etree.fromstring(markup.encode(errors="replace") or b" ", parser)
    if root is None:
        return HtmlPage("", "", [], "", "")
    etree.strip_elements(root, *_HIDDEN, with_tail=False)
    pieces: list[str] = []
    links: list[Link] = []
    positions = ["Content"]
    for event, element in etree.iterwalk(root, events=("start", "end")):
        if event == "start":
            positions.append(_position(element, positions[-1]))
            if element.tag in ("a", "area") and element.get("href") is not None:
                anchor = " ".join("".join(element.itertext()).split())[:300]
                nofollow = "nofollow" in element.get("rel", "").lower()
                links.append(Link(element.get("href"), anchor, nofollow, positions[-1]))
        else:
            positions.pop()
        if positions[-1] == "Content":
            gap = "" if element.tag in _INLINE else " "
            pieces.append(gap + ((element.text if event == "start" else element.tail) or ""))
    refreshes = [
        _REFRESH.match(meta.get("content", ""))
        for meta in root.iter("meta")
        if meta.get("http-equiv", "").lower() == "refresh"
    ]
    return HtmlPage(
        title=" ".join((root.findtext(".//title") or "").split()),
        text=" ".join("".join(pieces).split()),
        links=links,
        base=next((base.get("href") for base in root.iter("base") if base.get("href")), ""),
        redirect=next((match[1] for match in refreshes if match), ""),
    )


def _position(element: Any, outer: str) -> str:
    if outer != "Content" or element.tag in ("html", "body", "main", "article"):
        return outer
    if element.tag == "title":
        return "Head"
    marks = [element.tag, *(element.get(name, "") for name in ("role", "id", "class"))]
    found = next(filter(None, map(_POSITION_OF.get, " ".join(marks).lower().split())), outer)
    # An article's own header holds its headline.
    is_headline = (
        found == "Header" and next(element.iterancestors("main", "article"), None) is not None
    )
    return outer if is_headline else found


class Crawl:
    """Gathers parsed pages into findings."""

    def __init__(self, origin: str, keep_non_pages: bool, findings: Findings) -> None:
        self.origin, self.keep_non_pages, self.findings = origin, keep_non_pages, findings
        self.pages: list[tuple[str, str | None, str | None]] = []
        self.links: list[tuple[str, str, str | None, bool, str]] = []

    def add(self, url: str, page: HtmlPage, targets: list[str] | None = None) -> None:
        """Add a page. Its links are resolved against it, unless `targets` gives them."""
        base = resolve(url, page.base)
        if page.redirect and not self.keep_non_pages:
            self.findings.reject(url, REDIRECTS, resolve(base, page.redirect))
            return
        self.pages.append((url, page.title or None, page.text or None))
        if targets is None:
            targets = [resolve(base, link.href) for link in page.links]
        for target, link in zip(targets, page.links, strict=True):
            if is_asset_url(target) and not self.keep_non_pages:
                self.findings.skip(f"links to {ASSETS}")
            else:
                target = target.partition("#")[0]
                self.links.append((url, target, link.anchor or None, link.nofollow, link.position))

    def finish(self) -> None:
        """Hand over all that was added."""
        if self.pages:
            urls, titles, texts = zip(*self.pages, strict=True)
            self.findings.pages.append(
                PageBatch(self.origin, urls, {"title": titles, "text": texts})
            )
        if self.links:
            sources, targets, *details = zip(*self.links, strict=True)
            columns = dict(zip(("anchor", "nofollow", "position"), details, strict=True))
            self.findings.links.append(LinkBatch(self.origin, sources, targets, dict(columns)))

"""The title, text and links of one HTML page."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import compress
from typing import Any, NamedTuple

from ..._graph.values import present
from .page_parts import CONTENT, TELLING_TAGS, PageParts

_HIDDEN = ("script", "style", "noscript", "template", "svg")
_INLINE = frozenset(
    "a abbr b bdi cite code em font i kbd mark q s samp small span strong sub sup tt u var "  # noqa: SIM905
    "wbr".split()
)
# A refresh after more than a few seconds leaves time to read the page, which is then no redirect.
_REFRESH = re.compile(
    r"\s*(\d)(?:\.\d*)?\s*[;,\s]\s*(?:url\s*=\s*)?['\"]?([^'\"\s][^'\"]*)", re.IGNORECASE
)
_NOFOLLOW = re.compile(r"\b(?:nofollow|sponsored|ugc|none)\b", re.IGNORECASE)
# Browsers carry on after these, and libxml2 stops.
_END_TAGS = re.compile(rb"</(?:html|body)\s*>", re.IGNORECASE)
_ADDRESS_OF = {"a": "href", "area": "href", "frame": "src"}
_MAX_ANCHOR_LENGTH = 300


class PageLinks(NamedTuple):
    """A page's links as it spells them. Each column has an entry for each link, in order."""

    hrefs: Sequence[str] = ()
    anchors: Sequence[str | None] = ()
    nofollow: Sequence[bool] = ()
    positions: Sequence[str] = ()


class HtmlPage(NamedTuple):
    """`base` and `redirect` are empty unless the page declares them."""

    title: str = ""
    text: str = ""
    links: PageLinks = PageLinks()
    base: str = ""
    redirect: str = ""
    is_immediate: bool = False  # a refresh with no delay, which stands for a permanent redirect
    canonical: str = ""
    is_noindex: bool = False
    h1: str = ""


def parse_html(markup: str, robots_header: str = "") -> HtmlPage:
    """Read a page's title, its text without scripts and navigation, and its links."""
    from lxml import etree

    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    root = etree.fromstring(_END_TAGS.sub(b"", markup.encode(errors="replace")) or b" ", parser)
    if root is None:
        return HtmlPage()
    etree.strip_elements(root, *_HIDDEN, with_tail=False)
    metas = list(root.iter("meta"))
    robots = [meta.get("content", "") for meta in metas if meta.get("name", "").lower() == "robots"]
    follows_none = any(
        _NOFOLLOW.search(re.sub(r"\S+:\s*none", "", rule)) for rule in (*robots, robots_header)
    )
    refreshes = [
        _REFRESH.match(meta.get("content", ""))
        for meta in metas
        if meta.get("http-equiv", "").lower() == "refresh"
    ]
    delay, redirect = next((match.groups() for match in refreshes if match), ("", ""))
    text, h1, link_elements, positions = _walk(root)
    return HtmlPage(
        title=" ".join((root.findtext(".//title") or "").split()),
        text=text,
        links=_links(link_elements, positions, follows_none),
        base=next((base.get("href") for base in root.iter("base") if base.get("href")), ""),
        redirect=redirect,
        is_immediate=delay == "0",
        canonical=next(
            iter(root.xpath("head/link[@rel='canonical']/@href", smart_strings=False)), ""
        ),
        is_noindex="noindex" in " ".join([*robots, robots_header]).lower(),
        h1=h1,
    )


def _walk(root: Any) -> tuple[str, str, list[Any], list[str]]:
    """Return the content's text and first heading, all possible links, and their positions."""
    from lxml import etree

    parts = PageParts(root)
    pieces: list[str | None] = []
    link_elements: list[Any] = []
    positions: list[str] = []
    h1 = ""
    walker = etree.iterwalk(root, events=("start", "end"))
    for event, element in walker:
        tag = element.tag
        if event == "end":
            if tag not in _INLINE:
                pieces.append(" ")
            pieces.append(element.tail)
            continue
        may_be_marked = tag in TELLING_TAGS or element.keys()
        if may_be_marked and (position := parts.position(element, tag)) != CONTENT:
            # Only the links of a menu are wanted, and lxml finds those far faster.
            walker.skip_subtree()
            link_elements += element.iter(*_ADDRESS_OF)
            positions += [position] * (len(link_elements) - len(positions))
            continue
        if tag == "h1" and not h1:
            h1 = " ".join(" ".join(element.itertext()).split())
        if tag in _ADDRESS_OF:
            link_elements.append(element)
            positions.append(CONTENT)
        if tag not in _INLINE:
            pieces.append(" ")
        pieces.append(element.text)
    return " ".join("".join(filter(None, pieces)).split()), h1, link_elements, positions


def _links(elements: list[Any], positions: list[str], follows_none: bool) -> PageLinks:
    """Read those of the elements that have an address."""
    from lxml.etree import tostring

    hrefs = [link.get(_ADDRESS_OF[link.tag]) for link in elements]
    if None in hrefs:
        kept = [href is not None for href in hrefs]
        hrefs, elements, positions = (list(compress(c, kept)) for c in (hrefs, elements, positions))
    texts = [
        tostring(link, method="text", encoding=str, with_tail=False) if len(link) else link.text
        for link in elements
    ]
    anchors = [
        _anchor_once(text) if text and len(text) <= _MAX_ANCHOR_LENGTH else _anchor(text or "")
        for text in texts
    ]
    if None in anchors:
        anchors = [a or _anchor(_alt_text(link)) for a, link in zip(anchors, elements, strict=True)]
    nofollow = [
        follows_none or ((rel := link.get("rel")) is not None and bool(_NOFOLLOW.search(rel)))
        for link in elements
    ]
    return PageLinks(hrefs, anchors, nofollow, positions)


def _alt_text(link: Any) -> str:
    """Return what a link's pictures say in place of words."""
    return " ".join(filter(None, (inner.get("alt") for inner in link.iter())))


def _anchor(text: str) -> str | None:
    return present(" ".join(text.split())[:_MAX_ANCHOR_LENGTH])


# Menus repeat their anchor texts on every page, and so their links come to share one string.
_anchor_once = lru_cache(maxsize=4_096)(_anchor)

"""The title, text and links of one HTML page."""

import re
from functools import cached_property
from typing import Any, NamedTuple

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
# A refresh after more than a few seconds leaves time to read the page, which is then no redirect.
_REFRESH = re.compile(
    r"\s*\d(?:\.\d*)?\s*[;,\s]\s*(?:url\s*=\s*)?['\"]?([^'\"\s][^'\"]*)", re.IGNORECASE
)
_NOFOLLOW = re.compile(r"\b(?:nofollow|sponsored|ugc|none)\b", re.IGNORECASE)
# Browsers carry on after these, and libxml2 stops.
_END_TAGS = re.compile(rb"</(?:html|body)\s*>", re.IGNORECASE)
_ADDRESS_OF = {"a": "href", "area": "href", "frame": "src"}
# What holds this share of a page's words is its content, whatever its class or its tag says.
_SHARE_BY_CLASS, _SHARE_BY_TAG = 0.6, 0.95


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


def parse_html(markup: str, robots_header: str = "") -> HtmlPage:
    """Read a page's title, its text without scripts and navigation, and its links."""
    from lxml import etree

    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    root = etree.fromstring(_END_TAGS.sub(b"", markup.encode(errors="replace")) or b" ", parser)
    if root is None:
        return HtmlPage("", "", [], "", "")
    etree.strip_elements(root, *_HIDDEN, with_tail=False)
    metas = list(root.iter("meta"))
    robots = [meta.get("content", "") for meta in metas if meta.get("name", "").lower() == "robots"]
    follows_none = any(
        _NOFOLLOW.search(re.sub(r"\S+:\s*none", "", rule)) for rule in (*robots, robots_header)
    )
    position_of = _Positions(root)
    pieces: list[str] = []
    links: list[Link] = []
    positions = ["Content"]
    for event, element in etree.iterwalk(root, events=("start", "end")):
        if event == "start":
            positions.append(position_of(element, positions[-1]))
            if (
                element.tag in _ADDRESS_OF
                and (href := element.get(_ADDRESS_OF[element.tag])) is not None
            ):
                nofollow = follows_none or bool(_NOFOLLOW.search(element.get("rel", "")))
                links.append(Link(href, _anchor(element), nofollow, positions[-1]))
        else:
            positions.pop()
        if positions[-1] == "Content":
            gap = "" if element.tag in _INLINE else " "
            pieces.append(gap + ((element.text if event == "start" else element.tail) or ""))
    refreshes = [
        _REFRESH.match(meta.get("content", ""))
        for meta in metas
        if meta.get("http-equiv", "").lower() == "refresh"
    ]
    return HtmlPage(
        title=" ".join((root.findtext(".//title") or "").split()),
        text=" ".join("".join(pieces).split()),
        links=links,
        base=next((base.get("href") for base in root.iter("base") if base.get("href")), ""),
        redirect=next((match[1] for match in refreshes if match), ""),
    )


def _anchor(link: Any) -> str:
    """Return a link's words or, for a picture, what that says instead."""
    text = "".join(link.itertext()).strip() or " ".join(link.xpath(".//@alt"))
    return " ".join(text.split())[:300]


class _Positions:
    """Tells the part of a page that each element begins."""

    def __init__(self, root: Any) -> None:
        self.root = root
        mains = root.xpath("//main | //*[@role='main']")
        self.wrappers = {element for main in mains for element in (main, *main.iterancestors())}

    @cached_property
    def n_words(self) -> int:
        return _unlinked_words(self.root) - sum(map(_unlinked_words, self.root.iter("title")))

    def __call__(self, element: Any, outer: str) -> str:
        if outer != "Content" or element.tag in ("html", "body", "article"):
            return outer
        if element.tag == "title":
            return "Head"
        marks = [element.tag, *(element.get(name, "") for name in ("role", "id", "class"))]
        found = next(filter(None, map(_POSITION_OF.get, " ".join(marks).lower().split())), None)
        if found is None or element in self.wrappers:
            return outer
        # An article's own header holds its headline.
        if found == "Header" and next(element.iterancestors("main", "article"), None) is not None:
            return outer
        is_declared = element.tag in _POSITION_OF or element.get("role") in _POSITION_OF
        bar = (_SHARE_BY_TAG if is_declared else _SHARE_BY_CLASS) * self.n_words
        return outer if not self.wrappers and _unlinked_words(element) > bar else found


def _unlinked_words(element: Any) -> int:
    def count(inside: Any) -> int:
        return sum(len(text.split()) for text in inside.itertext())

    return count(element) - sum(map(count, element.iter("a")))

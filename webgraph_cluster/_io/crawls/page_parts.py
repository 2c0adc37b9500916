"""Telling a page's content from what surrounds it: navigation, header, footer and asides."""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import Any

CONTENT = "Content"

# Tags, roles, classes and ids that mark what surrounds a page's content.
_SURROUNDINGS = {
    "Navigation": "nav navigation navbar navheader navfooter menu breadcrumb breadcrumbs",
    "Header": "header banner site-header",
    "Footer": "footer contentinfo site-footer",
    "Aside": "aside complementary sidebar sphinxsidebar",
}
_POSITION_OF = {mark: name for name, marks in _SURROUNDINGS.items() for mark in marks.split()}
# What holds this share of a page's words is its content, whatever its class or its tag says.
_SHARE_BY_CLASS, _SHARE_BY_TAG = 0.6, 0.95

# Of the elements with no attributes, only these can be anything but content.
TELLING_TAGS = frozenset({"title", *_POSITION_OF})


class PageParts:
    """The parts of one parsed page."""

    def __init__(self, root: Any) -> None:
        self.root = root

    def position(self, element: Any, tag: str) -> str:
        """Return the part of the page that an element within the content begins."""
        if tag == "title":
            return "Head"
        role = element.get("role")
        found = _marked_position(tag, role, element.get("id"), element.get("class"))
        if found is None or tag in ("html", "body", "article") or element in self._wrappers:
            return CONTENT
        # An article's own header holds its headline.
        if found == "Header" and next(element.iterancestors("main", "article"), None) is not None:
            return CONTENT
        if self._wrappers:
            return found
        share = _SHARE_BY_TAG if tag in _POSITION_OF or role in _POSITION_OF else _SHARE_BY_CLASS
        words = _unlinked_words(element)
        return CONTENT if words and words > share * self._n_words else found

    @cached_property
    def _wrappers(self) -> set[Any]:
        """The elements that the page declares as its main content, and all that hold them."""
        mains = self.root.xpath("/descendant::main | /descendant::*/@role[. = 'main']/..")
        return {element for main in mains for element in (main, *main.iterancestors())}

    @cached_property
    def _n_words(self) -> int:
        """The page's words, less those of its title and its links."""
        return _unlinked_words(self.root) - sum(map(_unlinked_words, self.root.iter("title")))


@lru_cache(maxsize=1_024)
def _marked_position(*marks: str | None) -> str | None:
    """Return the part that is named first in an element's tag, role, id and classes."""
    words = " ".join(filter(None, marks)).lower().split()
    return next(filter(None, map(_POSITION_OF.get, words)), None)


def _unlinked_words(element: Any) -> int:
    """Count an element's words, less those of each link in it."""
    # Most links hold only text, which is left out here. lxml's itertext takes twice as long.
    everything = list(element.iter())
    texts = [inner.text for inner in everything if inner.tag != "a"]
    texts += [inner.tail for inner in everything[1:]]
    marked_up = [
        inner for link in element.iter("a") if len(link) for inner in link.iterdescendants()
    ]
    linked = [text for inner in marked_up for text in (inner.text, inner.tail)]
    return _word_count(texts) - _word_count(linked)


def _word_count(texts: Iterable[str | None]) -> int:
    return len(" ".join(filter(None, texts)).split())

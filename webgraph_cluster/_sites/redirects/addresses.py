"""What matching reads in a page's URL and title."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from ..._graph.pages import Pages
from ..._text.words import words
from ..._urls.terms import TECHNICAL_WORDS, address_text, host_and_rest

# The names of a path's segments, from the top. A name is its segment's words, run together.
Place = tuple[str, ...]

_SIGNS = re.compile(r"(?<=[^\W\d_])(?:\+\+|#)(?![^\W_])")
_TAGGED_ID = re.compile(r"[a-z]{1,4}(\d{3,})")
_ID = re.compile(r"(?!(?:19|20)\d\d$)(?:\D*\d){3}.*")
_PARAMETER_NAME = re.compile(r"(?:^|&)[^&=]*=")
_ROUTE_MARK = re.compile("#!?")
_TITLE_JOINT = re.compile(r"\s+(?:[-|–—·•»]|::)\s+")
_TITLE_LENGTH = 300
_SITE_WIDE_SHARE = 0.2


@dataclass(frozen=True)
class Address:
    """The words of a page. `slug` is its last segment, and `parent` the one before."""

    place: Place
    slug: list[str]
    parent: list[str]
    folders: list[str]
    query: list[str]
    host: list[str]
    title: list[str]

    @property
    def name(self) -> str:
        """The slug and the query as one word, so that ``WebSockets`` is ``web_sockets``."""
        return "".join(self.slug + self.query)

    @property
    def day(self) -> date | None:
        """The date that the last three folders spell, as in ``/2024/09/30/post``."""
        try:
            return date(*map(int, self.place[-4:-1]))
        except (TypeError, ValueError, OverflowError):
            return None

    @property
    def ids(self) -> set[str]:
        """The numbers in the slug and the query that are neither short nor years."""
        return set(filter(_ID.fullmatch, self.slug + self.query))


def addresses_of(pages: Pages, *, with_hosts: bool) -> list[Address]:
    """Return the words of one site's pages."""
    found = []
    for url, title in zip(pages.urls, _own_titles(pages.titles), strict=True):
        host, rest = host_and_rest(url)
        path, _, query = _ROUTE_MARK.sub("/", rest).partition("?")
        levels = [level for segment in path.split("/") if (level := _address_words(segment))]
        values = _address_words(_PARAMETER_NAME.sub(" ", query))
        if values and not levels:  # as in /index.php?title=Boots
            levels, values = [values], []
        found.append(
            Address(
                place=tuple(map("".join, levels)),
                slug=levels[-1] if levels else ["/"],
                parent=levels[-2] if len(levels) > 1 else [],
                folders=[word for level in levels[:-1] for word in level],
                query=values,
                host=_address_words(host) if with_hosts else [],
                title=_words(title),
            )
        )
    return found


def _address_words(part: str) -> list[str]:
    # A segment of punctuation alone is kept as a word, or /+ would look like the home page.
    found = _words(address_text(part)) or part.split()
    # An id often survives without its tag: "p1042" becomes "1042".
    return [
        m[1] if (m := _TAGGED_ID.fullmatch(w)) else w for w in found if w not in TECHNICAL_WORDS
    ]


def _words(text: str) -> list[str]:
    """Split as usual, but keep C, C++ and C# apart."""
    return words(_SIGNS.sub(lambda sign: "sharp" if sign[0] == "#" else "pp", text))


def _own_titles(titles: Sequence[str]) -> list[str]:
    """Remove the parts that many titles share, such as the site's name."""
    split = [_TITLE_JOINT.split(title[:_TITLE_LENGTH]) for title in titles]
    counts = Counter(part for parts in split if len(parts) > 1 for part in set(parts))
    common = max(2, _SITE_WIDE_SHARE * sum(map(bool, titles)))
    return [" ".join([p for p in parts if counts[p] < common] or parts[:1]) for parts in split]

"""What stands for a title that many pages share, and that so says nothing of any."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence

from .._urls.terms import PLATFORM_WORDS, TECHNICAL_WORDS, address_text, host_and_rest, is_readable

# Variants of a product and parts of an article rightly share a title, and are mostly fewer.
_MANY_PAGES = 10
# In a large corpus, a title of a few pages still tells them from all the others.
_LEAST_SHARE = 0.02
_H1 = re.compile(r"h1(?:[-_ ]1)?", re.IGNORECASE)
_BETWEEN_WORDS = re.compile(r"[-_+.,\s]+")


def h1_attributes(names: Iterable[object]) -> list[str]:
    """Return those of some attributes that hold a page's first heading, as crawlers name it."""
    return sorted(name for name in names if isinstance(name, str) and _H1.fullmatch(name))


def find_boilerplate(
    titles: Sequence[str], h1s: Sequence[str], urls: Sequence[str]
) -> frozenset[str]:
    """Return the titles that many pages share, and any heading or slug of most of those pages."""
    counts = Counter(filter(None, titles))
    many = max(_MANY_PAGES, _LEAST_SHARE * len(titles))
    shared = {title for title, count in counts.items() if count >= many}
    others: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for title, h1, url in zip(titles, h1s, urls, strict=True):
        if title in shared:
            others[title].update({h1, _slug(url)} - {""})
    return frozenset(shared).union(
        text for title in shared for text, n in others[title].items() if 2 * n > counts[title]
    )


def own_heading(h1: str, url: str, boilerplate: Collection[str]) -> str:
    """Return a page's heading and the words that its slug adds, unless they are boilerplate."""
    h1, slug = ("" if text in boilerplate else text for text in (h1, _slug(url)))
    said = h1.casefold()
    added = " ".join(word for word in slug.split() if word.casefold() not in said)
    # One word of a slug says less than even a shared title does.
    return (
        " — ".join(filter(None, (h1, added)))
        if h1 or sum(map(is_readable, added.split())) > 1
        else ""
    )


def _slug(url: str) -> str:
    """Return the words of the last segment of a path that is more than an id."""
    for segment in reversed(host_and_rest(url)[1].partition("?")[0].split("/")):
        words = _BETWEEN_WORDS.split(address_text(segment))
        if any(is_readable(word) and word not in PLATFORM_WORDS for word in map(str.lower, words)):
            return " ".join(word for word in words if word and word.lower() not in TECHNICAL_WORDS)
    return ""

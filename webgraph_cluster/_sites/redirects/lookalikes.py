"""Matches that score well, yet may be a retired page's lookalike, and so are never sure."""

from collections import defaultdict

import numpy as np

from .addresses import Address, Place
from .sites import Sites

# A page that so many old ones lead to took them in, and is no sibling of theirs.
_MERGED_PAGES = 3


def changes_section(sites: Sites, best: np.ndarray) -> np.ndarray:
    """Mark matches such as /women/coats/green to /men/coats/green while /women/coats lives on."""
    names = {name for page in sites.new for name in page.place}
    steps = {page.place[n : n + 2] for page in sites.new for n in range(len(page.place))}

    def is_swap(old: Place, new: Place) -> bool:
        for back in range(2, min(len(old), len(new)) + 1):
            if old[-back] != new[-back]:
                lives_on = old[-2] in names if back == 2 else old[-back : 2 - back] in steps
                return lives_on and old[-back] not in new and new[-back] not in old
        return False

    pairs = zip(sites.old, best, strict=True)
    return np.array([is_swap(page.place, sites.new[column].place) for page, column in pairs])


def takes_anothers_page(sites: Sites, best: np.ndarray) -> np.ndarray:
    """Mark matches such as /bag-black to /shop/bag-pink, when /bag-pink goes there too."""
    claims = defaultdict(list)
    for row, column in enumerate(best.tolist()):
        claims[column].append(row)
    is_taken = np.zeros(len(best), bool)
    for column, rows in claims.items():
        name = {*sites.new[column].slug, *sites.new[column].query}
        held = [{*(page := sites.old[row]).slug, *page.query, *page.folders} for row in rows]
        lacking = [len(name - words) for words in held]
        is_taken[rows] = np.array(lacking) > min(lacking)
    return is_taken


def is_another_item(sites: Sites, best: np.ndarray) -> np.ndarray:
    """Mark matches such as /bag-black-p631 to /bag-tan-p932, with other words and another id."""

    def differ(old: set[str], new: set[str]) -> bool:
        return bool(old - new and new - old)

    pairs = zip(sites.old, (sites.new[column] for column in best), strict=True)
    return np.array(
        [differ(a.ids, b.ids) and differ({*a.slug} - a.ids, {*b.slug} - b.ids) for a, b in pairs]
    )


def swaps_a_word(sites: Sites, best: np.ndarray) -> np.ndarray:
    """Mark matches such as /mens-running-shoe to /womens-running-shoe, or cable-1m to cable-2m."""

    def is_swap(old: Address, new: Address) -> bool:
        if len(old.slug) != len(new.slug) or len(old.slug) < 2 or old.ids & new.ids:
            return False
        swapped = [(a, b) for a, b in zip(old.slug, new.slug, strict=True) if a != b]
        return len(swapped) == 1 and swapped[0][0].rstrip("s") != swapped[0][1].rstrip("s")

    pairs = zip(sites.old, best, strict=True)
    is_merged = np.bincount(best[best >= 0], minlength=len(sites.new))[best] >= _MERGED_PAGES
    return np.array([is_swap(page, sites.new[column]) for page, column in pairs]) & ~is_merged


def is_lookalike(sites: Sites, best: np.ndarray) -> np.ndarray:
    """Mark the old pages whose `best` new page is in doubt for any of these reasons."""
    return (
        changes_section(sites, best)
        | takes_anothers_page(sites, best)
        | is_another_item(sites, best)
        | swaps_a_word(sites, best)
    )

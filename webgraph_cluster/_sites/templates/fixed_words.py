"""Telling a segment that names a kind of page (``floor-plans``) from a value (``alabama``)."""

import re
from collections import Counter
from collections.abc import Mapping

from .addresses import Address
from .route_words import ROUTE_WORDS

_SCRIPT = re.compile(r"\.(?:php|aspx?|jsp|cfm|cgi|pl|do)$")
_NAME = re.compile(r"(?:[^-0-9]+-){0,2}[^-0-9]+")
# A fixed word stands under at least this share of the folders that could hold it.
_LEAST_RECURRENCE = 0.3
# If more words than this recur, they are values from one list, such as colours.
_MOST_RECURRING = 10
# Sites have few kinds of page and many categories. This many sibling folders are categories.
_MANY_SECTIONS, _MANY_SUBFOLDERS = 8, 3
# Among those, a folder that is this many times their median size is still a kind of page.
_OUTSIZED = 8

BySegment = Mapping[str, list[Address]]


def fixed_words(by_segment: BySegment, depth: int, is_top: bool, least: int) -> set[str]:
    """Return those of one level's segments that are fixed words.

    `is_top` tells that the level holds the site's sections.
    """
    common = {word: found for word, found in by_segment.items() if len(found) >= least}
    if len(by_segment) == 1:
        return set(common)
    words = {word for word, found in common.items() if _is_route(word, found, depth)}
    below = {w: {a.segments[depth + 1 :] for a in found} - {()} for w, found in by_segment.items()}
    folders = {word: paths for word, paths in below.items() if paths and word not in words}
    candidates = common.keys() - words - _twins(folders)
    parents = {word: {a.segments[:depth] for a in found} for word, found in by_segment.items()}
    if (n_parents := len(set().union(*parents.values()))) > 2:
        # A page's own name recurs more easily than a folder's, as "jackets" does in a shop.
        for_folders, for_pages = max(_LEAST_RECURRENCE * n_parents, 3), max(0.6 * n_parents, 5)
        bars = {word: for_folders if word in folders else for_pages for word in candidates}
        recurring = {w for w in candidates if len(parents[w]) >= bars[w] and _NAME.fullmatch(w)}
        is_grid = recurring >= folders.keys() and len(folders) > _MANY_SUBFOLDERS
        return words if is_grid or len(recurring) > _MOST_RECURRING else words | recurring
    sizes = {word: len(below[word]) for word in candidates if len(below[word]) >= least}
    if not is_top:
        return words | set(sizes) if len(folders) < _MANY_SUBFOLDERS else words
    if len(sizes) < _MANY_SECTIONS:
        return words | set(sizes)
    median = sorted(sizes.values())[len(sizes) // 2]
    return words | {word for word in sizes if sizes[word] >= _OUTSIZED * median}


def _is_route(word: str, addresses: list[Address], depth: int) -> bool:
    """Tell a usual name that has pages below it, or queries, from a tag that is spelled alike."""
    is_usual = word.lower() in ROUTE_WORDS or _SCRIPT.search(word)
    return bool(is_usual) and any(a.query or len(a.segments) > depth + 1 for a in addresses)


def _twins(folders: Mapping[str, set[tuple[str, ...]]]) -> set[str]:
    """Return the folders that mostly have the same subfolders as another, as two cities do."""
    subfolders = {
        word: {segment for path in below for segment in path[:-1] if len(segment) > 1}
        for word, below in folders.items()
    }
    owners = Counter(segment for found in subfolders.values() for segment in found)
    return {
        word
        for word, below in folders.items()
        if 2 * sum(any(owners[s] > 1 for s in path[:-1]) for path in below) > len(below)
    }

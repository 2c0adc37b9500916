"""Matches that score well, yet may be a retired page's lookalike, and so are never sure."""

from collections import Counter, defaultdict

import numpy as np
import pandas as pd

from .addresses import Address
from .folders import numbered
from .shortlist import Shortlist
from .sites import Sites

# If this many old pages lead to one new page, they were merged into it, so its name may differ.
_MERGED_PAGES = 3
# A name of so few words, such as "opening-hours", may recur by chance.
_COMMON_NAME_WORDS = 2
_RETIRED_FOLDER_SCORE = 1 / 3
# From this value of the feature siblings_folder, a page has moved with the rest of its folder.
UNANIMOUS = 0.9
_LESS_ALIKE = 0.8


def changes_section(sites: Sites, best: np.ndarray) -> np.ndarray:
    """Mark matches such as /women/coats/green to /men/coats/green while /women/coats lives on."""
    # A page's own name is no section, or /product/product would keep /product alive.
    places = {page.place for page in sites.new}
    folders = {place[:-1] for place in places}
    steps = {f[n : n + size] for f in folders for n in range(len(f)) for size in (1, 2)}

    def is_swap(before: Address, after: Address) -> bool:
        # A date moves with the time zone.
        if before.day and after.day and abs(before.day - after.day).days <= 1:
            return False
        old, new = before.place, after.place
        for back in range(2, min(len(old), len(new)) + 1):
            if old[-back] != new[-back]:
                lives_on = old[-back:-1][:2] in steps or old[:-1] in places
                return lives_on and old[-back] not in new and new[-back] not in old
        return False

    pairs = zip(sites.old, best, strict=True)
    return np.array([is_swap(page, sites.new[column]) for page, column in pairs])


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


def takes_anothers_text(best: np.ndarray, similarity: np.ndarray) -> np.ndarray:
    """Mark matches to a page whose content has a far higher `similarity` to another old page."""
    highest = pd.Series(similarity).groupby(best).transform("max").to_numpy()
    return similarity < _LESS_ALIKE * highest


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


def changes_order(sites: Sites, best: np.ndarray) -> np.ndarray:
    """Mark matches such as /pdf-to-word to /word-to-pdf, or /usd/eur to /eur/usd."""

    def is_reordered(old: Address, new: Address) -> bool:
        if old.name == new.name or old.ids & new.ids:
            return False
        # Titles often open with a section's name, so they count only where names say nothing.
        words = old.slug + old.query, new.slug + new.query
        before, after = words if {*words[0]} & {*words[1]} else (old.title, new.title)
        shared = sorted({*before} & {*after}, key=before.index)
        is_turned = old.place[-2:] == new.place[-2:][::-1] != new.place[-2:]
        return is_turned or shared != sorted(shared, key=after.index)

    pairs = zip(sites.old, best, strict=True)
    return np.array([is_reordered(page, sites.new[column]) for page, column in pairs])


def extends_one_word(sites: Sites, best: np.ndarray) -> np.ndarray:
    """Mark matches such as /install to /install-plugins: one word is part of many names."""

    def is_extended(old: Address, new: Address) -> bool:
        name = "".join(filter(str.isalpha, new.slug))
        return len(old.slug) == 1 and old.name != name and old.name in name

    pairs = zip(sites.old, best, strict=True)
    return np.array([is_extended(page, sites.new[column]) for page, column in pairs])


def has_a_namesake(sites: Sites, best: np.ndarray, candidates: np.ndarray) -> np.ndarray:
    """Mark matches such as /help/returns to /returns, when /orders/returns keeps as much."""

    def kept(row: int, column: int) -> int:
        old, new = (Counter([*p.host, *p.place]) for p in (sites.old[row], sites.new[column]))
        return (old & new).total()

    names = np.array([page.name for page in sites.new], object)
    is_rival = (candidates >= 0) & (candidates != best[:, None])
    is_tied = np.zeros(len(best), bool)
    for row, rank in np.argwhere(is_rival & (names[candidates] == names[best, None])):
        is_tied[row] = is_tied[row] or kept(row, candidates[row, rank]) >= kept(row, best[row])
    return is_tied


def outlives_its_folder(sites: Sites, scores: np.ndarray) -> np.ndarray:
    """Mark pages with a common name whose folder, by the others' `scores`, was retired."""
    folder = numbered([page.place[:-1] for page in sites.old])
    # The site's mean stands in for the page itself, so that a folder of one has a score.
    others = np.bincount(folder, scores)[folder] - scores + scores.mean()
    is_common = [
        bool(page.parent) and len(page.slug) <= _COMMON_NAME_WORDS and not page.ids
        for page in sites.old
    ]
    return (others / np.bincount(folder)[folder] < _RETIRED_FOLDER_SCORE) & is_common


def doubts(sites: Sites, found: Shortlist, best: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Return why each old page's `best` new page is in doubt, or an empty text."""
    is_other_text = takes_anothers_text(best, found.feature("content", best))
    goes_with_folder = found.feature("siblings_folder", best) >= UNANIMOUS
    marks = {
        "in a rival section": changes_section(sites, best),
        "another old page fits better": takes_anothers_page(sites, best)
        | (is_other_text & (found.feature("same_name", best) == 0)),
        "another id": is_another_item(sites, best),
        "one word differs": swaps_a_word(sites, best),
        "in another order": changes_order(sites, best),
        "only part of the new name": extends_one_word(sites, best),
        "two pages have that name": has_a_namesake(sites, best, found.candidates)
        & ~goes_with_folder,
        "its folder was retired": outlives_its_folder(sites, scores),
    }
    return np.select(list(marks.values()), list(marks), "")

"""Regular expressions in order, of which a URL belongs to the first that it matches."""

import re
from collections.abc import Sequence

import numpy as np

# From a rule's start to its path, whose first slash may stand in an optional group.
_ORIGIN = re.compile(r"(?:^|(?<=\$\|))\^.*?://(?:\[\^/\]|[^/])*?(?=/|\(\?:/)")


def path_regex(regex: str) -> str:
    """Return a page type's regex for paths, as analytics report them."""
    return _ORIGIN.sub("^", regex)


def first_matches(regexes: Sequence[str], urls: Sequence[str]) -> np.ndarray:
    """Return the place of the first regex that each URL matches, or -1. None may capture."""
    if not regexes:
        return np.full(len(urls), -1)
    # An empty group after each tells which matched. One around it would be saved at every try.
    matches = map(re.compile("|".join(f"(?:{regex})()" for regex in regexes)).match, urls)
    return np.array([(match.lastindex or 0) if match else 0 for match in matches], np.int64) - 1


def true_regexes(regexes: Sequence[str], urls: Sequence[str], labels: np.ndarray) -> list[str]:
    """Empty each regex that does not give exactly the URLs whose label is its place."""
    tried = [regex or "(?!)" for regex in regexes]
    found, kept = first_matches(tried, urls), list(regexes)
    for place in range(len(regexes)):
        if not np.array_equal(found == place, labels == place):
            kept[place] = ""
            # Its URLs now fall through to later regexes, which may spoil those too.
            rows = np.flatnonzero(found == place)
            later = first_matches(tried[place + 1 :], [urls[row] for row in rows.tolist()])
            found[rows] = np.where(later < 0, -1, later + place + 1)
    return kept

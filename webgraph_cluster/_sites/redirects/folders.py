"""Where each folder went, by the likely matches of its pages, and which sections survive."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from .addresses import Place
from .sites import Sites

# This is added to a folder's size, so that one or two arrivals do not fill a small folder.
_FOLDER_PRIOR = 3


def folder_features(
    sites: Sites, candidates: np.ndarray, votes: np.ndarray
) -> dict[str, np.ndarray]:
    """Return what the other pages' `votes` for their candidates say of each pair.

    A page's own votes are left out wherever they would only confirm themselves.
    """
    old_folder = numbered([page.place[:-1] for page in sites.old])[:, None]
    new_folder, as_folder = numbered(
        [page.place[:-1] for page in sites.new] + [page.place for page in sites.new]
    ).reshape(2, -1)
    page, target = np.arange(len(candidates))[:, None], new_folder[candidates]
    width = 2 * len(sites.new) + 1  # above every folder's number, and every page's

    def total(keys: np.ndarray, asked: np.ndarray | None = None) -> np.ndarray:
        """Sum the votes by `keys`, and look up the sums of `asked`, or else of the keys."""
        sums = pd.Series(votes.ravel()).groupby(np.broadcast_to(keys, votes.shape).ravel()).sum()
        asked = keys if asked is None else asked
        return sums.reindex(asked.ravel(), fill_value=0).to_numpy().reshape(asked.shape)

    moves, own = old_folder * width + target, total(page * width + target)
    in_folder = total(old_folder) + 1
    from_siblings = in_folder - total(page)
    shares = {
        "siblings_folder": (total(moves) - own) / from_siblings,
        "siblings_page": (total(old_folder * width + candidates + 1) - votes) / from_siblings,
        "folder_page": total(moves, old_folder * width + as_folder[candidates]) / in_folder,
        "arrivals": (total(target) - own) / (np.bincount(new_folder)[target] + _FOLDER_PRIOR),
    }
    return {name: np.sqrt(share.clip(0, 1)) for name, share in shares.items()}


def sections(sites: Sites) -> np.ndarray:
    """Return the new page of the folder that held each old page, or -1.

    A section survives in the same place, or as the only new page of its name. The home page is
    no section, since search engines take a redirect to it for a missing page.
    """
    columns = np.flatnonzero(~sites.is_new_asset)[::-1].tolist()
    at_place = {sites.new[c].place: c for c in columns if not sites.new[c].query}
    counts = Counter(place[-1:] for place in at_place)
    named = {place[-1:]: column for place, column in at_place.items() if counts[place[-1:]] == 1}
    found = np.full(len(sites.old), -1)
    for row in np.flatnonzero(~sites.is_old_asset):
        place = sites.old[row].place if sites.old[row].query else sites.old[row].place[:-1]
        if place:
            found[row] = at_place.get(place, named.get(place[-1:], -1))
    return found


def is_own_section(sites: Sites, best: np.ndarray) -> np.ndarray:
    """Mark the old pages whose `best` new page is that of their folder, or of one above it."""
    places = ((old.place, sites.new[n].place) for old, n in zip(sites.old, best, strict=True))
    is_above = [0 < len(new) < len(old) and old[: len(new)] == new for old, new in places]
    return (best == sections(sites)) | is_above


def numbered(places: Sequence[Place]) -> np.ndarray:
    """Return a number for each place, the same for equal ones."""
    numbers: dict[Place, int] = {}
    return np.array([numbers.setdefault(place, len(numbers)) for place in places])

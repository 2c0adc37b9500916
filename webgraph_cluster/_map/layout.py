"""The place of each page on the map."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from .._similarity.page_similarity import PageSimilarity
from .._support.matrices import balanced, row_shares
from .forces import relax
from .spreading import spread

NO_EVIDENCE = "(no evidence)"

_SHAPE = (1.4, 1.0)
_GAP = 0.1


class PageMap(NamedTuple):
    """Each page's point within -1 to 1, and whether it has no neighbours."""

    points: np.ndarray
    is_apart: np.ndarray


_maps: WeakKeyDictionary[PageSimilarity, PageMap] = WeakKeyDictionary()


def page_map(similarity: PageSimilarity) -> PageMap:
    """Lay out the graph of similar pages, blind to any clusters."""
    if similarity not in _maps:
        neighbors = similarity.neighbors
        pulls = balanced(neighbors.maximum(neighbors.T))
        is_apart, points = np.diff(pulls.indptr) == 0, np.zeros((pulls.shape[0], 2))
        if len(rows := np.flatnonzero(~is_apart)):
            places = spread(relax(row_shares(pulls[rows][:, rows])))
            points[rows] = (places - places.min(axis=0)) * _SHAPE
        points[is_apart] = _block(int(is_apart.sum()), len(points)) + np.array(
            [points[:, 0].max(), 0]
        )
        points -= (points.min(axis=0) + points.max(axis=0)) / 2
        _maps[similarity] = PageMap(points / (np.abs(points).max() or 1), is_apart)
    return _maps[similarity]


def _block(count: int, size: int) -> np.ndarray:
    """Return points in rows, which nobody would take for a topic, as close as those of `size`."""
    rows, columns = np.divmod(np.arange(count), int(np.ceil((count / 2) ** 0.5)) or 1)
    return np.column_stack([columns, rows]) * 0.5 / size**0.5 + (_GAP, 0)

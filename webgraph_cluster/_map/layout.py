"""The place of each page on the map."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from .._features.stacked import Features
from .._graph.pages import Pages
from .._graph.remembered import remembered
from .._results.clustering import Clustering
from .._similarity.nearest import nearest
from .._support.kmeans import reproducible
from .._support.matrices import indicator, row_shares, scale_rows
from .._support.parallel import blocks, map_threads
from .._topics.fitted import page_features
from .forces import relax
from .spreading import spread

NO_EVIDENCE = "(no evidence)"

_NEIGHBORS = 12
# One page in six is a landmark, up to this many, and a page is drawn to the nearest four.
_MOST_LANDMARKS, _PAGES_PER_LANDMARK, _NEAR_LANDMARKS = 500, 6, 4
# Landmarks and links each pull this much, beside the nearest pages.
_FAR_PULL = 0.5
_SHAPE = (1.4, 1.0)
_GAP = 0.1
_ROWS_PER_BLOCK = 4_000


class PageMap(NamedTuple):
    """Each page's point within -1 to 1, its cosines with its nearest pages, and if it has none."""

    points: np.ndarray
    nearest: sparse.csr_array
    is_apart: np.ndarray


@remembered
def page_map(pages: Pages, clustering: Clustering, threads: int | None) -> PageMap:
    """Lay out pages by their signals, weighed as in a clustering but blind to its clusters."""
    with reproducible():
        described = page_features(pages, clustering, threads)
        features = described.features.scaled(described.is_known)
        near = nearest(features, _NEIGHBORS, threads)
        # The nearest pages are often one clique, which alone would drift away from its topic.
        far = row_shares(_nearest_landmarks(pages, features, threads))
    far += clustering.weights.get("links", 0) * row_shares(pages.either_way)
    pulls = scale_rows(near, 1 / np.maximum(near.max(axis=1).toarray().ravel(), 1e-30)).power(2)
    pulls = row_shares(pulls + pulls.T)
    is_apart, points = pulls.sum(axis=1) == 0, np.zeros((len(pages), 2))
    if len(rows := np.flatnonzero(~is_apart)):
        places = spread(relax(row_shares((pulls + _FAR_PULL * far)[rows][:, rows])))
        points[rows] = (places - places.min(axis=0)) * _SHAPE
    points[is_apart] = _block(int(is_apart.sum()), len(pages)) + np.array([points[:, 0].max(), 0])
    points -= (points.min(axis=0) + points.max(axis=0)) / 2
    return PageMap(points / (np.abs(points).max() or 1), near, is_apart)


def _nearest_landmarks(pages: Pages, features: Features, threads: int | None) -> sparse.csr_array:
    """Return each page's highest cosines with a sample of the pages."""
    from .._support.top import best_entries

    rows = pages.sample(min(len(pages) // _PAGES_PER_LANDMARK + 1, _MOST_LANDMARKS))
    landmarks = Features(features.terms[rows], features.vectors[rows])

    def search(block: slice) -> sparse.csr_array:
        return best_entries(sparse.csr_array(features.products(block, landmarks)), _NEAR_LANDMARKS)

    found = map_threads(search, blocks(len(pages), _ROWS_PER_BLOCK), "Map", threads)
    cosines = sparse.vstack(list(found), "csr") @ indicator(rows, len(pages)).T
    return sparse.triu(cosines, 1) + sparse.tril(cosines, -1)


def _block(count: int, size: int) -> np.ndarray:
    """Return points in rows, which nobody would take for a topic, as close as those of `size`."""
    rows, columns = np.divmod(np.arange(count), int(np.ceil((count / 2) ** 0.5)) or 1)
    return np.column_stack([columns, rows]) * 0.5 / size**0.5 + (_GAP, 0)

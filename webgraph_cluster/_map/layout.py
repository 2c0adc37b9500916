"""The place of each page on the map."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from .._graph.pages import Pages
from .._results.clustering import Clustering
from .._similarity.nearest import nearest
from .._support.kmeans import reproducible
from .._support.matrices import indicator, rows_by_label, scale_rows
from .circles import pack_circles, sunflower
from .features import PageFeatures, page_features
from .spreading import spread

_NEIGHBORS = 12
_SHAPE = (1.4, 1.0)
# A neighbour in another cluster pulls this much less, so that clusters stay in one piece.
_ACROSS_CLUSTERS = 0.15
# The forces settle with about this distance between pages.
_SPACING = 0.25
# Circles are packed by all their pairs, so further clusters start from one shared circle.
_MOST_CIRCLES = 300


class PageMap(NamedTuple):
    """Each page's point, within about -1 to 1, and its cosines with its nearest pages."""

    points: np.ndarray
    nearest: sparse.csr_array
    described: PageFeatures


def page_map(
    pages: Pages, clustering: Clustering, labels: np.ndarray, threads: int | None = None
) -> PageMap:
    """Lay out some pages, whose clusters are `labels`, by the signals that clustered them."""
    from .forces import relax

    with reproducible():
        described = page_features(pages, clustering._model, clustering.weights, threads)
        near = nearest(described.features, _NEIGHBORS, threads)
        labels = np.unique(labels, return_inverse=True)[1]
        graph = _attraction(near, labels)
        start = _in_circles(graph, labels)
    points = spread(relax(start, graph, labels)) * _SHAPE
    points -= (points.min(axis=0) + points.max(axis=0)) / 2
    return PageMap(points / (np.abs(points).max() or 1), near, described)


def _attraction(near: sparse.csr_array, labels: np.ndarray) -> sparse.csr_array:
    """Return symmetric strengths, with 1 for each page's closest neighbour in its own cluster."""
    edges = scale_rows(near, 1 / np.maximum(near.max(axis=1).toarray().ravel(), 1e-30)).tocoo()
    edges.data = edges.data**2 * np.where(
        labels[edges.row] == labels[edges.col], 1, _ACROSS_CLUSTERS
    )
    return sparse.csr_array(edges.maximum(edges.T))


def _in_circles(graph: sparse.csr_array, labels: np.ndarray) -> np.ndarray:
    """Give each cluster a circle beside those that it has neighbours in, and fill it in order."""
    from scipy.sparse.csgraph import reverse_cuthill_mckee

    ranks = np.argsort(np.argsort(-np.bincount(labels), kind="stable"))
    circles = np.minimum(ranks, _MOST_CIRCLES)[labels]
    members = indicator(circles, circles.max() + 1)
    radii, ties = _SPACING * np.sqrt(members.sum(axis=1)), (members @ graph @ members.T).toarray()
    np.fill_diagonal(ties, 0)
    centers, points = pack_circles(1.2 * radii + 0.5, ties), np.zeros((len(labels), 2))
    # This order keeps neighbours close, so that the forces have less to untangle.
    order = reverse_cuthill_mckee(sparse.csr_matrix(graph), symmetric_mode=True)
    for center, radius, rows in zip(
        centers, radii, rows_by_label(circles[order], len(radii)), strict=True
    ):
        disc = sunflower(len(rows))
        points[order[rows]] = center + radius * disc[np.argsort(disc[:, 0], kind="stable")]
    return points

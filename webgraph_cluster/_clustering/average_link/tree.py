"""Average-link agglomerative clustering."""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

import networkx as nx
import numpy as np

from ... import _tuning as tuning
from ..._features.page_features import Semantic
from ..._graph.packed import PackedPages
from ..._graph.pages import Pages
from ..._results.clustering import Clustering
from ..._results.hierarchy import Hierarchy
from ..._similarity.choose import MeasureName, measure_on
from ..._similarity.measure import BLOCK_ROWS, CenteredMeasure, Measure
from ..._similarity.page_similarity import PageSimilarity
from ..._support.parallel import blocks
from ..._topics.summaries import by_size
from ..result import center_rule, paper_clustering

if TYPE_CHECKING:
    from ..._similarity.vector_measures import DotMeasure

_ROW_BYTES = 2 * 2**30
# This is how similar the pages with no features are taken to be to one another.
_BLANK_SIMILARITY = 1 / 3


def average_link(
    G: nx.Graph,
    *,
    measure: MeasureName = "urlsim",
    semantic: Semantic = "auto",
    threads: int | None = None,
) -> Hierarchy:
    """Merge the two clusters of highest mean similarity, again and again.

    The tree is exact at any size. Time grows with the square of the number of pages, and
    similarities take at most 2 GiB: past that, they are computed again as they are needed.

    Parameters
    ----------
    G : networkx graph or view
    measure : {"urlsim", "ngram", "text", "ranksum", "combined", "edges"} or URLSim
        ``"urlsim"`` is the method of Deepak and Khemani [1]_. ``"combined"`` gives the more
        useful tree on most corpora. In it, each page's similarities are shifted to the same mean,
        and pages with nothing to go on form one branch, which a cut names ``(unplaced)``.
        ``"edges"`` reads the visible similarity edges alone.
    semantic : "auto", bool, str or path
        For ``"combined"``, as in `cluster`.
    threads : int, optional
        By default, one for each core.

    Returns
    -------
    Hierarchy

    References
    ----------
    .. [1] Deepak P and D. Khemani, "Unsupervised Learning from URL Corpora", section 5.2.

    See Also
    --------
    ngram_kmeans, kmedoids, cluster

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> G = wc.from_pages(["a.org/boots/1", "a.org/boots/2", "a.org/tents/3", "a.org/tents/4"])
    >>> wc.average_link(G).cut(2).names
    ['Boots', 'Tents']
    """
    from ..._similarity.vector_measures import EdgeMeasure
    from .best_first import best_first_merges
    from .chain import chain_merges
    from .sparse_chain import sparse_merges

    pages = Pages.of(G)
    blank, parameters = np.zeros(len(pages), bool), {"measure": str(measure)}
    if measure == "combined":
        combined = PageSimilarity.learned(G, pages, semantic, threads=threads)
        parameters["semantic"] = combined.features.parameters["semantic"]
        blank = combined.measure.stacked.squared_lengths() == 0
        similarity = _for_tree(combined.measure, blank, pages.sample(tuning.SMALL_SAMPLE))
    else:
        similarity = measure_on(G, pages, measure, threads)
    if isinstance(similarity, EdgeMeasure):
        merges = sparse_merges(similarity.weights)
    elif 4 * len(pages) ** 2 <= _ROW_BYTES:
        merges = chain_merges(similarity.matrix(threads))
    else:
        merges = best_first_merges(similarity, _ROW_BYTES // (4 * len(pages)), threads)
    linkage, similarities = to_linkage(*merges)
    kept = PackedPages(pages, whole=measure in ("text", "combined"))
    describe = partial(_describe_cut, kept, measure, blank)
    return Hierarchy(tuple(pages.nodes), linkage, similarities, parameters, describe)


def _for_tree(measure: "DotMeasure", blank: np.ndarray, sample: np.ndarray) -> Measure:
    """Take off each page's mean similarity to a sample, and make one branch of the `blank` pages.

    Otherwise the pages that are like few others would be the last merges, and a cut would spend
    its clusters on them and leave one giant.
    """
    sums = (measure.block(sample[band]).sum(axis=0) for band in blocks(len(sample), BLOCK_ROWS))
    totals = sum(sums, np.zeros(measure.size))
    totals[sample] -= measure.stacked.squared_lengths()[sample]
    means = totals / max(len(sample), 1)
    means[blank] = 2 * means.max(initial=0)
    offsets = means - (np.median(means) if len(means) else 0)
    return CenteredMeasure(
        measure.with_group(blank, 2 * offsets.max(initial=0) + _BLANK_SIMILARITY), offsets
    )


def _describe_cut(
    kept: PackedPages,
    measure: MeasureName,
    blank: np.ndarray,
    labels: np.ndarray,
    parameters: Mapping[str, Any],
) -> Clustering:
    """Describe a cut, in which a branch of just the pages with nothing to go on is unplaced."""
    if blank.any() and not blank.all() and np.array_equal(labels == labels[blank][0], blank):
        labels = np.where(blank, -1, labels)
    pages = kept.unpack()
    rule = center_rule(pages, measure, by_size(labels))
    return paper_clustering(pages, labels, rule, "average_link", parameters)


def to_linkage(
    gone: np.ndarray, kept: np.ndarray, similarities: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Sort merges, each of the cluster numbered `gone` into `kept`, into scipy's format."""
    size = len(gone) + 1
    # Rounding must not put a merge before those that made its sides.
    levels, ceiling = similarities.tolist(), [np.inf] * size
    for step, (a, b) in enumerate(zip(gone.tolist(), kept.tolist(), strict=True)):
        levels[step] = ceiling[b] = min(levels[step], ceiling[a], ceiling[b])
    order = np.argsort(-np.array(levels), kind="stable")
    node, count, rows = list(range(size)), [1] * size, []
    for step, (a, b) in enumerate(zip(gone[order].tolist(), kept[order].tolist(), strict=True)):
        count[b] += count[a]
        rows.append((*sorted((node[a], node[b])), 0, count[b]))
        node[b] = size + step
    linkage, heights = np.array(rows, np.float64).reshape(-1, 4), np.array(levels)[order]
    linkage[:, 2] = heights[:1] - heights
    return linkage, heights

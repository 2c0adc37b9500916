"""One table of scores for one or several clusterings."""

import os
from collections.abc import Mapping
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from .._graph.arrays import sorted_nodes
from .._graph.pages import Pages
from .._links.modularity import modularity
from .._results.clustering import Clustering
from .._similarity.choose import MeasureName
from .._support.errors import InputError, either, warn
from .c_index import SAMPLE_SIZE, PairSample
from .labels import cluster_numbers, require_labels, true_labels
from .purity import purity_of


def evaluate(
    G: nx.Graph,
    clustering: Any,
    *,
    label: str | None = None,
    measure: MeasureName | None = None,
    sample_size: int = SAMPLE_SIZE,
    seed: int = 0,
) -> pd.DataFrame:
    """Score one or several clusterings side by side.

    Parameters
    ----------
    G : networkx graph or view
    clustering : Clustering or any partition, or a list or a dict by name of several
    label : str, optional
        The node attribute that holds the true labels. By default ``"label"``, if there is one.
    measure : str or URLSim, optional
        For the C-index. By default ``"text"`` if all pages have text, else ``"combined"``.
        With ``"edges"``, stability too is that in the stored similarity edges.
    sample_size, seed : int
        As in `c_index`. Stability seeks neighbours among as many pages.

    Returns
    -------
    pandas.DataFrame
        A row for each clustering: ``n_clusters``, ``largest_share``, ``unplaced_share``,
        ``c_index``, the ``modularity`` of the links as networkx has it (NaN with none), and
        ``stability``.
        With labels also ``purity``, its ``baseline`` (the purity of one cluster),
        and ``ami`` and ``ari``, which are 0 for chance and 1 for a perfect match.
        Pages that are unplaced, labelled -1 or left out count as one more cluster in the scores.

    Notes
    -----
    ``stability`` is how well resampled runs of Louvain repeat a page's cluster, from 0 to 1, as a
    mean over pages. The runs divide the graph that ``cluster(G, semantic=False)`` does, at the
    resolution that fits the partition best. Pages with no edge in that graph are left out.
    A random partition into k equal clusters has at most about 1/k.

    See Also
    --------
    purity, purity_curve, c_index, total_cost

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> urls = ["a.org/boots/1", "a.org/boots/2", "a.org/tents/3", "a.org/tents/4"]
    >>> G = wc.from_pages({"url": url, "label": url.split("/")[1]} for url in urls)
    >>> wc.evaluate(G, {"two": wc.cluster(G, 2), "one": [set(G)]})[["purity", "baseline", "ami"]]
         purity  baseline  ami
    two     1.0       0.5  1.0
    one     0.5       0.5  0.0
    """
    from .stability import Resampling

    nodes = sorted_nodes(G)
    if not nodes:
        raise InputError("There are no pages to evaluate. Widen the view.")
    has_labels = label is not None or true_labels(G, nodes, "label")[1]
    truth = require_labels(G, nodes, label or "label") if has_labels else None
    pages = Pages.of(G)
    if measure is None:
        measure = "text" if all(pages.texts) else "combined"
    pairs = PairSample(G, measure, "The C-index", sample_size=sample_size, seed=seed)
    resampling, rows = Resampling(G, pages, measure, sample_size, seed), {}
    for name, groups in _by_name(clustering, G).items():
        numbers, unplaced = cluster_numbers(G, nodes, groups)
        sizes = np.bincount(numbers)
        placed = sizes[:unplaced]
        _warn_if_degenerate(name, placed[placed > 0])
        rows[name] = {
            "n_clusters": np.count_nonzero(placed),
            "largest_share": placed.max(initial=0) / sizes.sum(),
            "unplaced_share": 1 - placed.sum() / sizes.sum(),
            **({} if truth is None else _against_labels(truth, numbers)),
            "c_index": pairs.c_index(numbers),
            "modularity": modularity(pages.links, numbers),
            "stability": resampling.stability(numbers),
        }
    table = pd.DataFrame.from_dict(rows, "index")
    table.attrs["measure"] = str(measure)
    return table


def _by_name(given: Any, G: nx.Graph) -> dict[Any, Any]:
    """Tell one partition from a list or a dict of several."""
    attributes = {name for page in G.nodes.values() for name in page}

    def is_clustering(item: Any) -> bool:
        if isinstance(item, list | tuple):
            return bool(item) and all(isinstance(group, set | frozenset | list) for group in item)
        if isinstance(item, str):
            return item in attributes
        return isinstance(item, Clustering | Mapping | pd.Series | pd.DataFrame | os.PathLike)

    if isinstance(given, Mapping) and given and all(map(is_clustering, given.values())):
        is_by_page = all(isinstance(v, str) for v in given.values()) and any(k in G for k in given)
        if not is_by_page:
            return dict(given)
    several = isinstance(given, list | tuple) and given and all(map(is_clustering, given))
    named: dict[Any, Any] = {}
    for number, item in enumerate(given if several else [given], 1):
        item = list(item) if hasattr(item, "__next__") else item
        name = item if isinstance(item, str) else getattr(item, "method", "clustering")
        named[f"{name} {number}" if name in named else name] = item
    return named


def _against_labels(truth: np.ndarray, numbers: np.ndarray) -> dict[str, float]:
    from sklearn.metrics import adjusted_mutual_info_score, adjusted_rand_score

    truth, numbers = truth[truth >= 0], numbers[truth >= 0]
    return {
        "purity": purity_of(truth, numbers),
        "baseline": purity_of(truth, np.zeros_like(truth)),
        "ami": adjusted_mutual_info_score(truth, numbers),
        "ari": adjusted_rand_score(truth, numbers),
    }


def _warn_if_degenerate(name: Any, sizes: np.ndarray) -> None:
    if len(sizes) > 1 and sizes.sum() >= 10:
        rest = np.sort(sizes)[:-1]
        if sizes.max() >= 0.8 * sizes.sum() and np.median(rest) <= max(2, 0.01 * sizes.sum()):
            warn(
                f"{name!r} is one giant cluster ({sizes.max() / sizes.sum():.0%} of the pages) "
                "plus singletons. Try "
                + either(
                    "cluster(G), or average_link(G, measure='combined').", "the default method."
                )
            )

"""The default method."""

import os
from collections.abc import Mapping
from numbers import Real

import networkx as nx
import numpy as np

from .._features.sentence_model import DEFAULT_MODEL
from .._features.stacked import Features
from .._graph.pages import Pages
from .._results.clustering import Clustering
from .._support.errors import InputError, check_cluster_count, check_count, counted, warn
from .._support.files import PathLike
from .describe import Describer
from .method.kmeans import reproducible


def cluster(
    G: nx.Graph,
    n_clusters: int | None = None,
    *,
    semantic: bool | PathLike = False,
    seed: int = 0,
    weights: Mapping[str, float] | None = None,
    resolution: float = 1.0,
    min_size: int = 1,
    threads: int | None = None,
) -> Clustering:
    """Find the topics in a set of pages, from whichever of URLs, titles, text and links they have.

    How far to trust each signal is learned from the pages themselves. Labels are never read.

    Parameters
    ----------
    G : networkx graph or view
        A node's ``embedding`` attribute, where there is one, is a further signal.
    n_clusters : int, optional
        By default the count is found from the data. Pages that have nothing in common with
        any other form one more set, ``(unplaced)``.
    semantic : bool, str or path
        Also read the pages with a sentence model: all-MiniLM-L6-v2 for True (a download of
        90 MB, once), or the hub name or folder of another with an ONNX export.
        Needs the ``semantic`` extra.
    seed : int
    weights : dict, optional
        Shares of trust for any of ``"url"``, ``"title"``, ``"text"``, ``"links"``,
        ``"embedding"`` and ``"semantic"``. What is left of 1 goes to the others, as learned;
        0 turns a signal off. The result's ``weights`` shows those used.
    resolution : float
        Multiplies the count that is found: 2 for finer clusters, 0.5 for coarser.
    min_size : int
        The fewest pages in a cluster.
    threads : int, optional
        By default, one for each core. The result does not depend on it.

    Returns
    -------
    Clustering

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> paths = ["api/get", "api/put", "guide/start", "guide/tips"]
    >>> wc.cluster(wc.from_pages(f"https://example.com/docs/{path}" for path in paths)).names
    ['api', 'guide']
    """
    from .method.ensemble import partition
    from .method.signals import Signals
    from .method.sizes import dissolve_small, top_up_small

    pages = Pages.of(G)
    _check_options(len(pages), n_clusters, seed, resolution, min_size)
    model = DEFAULT_MODEL if semantic is True else os.fspath(semantic) if semantic else None
    describe = Describer(pages)
    with reproducible():
        signals = Signals(describe.words, model=model, weights=weights, seed=seed, threads=threads)
        rng, k = np.random.default_rng(seed), n_clusters
        if k is None:
            k = _found_count(signals.combine().features, resolution, min_size, rng, threads)
        features, shares = signals.combine(k)
        rows = _placeable_rows(features, n_clusters, min_size)
        labels = np.full(len(pages), -1)
        if len(rows):
            features = features.take(rows)
            found = partition(features, k, rng, threads)
            # A count that was asked for is kept, and one that was found may shrink.
            resize = top_up_small if n_clusters else dissolve_small
            labels[rows] = resize(features, found, min_size)
    parameters = {
        "n_clusters": n_clusters,
        "semantic": model or False,
        "seed": seed,
        "resolution": resolution,
        "min_size": min_size,
    }
    return describe(
        labels, method="cluster", parameters=parameters, signals=signals.content, weights=shares
    )


def _check_options(
    size: int, n_clusters: int | None, seed: int, resolution: float, min_size: int
) -> None:
    check_count("seed", seed, 0)
    check_count("min_size", min_size)
    if not isinstance(resolution, Real) or not 0 < resolution < np.inf:
        raise InputError(f"resolution must be a number above 0, not {resolution!r}.")
    if n_clusters is not None:
        check_cluster_count(n_clusters, size)
        if resolution != 1:
            raise InputError("Give n_clusters or resolution, not both: each sets the count.")
    if size and (n_clusters or 1) * min_size > size:
        raise InputError(
            f"Cannot make {counted(n_clusters or 1, 'cluster')} of at least {min_size:,} pages "
            f"from {counted(size, 'page')}. Lower min_size."
        )


def _found_count(
    features: Features,
    resolution: float,
    min_size: int,
    rng: np.random.Generator,
    threads: int | None,
) -> int:
    from .method.count import choose_count

    features = features.take(features.filled_rows())
    k = round(choose_count(features, rng, threads) * resolution)
    return max(min(k, features.size // min_size), 1)


def _placeable_rows(features: Features, n_clusters: int | None, min_size: int) -> np.ndarray:
    """Return the pages with something to go on, or all if those cannot fill the clusters."""
    rows, size = features.filled_rows(), features.size
    if len(rows) >= (n_clusters or 1) * min_size:
        return rows
    if n_clusters and 1 < n_clusters < size:
        warn(
            f"Only {len(rows):,} of {counted(size, 'page')} have anything in common with another, "
            "so these clusters are partly arbitrary. Add titles, text or links."
        )
    return np.arange(size if n_clusters or size < 3 else 0)

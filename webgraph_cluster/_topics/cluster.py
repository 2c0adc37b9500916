"""The default method."""

from collections.abc import Mapping
from numbers import Real
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import networkx as nx
import numpy as np

from .. import _tuning as tuning
from .._features.content import Content, Semantic
from .._graph.lookup import is_collection
from .._graph.pages import Pages
from .._results.clustering import Clustering
from .._results.summary import checked_name
from .._similarity.across import Batches, find_batches, rows_of_pages
from .._support.errors import (
    COUNT_OPTION,
    InputError,
    check_cluster_count,
    check_count,
    counted,
    either,
    option,
    quoted,
    warn,
)
from .._support.kmeans import reproducible
from .._support.parallel import progress, thread_count
from .describe import describe
from .model.fitting import fit_signals, refine
from .partitions import Partition, read_partition

if TYPE_CHECKING:
    from .._similarity.weigh import Weighed


def cluster(
    G: nx.Graph,
    n_clusters: int | None = None,
    *,
    examples: Any = None,
    across: str | Literal[False] | None = None,
    semantic: Semantic = "auto",
    seed: int = 0,
    weights: Mapping[str, float] | None = None,
    weight: str | None = "weight",
    resolution: float = 1.0,
    min_size: int = 1,
    threads: int | None = None,
) -> Clustering:
    """Find the topics in a set of pages, from whichever of URLs, titles, text and links they have.

    Each signal is trusted as far as it beats a shuffled copy of itself, and the clusters are those
    that resampled runs agree on. Labels are never read.

    Parameters
    ----------
    G : networkx graph or view
        A node's ``embedding`` attribute, where there is one, is a further signal.
    n_clusters : int, optional
        By default the count is found, and is 1 if the pages have no more structure than chance.
        Pages that fit no cluster better than by chance form one more set, ``(unplaced)``. With a
        count, only those that share nothing do.
    examples : dict, optional
        From a name to a few pages, or any other form that `from_partition` takes. Each name
        grows into a cluster, and its examples stay in it. If `n_clusters` is larger, or is not
        given, the topics that the examples miss are found too.
    across : str or False, optional
        Find topics that cut across groups of pages: those of ``"language"``, of ``"host"``, or
        of any node attribute. By default this is done for languages, where there are several,
        and the translations of a page are kept together. False does neither.
    semantic : "auto", bool, str or path
        Also read the pages with a sentence model. ``"auto"`` does so for English pages with few
        words and no ``embedding``, if all-MiniLM-L6-v2 is at hand or can be fetched (23 MB, once).
        True always does, and False never touches the network. Or give the hub name or folder of
        another model with an ONNX export. The result's ``parameters`` tell which was used.
    seed : int
    weights : dict, optional
        Shares of trust for any of ``"url"``, ``"title"``, ``"anchors"``, ``"text"``, ``"links"``,
        ``"embedding"`` and ``"semantic"``. What is left of 1 goes to the others, as learned;
        0 turns a signal off. The result's ``weights`` shows those used.
    weight : str or None
        The attribute that holds a link's weight, as in `hits`.
    resolution : float
        Multiplies the count that is found: 2 for finer clusters, 0.5 for coarser.
    min_size : int
        The fewest pages in a cluster.
    threads : int, optional
        By default, one for each core. The result does not depend on it.

    Returns
    -------
    Clustering

    See Also
    --------
    topic_tree, from_partition, assign

    References
    ----------
    .. [1] V. Blondel et al., "Fast unfolding of communities in large networks" (2008).
    .. [2] R. Tibshirani, G. Walther and T. Hastie, "Estimating the number of clusters in a data set
       via the gap statistic" (2001).
    .. [3] S. Monti et al., "Consensus Clustering" (2003).
    .. [4] C. Hennig, "Cluster-wise assessment of cluster stability" (2007).

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> paths = ["api/get", "api/put", "guide/start", "guide/tips"]
    >>> wc.cluster(wc.from_pages(f"https://example.com/docs/{path}" for path in paths)).names
    ['Api', 'Guide']
    >>> G = wc.from_pages(f"example.com/docs/{path}" for path in paths)
    >>> wc.cluster(G, examples={"Reference": ["example.com/docs/api/get"]}).names
    ['Reference', 'Guide']
    """
    settings = examples, across, semantic, seed, weights, weight, resolution, min_size, threads
    return run_method(G, n_clusters, *settings).clustering


class Run(NamedTuple):
    """A result of the default method, and what it was found from."""

    clustering: Clustering
    content: Content
    rows: np.ndarray  # each page's row in `weighed`, which it shares with its translations
    weighed: "Weighed | None"


def run_method(
    G: nx.Graph,
    n_clusters: int | None,
    examples: Any,
    across: str | bool | None,
    semantic: Semantic,
    seed: int,
    weights: Mapping[str, float] | None,
    weight: str | None,
    resolution: float,
    min_size: int,
    threads: int | None,
) -> Run:
    """Do the work of `cluster`: describe, weigh, divide, fit and name."""
    from .._similarity.signals import Signals
    from .._similarity.weigh import weigh
    from .divide.divide import Options, divide
    from .divide.examples import least_pages

    pages, options = Pages.of(G, weight=weight), Options(seed, resolution, min_size, threads)
    _check_options(len(pages), n_clusters, *options)
    given = _read_examples(G, pages, examples, n_clusters, min_size)
    steps = progress(None, "Topics", total=5)
    content = Content(pages, semantic, weights, threads)
    steps.update()
    settings = {"seed": seed, "resolution": resolution, "min_size": min_size, "across": across}
    parameters = {"n_clusters": n_clusters, **content.parameters, **settings}
    groups, originals = find_batches(G, content, across)
    rows = rows_of_pages(
        originals, given.labels, least_pages(given.labels, n_clusters or 1, min_size)
    )
    if not len(pages):
        empty = describe(content.words, fit_signals(content, rows, {}), "cluster", parameters)
        return Run(empty, content, rows, None)

    with reproducible():
        signals, seeds = Signals.of(content, Batches(groups, rows)), _by_row(rows, given.labels)
        limit = max(min(tuning.SAMPLE, signals.n_embedded), 2 * (n_clusters or 1))
        weighed = weigh(signals, content.given, threads, limit, np.flatnonzero(seeds >= 0))
        steps.update()
        division = divide(weighed, n_clusters, options, seeds)
        steps.update()
        labels, keeps_count = division.labels[rows], bool(n_clusters or given.keys)
        # Examples stay, and so do translations, which must not part.
        is_fixed = (given.labels >= 0) | (np.bincount(rows)[rows] > 1) | (not labels.max())
        fit = refine(
            content, labels, weighed.trust.shares, is_fixed, min_size, keeps_count, threads
        )
    steps.update()
    stability = division.stability(_by_row(rows, fit.placement.labels))
    found = describe(content.words, fit, "cluster", parameters, given.names, stability=stability)
    steps.close()

    if not weighed.trust.beats_chance and len(pages) > 2 and n_clusters != 1 and not given.keys:
        result = (
            f"these {n_clusters:,} clusters are arbitrary" if n_clusters else "they are one group"
        )
        warn(f"These pages have no more structure than chance would give, so {result}.")
    return Run(found, content, rows, weighed)


def _by_row(rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Return the label of each row, from those of its pages."""
    found = np.full(rows.max() + 1, -1)
    np.maximum.at(found, rows, labels)
    return found


def _read_examples(
    G: nx.Graph, pages: Pages, examples: Any, n_clusters: int | None, min_size: int
) -> Partition:
    from .divide.examples import least_pages

    if examples is None or (isinstance(examples, Mapping) and not examples):
        return Partition(np.full(len(pages), -1), ())
    given = read_partition(G, pages.nodes, examples, strict=True)
    for name, listed in examples.items() if isinstance(examples, Mapping) else ():
        if is_collection(listed) and isinstance(name, str) and name not in given.names.values():
            raise InputError(
                f"The examples give {quoted(checked_name(name))} no page of this graph."
            )
    count = given.labels.max(initial=-1) + 1
    if not count:
        raise InputError("The examples hold no page of this graph. Give a few for each name.")
    if n_clusters is not None and n_clusters < count:
        raise InputError(
            f"The examples make {counted(count, 'cluster')}, and n_clusters is {n_clusters}. "
            "Raise it, or leave it out."
        )
    if least_pages(given.labels, n_clusters or 1, min_size) > len(pages):
        raise InputError(
            f"Too few pages are not examples to fill {counted(n_clusters or count, 'cluster')} "
            f"of at least {counted(min_size, 'page')}. Lower the count or min_size."
        )
    return given


def _check_options(
    size: int,
    n_clusters: int | None,
    seed: int,
    resolution: float,
    min_size: int,
    threads: int | None,
) -> None:
    thread_count(threads)
    check_count("seed", seed, 0)
    check_count("min_size", min_size)
    if not isinstance(resolution, Real) or not 0 < resolution < np.inf:
        raise InputError(f"resolution must be a number above 0, not {resolution!r}.")
    if n_clusters is not None:
        check_cluster_count(n_clusters, size)
        if resolution != 1:
            raise InputError(
                f"Give {COUNT_OPTION} or {option('resolution')}, not both: each sets the count."
            )
    if size and (n_clusters or 1) * min_size > size:
        raise InputError(
            f"Cannot make {counted(n_clusters or 1, 'cluster')} of at least {min_size:,} pages "
            f"from {counted(size, 'page')}. Lower {either('min_size', '--min-size')}."
        )

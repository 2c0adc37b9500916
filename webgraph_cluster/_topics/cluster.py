"""The default method."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal

import networkx as nx
import numpy as np

from .._features.page_features import Semantic
from .._graph.lookup import is_collection
from .._graph.pages import Pages
from .._results.clustering import Clustering
from .._results.summary import checked_name
from .._similarity.cache import keep_graph
from .._support.errors import COUNT_OPTION, InputError, counted, quoted
from .given import as_clustering
from .partitions import Partition, read_partition
from .settings import Settings

if TYPE_CHECKING:
    from .method import Topics


def cluster(
    G: nx.Graph,
    n_clusters: int | None = None,
    *,
    measure: Literal["combined", "edges"] = "combined",
    examples: Any = None,
    previous: Any = None,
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

    Each page is joined to its most similar pages. The clusters are the connected groups of that
    graph that resampled runs agree on, and that beat chance. Labels are never read.

    Parameters
    ----------
    G : networkx graph or view
        A node's ``embedding`` attribute, where there is one, is a further signal.
    n_clusters : int, optional
        By default the count is found, and is 1 if no group beats chance. Pages in no group that
        does form one more set, ``(unplaced)``. With a count, only those that share nothing do.
    measure : {"combined", "edges"}
        ``"combined"`` makes the graph that ``add_similarity_edges(G, measure="combined")`` would
        store. ``"edges"`` divides the similarity edges that `G` shows, so a filter on them steers
        the topics. Pages with nothing else to go by are divided by those unasked.
    examples : dict, optional
        From a name to a few pages, or any other form that `from_partition` takes. Each name
        grows into a cluster, and its examples stay in it. If `n_clusters` is larger, or is not
        given, the topics that the examples miss are found too.
    previous : Clustering, TopicTree or any partition, optional
        Earlier topics to start from. They keep their numbers, names and colours, and your edits
        stand. New pages join them or found new topics, and ``to_frame()`` gives each a ``status``.
        Options that you leave at their defaults take the values that made `previous`.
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
        Shares in the similarity, for any of ``"url"``, ``"title"``, ``"anchors"``, ``"text"``,
        ``"links"``, ``"embedding"`` and ``"semantic"``. What is left of 1 goes to the others, as
        learned; 0 turns a signal off. The result's ``weights`` shows those used.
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
    settings = Settings(
        measure, across, semantic, seed, weights, weight, resolution, min_size, threads
    )
    return topics_of(G, n_clusters, settings, examples, previous).clustering


def topics_of(
    G: nx.Graph, n_clusters: int | None, settings: Settings, examples: Any, previous: Any
) -> "Topics":
    """Check the arguments, and find topics afresh or from earlier ones."""
    from .method import find_topics
    from .previous import continue_topics

    if previous is not None:
        if n_clusters is not None or examples is not None:
            raise InputError(
                f"Earlier topics set the count, so leave out {COUNT_OPTION} and any examples."
            )
        found = continue_topics(G, as_clustering(G, previous), settings)
    else:
        pages = Pages.of(G, weight=settings.weight)
        settings.check(len(pages), n_clusters)
        given = _read_examples(G, pages, examples, n_clusters, settings.min_size)
        found = find_topics(G, pages, n_clusters, settings, given)
    keep_graph(*found)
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

"""The default method."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from numbers import Real
from typing import Any, Literal, NamedTuple

import networkx as nx
import numpy as np

from .._features.content import Content
from .._graph.lookup import is_collection
from .._graph.pages import Pages
from .._results.clustering import Clustering
from .._results.summary import checked_name
from .._support.errors import (
    COUNT_OPTION,
    InputError,
    check_cluster_count,
    check_count,
    counted,
    either,
    option,
    quoted,
)
from .._support.files import PathLike
from .describe import describe
from .method.batches import find_batches
from .method.sizes import least_pages
from .method.steps import Options, Topics, find_topics
from .model.fitting import fit_signals
from .partitions import Partition, read_partition


def cluster(
    G: nx.Graph,
    n_clusters: int | None = None,
    *,
    examples: Any = None,
    across: str | Literal[False] | None = None,
    semantic: bool | PathLike = False,
    seed: int = 0,
    weights: Mapping[str, float] | None = None,
    weight: str | None = "weight",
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
    examples : dict, optional
        From a name to a few pages, or any other form that `from_partition` takes. Each name
        grows into a cluster, and its examples stay in it. If `n_clusters` is larger, or is not
        given, the topics that the examples miss are found too.
    across : str or False, optional
        Find topics that cut across groups of pages: those of ``"language"``, of ``"host"``, or
        of any node attribute. By default this is done for languages, where there are several,
        and the translations of a page are kept together. False does neither.
    semantic : bool, str or path
        Also read the pages with a sentence model: all-MiniLM-L6-v2 for True (a download of
        90 MB, once), or the hub name or folder of another with an ONNX export.
        Needs the ``semantic`` extra.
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

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> paths = ["api/get", "api/put", "guide/start", "guide/tips"]
    >>> wc.cluster(wc.from_pages(f"https://example.com/docs/{path}" for path in paths)).names
    ['api', 'guide']
    >>> G = wc.from_pages(f"example.com/docs/{path}" for path in paths)
    >>> wc.cluster(G, examples={"Reference": ["example.com/docs/api/get"]}).names
    ['Reference', 'guide']
    """
    options = Options(seed, resolution, min_size, threads)
    return run_method(
        G, n_clusters, options, examples, across, semantic, weights, weight
    ).clustering


class Run(NamedTuple):
    """A result of the default method, and what it was found from."""

    clustering: Clustering
    content: Content
    topics: Topics


def run_method(
    G: nx.Graph,
    n_clusters: int | None,
    options: Options,
    examples: Any,
    across: str | bool | None,
    semantic: bool | PathLike,
    weights: Mapping[str, float] | None,
    weight: str | None,
) -> Run:
    """Do the work of `cluster`."""
    seed, resolution, min_size, threads = options
    pages = Pages.of(G, weight=weight)
    _check_options(len(pages), n_clusters, seed, resolution, min_size)
    given = _read_examples(G, pages, examples, n_clusters, min_size)
    content = Content(pages, semantic, weights, threads)
    batches = find_batches(G, content, across)
    with ThreadPoolExecutor(1) as pool:
        # Names need the model that tells languages, which takes a second to unpack.
        if threads != 1:
            pool.submit(lambda: content.words.unfit_for_names)
        topics = find_topics(content, batches, n_clusters, options, given.labels)
    fit = fit_signals(content, topics.labels, topics.weights, threads)
    settings = {"seed": seed, "resolution": resolution, "min_size": min_size, "across": across}
    parameters = {"n_clusters": n_clusters, **content.parameters, **settings}
    return Run(describe(content.words, fit, "cluster", parameters, given.names), content, topics)


def _read_examples(
    G: nx.Graph, pages: Pages, examples: Any, n_clusters: int | None, min_size: int
) -> Partition:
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
    size: int, n_clusters: int | None, seed: int, resolution: float, min_size: int
) -> None:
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

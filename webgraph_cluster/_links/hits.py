"""Kleinberg's HITS."""

import networkx as nx
import numpy as np
from scipy import sparse

from .._graph.arrays import Node, sorted_nodes
from .._graph.links import link_matrix
from .._support.errors import DEFAULT_METHOD, InputError, check_count, counted, warn
from .authority import MAX_ITERATIONS, HitsScores, hits_scores, link_components


def hits(
    G: nx.Graph,
    *,
    max_iter: int = MAX_ITERATIONS,
    tol: float = 1e-10,
    weight: str | None = "weight",
) -> tuple[dict[Node, float], dict[Node, float]]:
    """Return each page's hub and authority scores [1]_.

    The power iteration starts from all ones and updates authorities first, so the answer is
    the same on every call and is never negative. Similarity edges and self-links do not count.
    Only the strongest part of a graph keeps any score; a warning
    says so when that leaves linked pages with none.

    Parameters
    ----------
    G : networkx graph or view
    max_iter : int
        The most iterations. Reaching it gives a warning.
    tol : float
        Stop once no authority changes by this much.
    weight : str or None
        The attribute that holds a link's weight, which is otherwise 1. With None, each
        link counts once.

    Returns
    -------
    hubs, authorities : dict
        Scores by node, each of unit Euclidean length.

    References
    ----------
    .. [1] J. Kleinberg, "Authoritative Sources in a Hyperlinked Environment", JACM 46(5), 1999.

    See Also
    --------
    hits_clusters, dask_hits

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> hubs, authorities = wc.hits(wc.load_dataset("ten_pages"))
    >>> round(authorities["I"], 4)
    0.5046
    """
    check_count("max_iter", max_iter)
    nodes = sorted_nodes(G)
    hubs, authorities, _ = checked_hits(link_matrix(G, nodes, weight), max_iter, tol)
    return (
        dict(zip(nodes, hubs.tolist(), strict=True)),
        dict(zip(nodes, authorities.tolist(), strict=True)),
    )


def checked_hits(
    links: sparse.csr_array, max_iter: int = MAX_ITERATIONS, tol: float = 1e-10
) -> HitsScores:
    """Run HITS, refusing a graph with no links and warning of what limits the answer."""
    require_links(links.nnz)
    hubs, authorities, converged = hits_scores(links, max_iter, tol)
    if not converged:
        warn_unconverged(max_iter)
    hub_parts, parts = link_components(links)
    mass = np.bincount(parts, np.square(authorities), 2 * len(parts))
    is_starved = mass < 1e-9
    authorities[is_starved[parts]] = hubs[is_starved[hub_parts]] = 0
    if starved := np.count_nonzero(is_starved[parts] & (links.sum(axis=0) > 0)):
        warn(
            f"HITS gives no authority to {counted(starved, 'linked page')}: they lie in a weaker "
            "component, which shares no hub with the strongest. Score it as a subgraph of its own."
        )
    return HitsScores(hubs, authorities, converged)


def require_links(count: int) -> None:
    """Refuse a graph with no links."""
    if not count:
        raise InputError(
            "HITS needs links, and there are no usable links here (self-links and similarity "
            f"edges do not count). Read an edge list too, or use {DEFAULT_METHOD}, which needs "
            "none."
        )


def warn_unconverged(max_iter: int) -> None:
    """Say that HITS stopped at its cap."""
    warn(
        f"HITS did not converge in {counted(max_iter, 'iteration')}, since two groups of pages "
        "are almost equally strong. Raise max_iter."
    )

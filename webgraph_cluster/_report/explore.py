"""The explorer in Jupyter."""

from typing import Any

import networkx as nx

from .._support.errors import import_extra
from .._topics.tree import topic_tree
from .explorer.data import explorer_data


def explore(
    G: nx.Graph, clustering: Any = None, *, label: str = "label", max_pages: int = 100_000
) -> Any:
    """Show a map, a tree of topics and a table of pages, to select and edit in. Needs Jupyter.

    Parameters
    ----------
    G : networkx graph or view
    clustering : Clustering, any partition, or TopicTree, optional
        By default, ``topic_tree(G)``. Edits are made to a tree's main level.
    label : str
        The node attribute that holds true labels.
    max_pages : int
        Past this, it keeps each cluster's busiest and best-fitting pages, and says so.

    Returns
    -------
    widget
        Its ``selection`` is the set of selected nodes, for ``G.subgraph``. You can also set it,
        and ``observe`` it. Its ``clustering`` is a `Clustering` with the edits made so far.

    See Also
    --------
    write_report : The same as a file.

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> G = wc.from_pages(["a.org/boots/1", "a.org/boots/2", "a.org/tents/3", "a.org/tents/4"])
    >>> explorer = wc.explore(G)
    >>> explorer.selection = explorer.clustering[1]
    >>> sorted(G.subgraph(explorer.selection))
    ['http://a.org/tents/3', 'http://a.org/tents/4']
    """
    import_extra("anywidget", "notebooks", "explore")
    from .explorer.widget import Explorer

    clustering = topic_tree(G) if clustering is None else clustering
    return Explorer(G, explorer_data(G, clustering, label, max_pages))

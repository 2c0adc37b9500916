"""The similarity of two URLs, or of all pairs of pages."""

from collections.abc import Iterable

import networkx as nx
import numpy as np

from .._features.page_features import Semantic
from .._graph.arrays import Node, require_url
from .._graph.lookup import rows_of
from .._graph.pages import Pages
from .._support.errors import InputError
from .._urlsim.definition import URLSim
from .choose import READ_LINKS, MeasureName, measure_on
from .measure import require_matrix_memory


def url_sim(a: str, b: str, *, measure: MeasureName = "urlsim") -> float:
    """Return the similarity of two URLs.

    Parameters
    ----------
    a, b : str
        URLs in any spelling. The scheme may be left out.
    measure : {"urlsim", "ngram"} or URLSim
        The other measures depend on a whole corpus; see `similarity_matrix`.

    Returns
    -------
    float
        Higher is closer. URL-Sim has no upper bound.

    See Also
    --------
    similarity_matrix, add_similarity_edges, similar_pages

    References
    ----------
    .. [1] Deepak P and Deepak Khemani, "Unsupervised Learning from URL Corpora", section 5.1.

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> round(wc.url_sim("http://www.iitm.ac.in/students", "http://www.cs.cmu.edu/afs"), 4)
    10.7083
    """
    if not isinstance(measure, URLSim) and measure not in ("urlsim", "ngram"):
        raise InputError(
            f"Two URLs alone can be compared by 'urlsim', 'ngram' or a URLSim(...), not by "
            f"{measure!r}. For measures that need a corpus, use similarity_matrix."
        )
    if measure != "ngram":
        return (measure if isinstance(measure, URLSim) else URLSim())(a, b)
    G = nx.DiGraph()
    G.add_nodes_from(map(require_url, (a, b)))
    return float(measure_on(G, Pages.of(G), measure).block(np.array([0]))[0, -1])


def similarity_matrix(
    G: nx.Graph,
    *,
    measure: MeasureName = "urlsim",
    nodelist: Iterable[Node] | None = None,
    semantic: Semantic = "auto",
    threads: int | None = None,
) -> np.ndarray:
    """Return the similarity of every pair of pages.

    Parameters
    ----------
    G : networkx graph or view
    measure : {"urlsim", "ngram", "text", "ranksum", "combined", "edges"} or URLSim
    nodelist : iterable of nodes, optional
        The pages of the rows and columns, in any spelling. By default, ``sorted(G, key=str)``.
    semantic : "auto", bool, str or path
        For ``"combined"``, as in `cluster`.
    threads : int, optional
        By default, one for each core.

    Returns
    -------
    numpy.ndarray
        Symmetric and of single precision. Higher is closer.

    Raises
    ------
    InputError
        If the matrix would not fit in memory.

    See Also
    --------
    url_sim, add_similarity_edges, similar_pages

    References
    ----------
    .. [1] Deepak P and Deepak Khemani, "Unsupervised Learning from URL Corpora", section 5.1.

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> G = wc.from_pages(["http://news.org/", "http://news.org/news"])
    >>> wc.similarity_matrix(G).astype(float).round(2)
    array([[10.  , 15.67],
           [15.67, 29.33]])
    """
    pages = Pages.of(G, links=measure in READ_LINKS)
    if nodelist is None:
        require_matrix_memory(len(pages), 4)
        return measure_on(G, pages, measure, threads, semantic).matrix(threads)
    rows = rows_of(G, pages.nodes, nodelist)
    require_matrix_memory(len(rows), 8)
    if measure not in ("combined", "ranksum"):  # those depend on the other pages too
        distinct, rows = np.unique(rows, return_inverse=True)
        pages = pages.take(distinct)
    return measure_on(G, pages, measure, threads, semantic).among(rows, threads)

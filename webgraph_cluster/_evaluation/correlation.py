"""How far two measures agree."""

import networkx as nx
import numpy as np

from .._similarity.choose import MeasureName, pair_ranks
from .._similarity.measure import StoredMeasure
from .._support.errors import InputError, counted
from .c_index import PairSample


def rank_correlation(
    G: nx.Graph,
    a: MeasureName = "urlsim",
    b: MeasureName = "ngram",
    *,
    sample_size: int = 3_000,
    seed: int = 0,
    threads: int | None = None,
) -> float:
    """Return Spearman's correlation between two measures over all pairs of pages.

    This is Figure 6 of Deepak and Khemani. Both lists run from the closest pair down.

    Parameters
    ----------
    G : networkx graph or view
    a, b : {"urlsim", "ngram", "text", "ranksum", "combined", "edges"} or URLSim
    sample_size : int
        With more pages than this, a seeded sample is used, and a warning says so.
    seed : int
    threads : int, optional
        By default, one for each core.

    Returns
    -------
    float
        From -1 to 1, or NaN if a measure gives all pairs the same score.

    See Also
    --------
    similarity_matrix

    References
    ----------
    .. [1] Deepak P and Deepak Khemani, "Unsupervised Learning from URL Corpora", Table 8.

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> G = wc.from_pages(["tennis.com", "tennisweek.com", "kerala.org", "newkerala.org"])
    >>> wc.rank_correlation(G, "urlsim", "ngram") > 0
    True
    """
    if isinstance(G, nx.Graph) and len(G) < 3:
        raise InputError(
            f"A rank correlation needs 3 pages or more, not {counted(len(G), 'page')}."
        )
    samples = (
        PairSample(
            G, m, "The rank correlation", sample_size=sample_size, seed=seed, threads=threads
        )
        for m in (a, b)
    )
    first, second = (pair_ranks(StoredMeasure(sample.matrix), threads) for sample in samples)
    return float(np.corrcoef(first, second)[0, 1]) if np.ptp(first) and np.ptp(second) else np.nan

"""Hubert and Levin's C-index."""

from typing import Any

import networkx as nx
import numpy as np

from .._graph.pages import Pages
from .._similarity.choose import READ_LINKS, MeasureName, measure_on
from .._similarity.measure import require_matrix_memory
from .._support.errors import InputError, check_count, warn
from .._support.matrices import sample_rows
from .labels import cluster_numbers

SAMPLE_SIZE = 5_000


def c_index(
    G: nx.Graph,
    clustering: Any,
    *,
    measure: MeasureName = "text",
    sample_size: int = SAMPLE_SIZE,
    seed: int = 0,
    threads: int | None = None,
) -> float:
    """Return how far the pairs within clusters are from being the closest pairs of all.

    This is ``(S - Smin) / (Smax - Smin)``, where S sums the distances within clusters, and Smin
    and Smax sum as many of the smallest and of the largest distances. It needs no labels.

    Parameters
    ----------
    G : networkx graph or view
    clustering : Clustering or any partition
    measure : {"text", "urlsim", "ngram", "ranksum", "combined", "edges"} or URLSim
        By default the cosine of term frequencies, as in the second paper.
    sample_size : int
        With more pages than this, a seeded sample is used, and a warning says so.
    seed : int
    threads : int, optional
        By default, one for each core.

    Returns
    -------
    float
        From 0, the best, to 1. NaN where it is not defined: for one cluster, for single pages
        alone, or when all pairs are equally close.

    See Also
    --------
    evaluate, purity, purity_curve, total_cost

    References
    ----------
    .. [1] R. Dutta, I. Ghosh, A. Kundu and D. Mukhopadhyay, "An Advanced Partitioning Approach of
       Web Page Clustering utilizing Content & Link Structure", Table 4.

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> G = wc.from_pages(["a.org/boots/1", "a.org/boots/2", "a.org/tents/3", "a.org/tents/4"])
    >>> wc.c_index(G, wc.cluster(G, 2), measure="urlsim")
    0.0
    """
    pairs = PairSample(
        G, measure, "The C-index", sample_size=sample_size, seed=seed, threads=threads
    )
    return pairs.c_index(cluster_numbers(G, pairs.pages.nodes, clustering)[0])


def _sampled(size: int, sample_size: int, seed: int, what: str) -> np.ndarray:
    """Return the rows that a score is computed on, and say so if they are a sample."""
    check_count("sample_size", sample_size, 2)
    check_count("seed", seed, 0)
    rows = sample_rows(size, sample_size, np.random.default_rng(seed))
    require_matrix_memory(len(rows), 32)
    if len(rows) < size:
        warn(
            f"{what} is from a sample of {len(rows):,} of {size:,} pages (seed {seed}). "
            "Raise sample_size to use more."
        )
    return rows


class PairSample:
    """The similarities among a sample of pages, ready to score many clusterings.

    `what` names the score in messages.
    """

    def __init__(
        self,
        G: nx.Graph,
        measure: MeasureName,
        what: str,
        *,
        sample_size: int,
        seed: int,
        threads: int | None = None,
    ) -> None:
        self.pages = Pages.of(G, links=measure in READ_LINKS)
        if not len(self.pages):
            raise InputError(f"{what} needs pages, and there are none. Widen the view.")
        self.rows = _sampled(len(self.pages), sample_size, seed, what)
        if measure == "combined":  # its weights and links come from all pages
            self.matrix = measure_on(G, self.pages, measure, threads).among(self.rows, threads)
        else:
            sample = self.pages.take(self.rows)
            self.matrix = measure_on(G, sample, measure, threads).matrix(threads)

    def c_index(self, numbers: np.ndarray) -> float:
        """Score a cluster number for each of all pages."""
        numbers = numbers[self.rows]
        is_pair = np.triu(np.ones(self.matrix.shape, bool), 1)
        scores = self.matrix[is_pair].astype(np.float64)
        within = scores[(numbers[:, None] == numbers)[is_pair]]
        if len(within) in (0, len(scores)):
            return float("nan")
        scores.partition([len(within) - 1, len(scores) - len(within)])
        worst, best = scores[: len(within)].sum(), scores[-len(within) :].sum()
        if best - worst <= 1e-6 * abs(best):
            return float("nan")
        return min(max(0.0, round(float((best - within.sum()) / (best - worst)), 12)), 1.0)

"""From the ``measure=`` argument to a measure on given pages."""

from typing import Literal

import networkx as nx
import numpy as np

from .._features.page_features import Semantic
from .._features.paper_vectors import ngram_vectors, term_vectors
from .._graph.arrays import similarity_weights
from .._graph.pages import Pages
from .._support.errors import InputError
from .._urlsim.definition import URLSim
from .measure import Measure, StoredMeasure, require_matrix_memory
from .page_similarity import PageSimilarity

MeasureName = Literal["urlsim", "ngram", "text", "ranksum", "combined", "edges"] | URLSim

READ_LINKS = ("combined", "text")

_NAMES = ("urlsim", "ngram", "text", "ranksum", "combined", "edges")


def measure_on(
    G: nx.Graph,
    pages: Pages,
    measure: MeasureName,
    threads: int | None = None,
    semantic: Semantic = False,
) -> Measure:
    """Return a measure among `pages`, which are some or all of those in `G`."""
    from .urlsim_measure import UrlSimMeasure
    from .vector_measures import DotMeasure, EdgeMeasure, EuclideanMeasure

    if not isinstance(measure, URLSim) and not (isinstance(measure, str) and measure in _NAMES):
        names = ", ".join(map(repr, _NAMES))
        raise InputError(f"Unknown measure {measure!r}. Choose one of {names}, or a URLSim(...).")
    if measure == "edges":
        return EdgeMeasure(similarity_weights(G, pages.nodes))
    if measure == "text":
        return DotMeasure(term_vectors(pages))
    if measure == "combined":
        return PageSimilarity.learned(G, pages, semantic, threads=threads).measure
    pages.require_urls("The n-gram measure" if measure == "ngram" else "URL-Sim")
    if measure == "ngram":
        return EuclideanMeasure(ngram_vectors(pages.urls, 2))
    if measure == "ranksum":
        require_matrix_memory(len(pages), 48)
        return _rank_sum([measure_on(G, pages, name) for name in ("urlsim", "ngram")], threads)
    return UrlSimMeasure(pages.urls, measure if isinstance(measure, URLSim) else URLSim())


def pair_ranks(measure: Measure, threads: int | None = None) -> np.ndarray:
    """Rank all pairs from least to most similar, in scipy's condensed order."""
    from scipy.spatial.distance import squareform
    from scipy.stats import rankdata

    scores = squareform(measure.matrix(threads), checks=False).astype(np.float64)
    # Scores that differ only by single precision's rounding are ties.
    order = np.argsort(scores)
    ordered = scores[order]
    gaps = np.diff(ordered, prepend=ordered[:1]) > 3e-7 * np.abs(ordered)
    scores[order] = gaps.cumsum()
    return rankdata(scores)


def _rank_sum(measures: list[Measure], threads: int | None) -> Measure:
    """Return the mean rank of each pair as a share of all pairs (the paper's section 8.3)."""
    from scipy.spatial.distance import squareform

    size = measures[0].size
    ranks = np.mean([pair_ranks(measure, threads) for measure in measures], axis=0)
    shares = squareform((ranks / max(len(ranks), 1)).astype(np.float32))[:size, :size]
    np.fill_diagonal(shares, 1)
    return StoredMeasure(shares)

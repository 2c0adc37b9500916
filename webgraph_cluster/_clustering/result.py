"""The result of one of the papers' methods, which places new pages by the same measure."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from .._features.page_features import PageFeatures
from .._features.page_words import PageWords
from .._features.paper_vectors import paper_passages
from .._graph.pages import Pages
from .._results.clustering import Clustering
from .._similarity.choose import MeasureName
from .._topics.model.centers import CenterRule
from .._topics.model.fitting import fit_measure, fit_signals
from .._topics.summaries import by_size, named_clustering
from .._urlsim.definition import URLSim


def center_rule(pages: Pages, measure: MeasureName, groups: np.ndarray) -> CenterRule | None:
    """Return how centres are kept, or None for a measure that exists only within a corpus."""
    if measure == "urlsim" or isinstance(measure, URLSim):
        settings = measure if isinstance(measure, URLSim) else URLSim()
        return CenterRule("urlsim", asdict(settings), groups)
    if measure == "ngram":
        return CenterRule("ngram", {"n": 2}, groups)
    if measure == "text" and any(map(str.strip, paper_passages(pages))):
        return CenterRule("text", {"tfidf": False}, groups)
    return None


def one_page_each(centers: np.ndarray, size: int) -> np.ndarray:
    """Return the groups of a `CenterRule` whose centres are the pages at these rows."""
    groups = np.full(size, -1)
    groups[centers] = np.arange(len(centers))
    return groups


def paper_clustering(
    pages: Pages,
    labels: np.ndarray,
    rule: CenterRule | None,
    method: str,
    parameters: Mapping[str, Any],
    *,
    centers: Iterable[int] = (),
    total_cost: float | None = None,
    threads: int | None = None,
) -> Clustering:
    """Describe a method's clusters. With no `rule`, all signals place new pages."""
    if rule:
        words, fit = PageWords(pages), fit_measure(pages, by_size(labels), rule, threads)
    else:
        features = PageFeatures(pages)
        words, fit = features.words, fit_signals(features, by_size(labels), threads=threads)
    clustering = named_clustering(words, fit, method, parameters, centers=centers, threads=threads)
    return replace(clustering, weights={}, total_cost=total_cost)

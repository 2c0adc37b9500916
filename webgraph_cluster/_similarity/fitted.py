"""Pages in the terms and weights of a clustering. Its clusters have no say."""

from typing import Any, NamedTuple

import numpy as np

from .. import _tuning as tuning
from .._features.content import Content
from .._features.link_signal import LinkSignal
from .._features.page_words import PageWords
from .._features.stacked import Features
from .._graph.pages import Pages
from .._graph.remembered import remembered
from .._results.clustering import Clustering
from .._topics.model.scoring import encode, words_for


class PageFeatures(NamedTuple):
    """Rows of unit length or empty, the pages' words, and their vectors in the model."""

    features: Features
    words: PageWords
    vectors: dict[str, Any]


@remembered
def page_features(pages: Pages, clustering: Clustering, threads: int | None) -> PageFeatures:
    """Weigh the signals as a clustering did. For URL-Sim and rules, all signals count alike."""
    model = clustering._model
    words = words_for(pages, model)
    parts = vectors = encode(pages, model, threads, words)
    if model.centers and model.centers.measure not in ("text", "ngram"):
        parts = {name: found.vectors for name, found in Content(pages).signals.items()}
    if pages.links.nnz and ("links" in model.scales or not parts):
        # Communities are left out, since even a random graph has some.
        parts = parts | {"links": LinkSignal(pages.links).neighbors}
    return PageFeatures(unit_features(parts, clustering, len(pages)), words, vectors)


def unit_features(parts: dict[str, Any], clustering: Clustering, size: int) -> Features:
    """Join signals. A page that has only those that earned next to no trust gets an empty row."""
    shares = {name: clustering.weights.get(name, 1 / len(parts)) for name in parts}
    stacked = Features.stacked(parts, shares, size)
    trusted = np.zeros(size)
    for name, rows in parts.items():
        trusted += shares[name] * (abs(rows).sum(axis=1) > 0)
    is_known = trusted >= tuning.LEAST_SIMILARITY * sum(shares.values())
    return stacked.scaled(is_known * np.maximum(stacked.squared_lengths(), 1e-12) ** -0.5)

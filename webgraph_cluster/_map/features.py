"""Pages in the signals that clustered them."""

from typing import Any, NamedTuple

import numpy as np

from .._features.content import Content
from .._features.link_signal import LinkSignal
from .._features.page_words import PageWords
from .._features.stacked import Features
from .._graph.pages import Pages
from .._results.model import Model
from .._topics.model.scoring import encode, words_for


class PageFeatures(NamedTuple):
    """Rows of unit length or empty, the pages' words, and their vectors in the model."""

    features: Features
    words: PageWords
    vectors: dict[str, Any]


def page_features(pages: Pages, model: Model, weights: Any, threads: int | None) -> PageFeatures:
    """Weigh the signals as a clustering did. For URL-Sim and rules, all signals count alike."""
    words = words_for(pages, model)
    parts = vectors = encode(pages, model, threads, words)
    if model.centers and model.centers.measure not in ("text", "ngram"):
        parts = {name: found.vectors for name, found in Content(pages).signals.items()}
    if pages.links.nnz and ("links" in model.scales or not parts):
        parts = parts | {"links": LinkSignal(pages.links).vectors}
    scales = {name: max(weights.get(name, 0) or model.scales.get(name, 1), 1e-6) for name in parts}
    stacked = Features.stacked(parts, scales, len(pages))
    factors = np.maximum(stacked.squared_lengths(), 1e-12) ** -0.5
    return PageFeatures(stacked.scaled(factors), words, vectors)

"""Pages in the signals that clustered them."""

from typing import Any, NamedTuple

import numpy as np

from .._features.content import Content
from .._features.link_signal import link_vectors
from .._features.page_words import PageWords
from .._features.stacked import Features
from .._graph.pages import Pages
from .._results.model import Model
from .._support.matrices import scale_rows
from .._topics.model.scoring import encode, words_for


class PageFeatures(NamedTuple):
    """Rows of unit length or empty, the pages' words, and their vectors in the model."""

    features: Features
    words: PageWords
    vectors: dict[str, Any]


def page_features(pages: Pages, model: Model, weights: Any, threads: int | None) -> PageFeatures:
    """Weigh the signals as a clustering did. For URL-Sim and rules, all signals count alike."""
    from .._topics.method.signals import stack

    words = words_for(pages, model)
    vectors = encode(pages, model, threads, words)
    if model.centers and model.centers.measure in ("text", "ngram"):
        parts = {name: Features.of(rows.astype(np.float32)) for name, rows in vectors.items()}
    elif model.centers:
        parts = {name: Features.of(found.vectors) for name, found in Content(pages).signals.items()}
    else:
        parts = {name: Features.of(rows) for name, rows in vectors.items()}
    if pages.links.nnz and ("links" in model.scales or not parts):
        parts["links"] = Features.of(link_vectors(pages.links, np.random.default_rng(0)))
    scales = {name: max(weights.get(name, 0) or model.scales.get(name, 1), 1e-6) for name in parts}
    terms, dense = stacked = stack(parts, scales, len(pages))
    factors = (np.maximum(stacked.squared_lengths(), 1e-12) ** -0.5).astype(np.float32)
    unit_features = Features(
        scale_rows(terms, factors), dense.astype(np.float32) * factors[:, None]
    )
    return PageFeatures(unit_features, words, vectors)

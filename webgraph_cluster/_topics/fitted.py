"""Pages in the terms and weights of a clustering. Its clusters have no say."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from .. import _tuning as tuning
from .._features.content import Content
from .._features.link_signal import LinkSignal
from .._features.page_words import PageWords
from .._features.stacked import Features
from .._graph.pages import Pages
from .._graph.remembered import remembered
from .._results.clustering import Clustering
from .._results.model import VectorSpace, WordSpace
from .model.scoring import encode, vectors_in, words_for


class PageFeatures(NamedTuple):
    """Rows of unit length or empty, and what they were made from."""

    features: Features
    is_known: np.ndarray  # false for a page that has only signals that earned next to no trust
    words: PageWords
    vectors: dict[str, Any]  # in the clustering's model
    spaces: Mapping[str, WordSpace | VectorSpace]
    widths: dict[str, int]  # of each signal in `features`


@remembered
def page_features(pages: Pages, clustering: Clustering, threads: int | None) -> PageFeatures:
    """Weigh the signals as a clustering did. For the papers' methods and rules, all count alike."""
    model = clustering._model
    words = words_for(pages, model)
    vectors = encode(pages, model, threads, words)
    if model.centers:
        content = Content(words.pages)
        spaces, parts = content.spaces, {n: found.vectors for n, found in content.signals.items()}
    else:
        # A model that read only a sample would set those pages apart from the others.
        spaces = {
            n: p.space for n, p in model.profiles.items() if getattr(p.space, "share", 1) == 1
        }
        parts = {name: vectors[name] for name in spaces}
    if pages.links.nnz and ("links" in model.scales or not parts):
        # Communities are left out, since even a random graph has some.
        parts["links"] = LinkSignal(pages.links).neighbors
    shares = _shares(parts, clustering)
    trusted = sum(shares[name] * (abs(rows).sum(axis=1) > 0) for name, rows in parts.items())
    is_known = np.zeros(len(pages)) + trusted > tuning.LEAST_SIMILARITY * sum(shares.values())
    widths = {name: rows.shape[1] for name, rows in parts.items()}
    return PageFeatures(_unit(parts, shares, len(pages)), is_known, words, vectors, spaces, widths)


def with_urls(
    known: PageFeatures, urls: Sequence[str], clustering: Clustering, threads: int | None
) -> Features:
    """Return the features with a row for each new URL, none of which changes another row."""
    new = known.words.pages.take(np.zeros(0, int)).with_urls(urls)
    found = vectors_in(known.spaces, words_for(new, clustering._model), threads)
    parts = {
        name: found.get(name, sparse.csr_array((len(urls), width)))
        for name, width in known.widths.items()
    }
    old, added = known.features, _unit(parts, _shares(parts, clustering), len(urls))
    terms = sparse.vstack([old.terms, added.terms], "csr")
    return Features(terms, np.vstack([old.vectors, added.vectors]))


def _shares(parts: Mapping[str, Any], clustering: Clustering) -> dict[str, float]:
    return {name: max(clustering.weights.get(name, 1 / len(parts)), 1e-6) for name in parts}


def _unit(parts: Mapping[str, Any], shares: Mapping[str, float], size: int) -> Features:
    stacked = Features.stacked(parts, shares, size)
    return stacked.scaled(np.maximum(stacked.squared_lengths(), 1e-12) ** -0.5)

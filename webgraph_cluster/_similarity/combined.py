"""A similarity between pages from the default method's features.

The features' cosine alone is blind between pages that share no term, and average link on it
ends in one giant cluster. So it is averaged with the cosine in the main directions, and with
the share of partitions, from coarse to fine, that put the two pages together.
"""

import numpy as np
from scipy import sparse

from .._features.content import Content
from .._features.stacked import Features
from .._graph.pages import Pages
from .._support.matrices import indicator, scale_rows
from .._topics.method.ensemble import partitions_at_all_scales
from .._topics.method.kmeans import reproducible
from .._topics.method.signals import combine
from .._topics.method.spectral import embed
from .measure import Measure
from .vector_measures import DotMeasure

_MAX_DIMENSIONS = 64


def combined_measure(pages: Pages, threads: int | None) -> Measure:
    """Return a similarity from 0 to 1. A page with nothing to go on has 0 with all."""
    with reproducible():
        features = combine(Content(pages), None, 0, threads).features
        rows = features.filled_rows()
        if not len(rows):
            return DotMeasure(features.terms)
        terms, vectors = features = Features(features.terms[rows], features.vectors[rows])
        finest = min(round(len(rows) ** 0.5) + 1, _MAX_DIMENSIONS, len(rows))
        points = embed(features, finest, np.ones(len(rows)), 0)
        runs = partitions_at_all_scales(features, finest, threads)
    together = sparse.hstack([indicator(labels, labels.max() + 1).T for labels in runs])
    factors = features.squared_lengths() ** -0.5
    spread = indicator(rows, len(pages)) * np.float32(3**-0.5)
    return DotMeasure(
        spread @ sparse.hstack([scale_rows(terms, factors), together * len(runs) ** -0.5], "csr"),
        spread @ np.hstack([vectors * factors[:, None], points]),
    )

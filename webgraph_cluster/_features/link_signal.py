"""Links as features: a page's neighbours, and the communities that it lies in."""

import numpy as np
from scipy import sparse

from .. import _tuning as tuning
from .._support.matrices import indicator, unit_rows
from .tfidf import document_frequency, inverse_document_frequency


def link_vectors(links: sparse.csr_array, rng: np.random.Generator) -> sparse.csr_array:
    """Return a row for each page, which is empty if it has no links."""
    from .._links.louvain import louvain

    links = (links / links.data.max(initial=1e-30)).astype(np.float32)
    either_way = links.maximum(links.T).tocsr()
    linked = np.diff(either_way.indptr) > 0
    # A page is its own neighbour, as strongly as its strongest link.
    itself = sparse.diags_array(either_way.max(axis=1).toarray().ravel())
    neighbors = sparse.hstack([links + itself, links.T + itself], format="csr")
    frequency = document_frequency(neighbors)
    idf = inverse_document_frequency(frequency, linked.sum()) * (frequency > 1)
    neighbors.data *= idf[neighbors.indices].astype(np.float32)
    parts = [unit_rows(neighbors)]
    for resolution in tuning.LINK_RESOLUTIONS:
        labels = np.where(linked, louvain(either_way, resolution, rng), -1)
        members = indicator(labels, labels.max() + 1).T.tocsr()
        outside = 1 - np.bincount(members.indices) / max(linked.sum(), 1)
        members.data *= np.sqrt(outside * tuning.COMMUNITY_WEIGHT / len(tuning.LINK_RESOLUTIONS))[
            members.indices
        ]
        parts.append(members)
    vectors = sparse.hstack(parts, format="csr")
    vectors.eliminate_zeros()
    return vectors

"""The links that the explorer lists, and counts of those that it does not."""

from typing import Any

import numpy as np
from scipy import sparse

from ..._graph.pages import Pages
from ..._links.authority import hits_within
from ..._support.matrices import indicator, rows_by_label
from .packing import packed, packed_rows

_MOST_LINKS = 1_500_000


def within_limit(links: sparse.csr_array) -> sparse.csr_array:
    """Keep an even sample of too many links."""
    kept = links.sorted_indices()
    kept.data = np.arange(links.nnz) % (links.nnz // _MOST_LINKS + 1) == 0
    kept.eliminate_zeros()
    return kept


def link_data(
    whole: Pages, rows: np.ndarray, listed: sparse.csr_array, places: np.ndarray
) -> dict[str, Any]:
    """Describe the links of the pages at `rows`. `places` are all pages' clusters, or -1."""
    count = places.max(initial=-1) + 1
    # One more column is for the pages that are in no cluster.
    members = indicator(np.where(places < 0, count, places), count + 1).T.tocsr()

    def unlisted(every: sparse.csr_array, some: sparse.csr_array) -> dict[str, Any] | None:
        counts = every.sign()[rows] @ members - some.astype(np.float32) @ members[rows]
        return (
            packed_rows(counts) | {"counts": packed(counts.data, "Uint32")} if counts.nnz else None
        )

    hubs, authorities, _ = hits_within(whole.links, rows_by_label(places, count))
    # A score that is still on its way to 0 makes no page a leader.
    within = {
        "Hub": packed(hubs[rows].round(9), "Float32"),
        "Authority": packed(authorities[rows].round(9), "Float32"),
    }
    return {
        "links": packed_rows(listed),
        "unlisted": {
            "targets": unlisted(whole.links, listed),
            "neighbors": unlisted(whole.either_way, listed + listed.T),
        },
        "within": within if whole.links.nnz else None,
    }

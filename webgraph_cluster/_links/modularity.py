"""How much more than by chance links stay within clusters."""

import numpy as np
from scipy import sparse


def modularity(links: sparse.csr_array, labels: np.ndarray) -> float:
    """Return Leicht and Newman's directed modularity, or NaN with no links.

    It is Newman's own for a symmetric matrix. Rows with a label of -1 are left out.
    """
    sources, targets = labels.repeat(np.diff(links.indptr)), labels[links.indices]
    weights = np.where((sources >= 0) & (targets >= 0), links.data, 0).astype(np.float64)
    if not (total := weights.sum()):
        return float("nan")
    leaving, arriving = (
        np.bincount(end + 1, weights, labels.max() + 2) for end in (sources, targets)
    )
    return float(weights[sources == targets].sum() / total - leaving @ arriving / total**2)

"""How much more than by chance links stay within clusters."""

import numpy as np
from scipy import sparse

from .._support.matrices import indicator


def modularity(links: sparse.csr_array, labels: np.ndarray) -> float:
    """Return Leicht and Newman's directed modularity, or NaN with no links.

    It is Newman's own for a symmetric matrix. Rows with a label of -1 are left out.
    """
    members = indicator(labels, labels.max(initial=0) + 1).astype(np.float64)
    between = members @ links @ members.T
    total = between.sum()
    if not total:
        return float("nan")
    return float(between.trace() / total - between.sum(axis=0) @ between.sum(axis=1) / total**2)

"""Pages as vectors over the rules of page types."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from ..._results.model import Centers
from ..._results.regexes import first_matches
from ..._support.matrices import indicator


def rule_vectors(urls: Sequence[str], centers: Centers) -> sparse.csr_array:
    """Return a row for each URL, with 1 at its first rule among those that are still in use."""
    in_use = np.sort(centers.vectors.indices)
    found = first_matches([centers.terms[rule] for rule in in_use], urls)
    return indicator(np.append(in_use, -1)[found], len(centers.terms)).T.tocsr()

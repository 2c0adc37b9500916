"""Placing pages by the first of some regular expressions that their URLs match."""

import re
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from ..._results.model import Centers
from ..._support.matrices import indicator


def first_matches(regexes: Sequence[str], urls: Sequence[str]) -> np.ndarray:
    """Return the place of the first regex that each URL matches, or -1. None may capture."""
    if not regexes:
        return np.full(len(urls), -1)
    # An empty group after each tells which matched. One around it would be saved at every try.
    matches = map(re.compile("|".join(f"{regex}()" for regex in regexes)).match, urls)
    return np.array([(match and match.lastindex) or 0 for match in matches], np.int64) - 1


def rule_vectors(urls: Sequence[str], centers: Centers) -> sparse.csr_array:
    """Return a row for each URL, with 1 at its first rule among those that are still in use."""
    in_use = np.sort(centers.vectors.indices)
    found = first_matches([centers.terms[rule] for rule in in_use], urls)
    return indicator(np.append(in_use, -1)[found], len(centers.terms)).T.tocsr()

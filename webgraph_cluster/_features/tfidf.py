"""Document frequencies, IDF and TF-IDF."""

from typing import Literal

import numpy as np
from scipy import sparse


def document_frequency(counts: sparse.csr_array) -> np.ndarray:
    """Return the number of rows that use each column."""
    return np.bincount(counts.indices, minlength=counts.shape[1])


def inverse_document_frequency(
    frequency: np.ndarray,
    n_documents: int | np.ndarray,
    floor: Literal["zero", "log 2", "one"] = "zero",
) -> np.ndarray:
    """Return each term's IDF. `floor` is about what a term of every document gets.

    Clustering wants such a term to count for nothing. Keywords and matching must still see it,
    and "one" is scikit-learn's smooth IDF.
    """
    if floor == "one":
        return 1 + np.log((n_documents + 1) / (frequency + 1))
    if floor == "log 2":
        return np.log(1 + n_documents / np.maximum(frequency, 1))
    return np.log((n_documents + 1) / (frequency + 0.5))


def tfidf(counts: sparse.csr_array, idf: np.ndarray) -> sparse.csr_array:
    """Turn counts into sublinear TF-IDF, in place."""
    counts.sort_indices()
    counts.data = (1 + np.log(counts.data)) * idf.astype(np.float32)[counts.indices]
    return counts

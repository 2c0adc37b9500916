"""Copies of pages' words and vectors in which any groups are due to chance."""

import numpy as np
import pandas as pd
from scipy import sparse

from .._support.matrices import indicator, row_shares, unit

# A sum of this many vectors, each with a random sign, is nearly Gaussian.
_TERMS_OF_SUM = 8


def shuffled_tokens(
    tokens: sparse.csr_array, topics: np.ndarray, rng: np.random.Generator
) -> sparse.csr_array:
    """Return pages with as many tokens as before, shuffled among those of each topic."""
    topic_of = topics.repeat(np.diff(tokens.indptr))
    pairs = topic_of * np.int64(tokens.shape[1]) + tokens.indices
    places = pd.factorize(pairs)[0]
    frequency = np.bincount(places)
    # A token of most pages stays. Shuffling would give it twice to some, and take it from others.
    loose = np.flatnonzero(2 * frequency[places] <= np.bincount(topics)[topic_of])
    loose, order = loose[np.argsort(topic_of[loose], kind="stable")], np.arange(tokens.nnz)
    order[loose] = loose[np.argsort(topic_of[loose] + rng.random(len(loose)))]
    arrays = tokens.data[order], tokens.indices[order], tokens.indptr.copy()
    return sparse.csr_array(arrays, tokens.shape)


def random_vectors(vectors: np.ndarray, topics: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Return unit rows with the mean and the covariance of their topic's, and no groups."""
    topics = np.where(vectors.any(axis=1), topics + 1, 0)
    members = indicator(topics, topics.max(initial=0) + 1)
    means = (row_shares(members) @ vectors)[topics]
    offsets, mixed = vectors - means, np.zeros_like(vectors)
    for _ in range(_TERMS_OF_SUM):
        drawn = members.indices[rng.integers(members.indptr[topics], members.indptr[topics + 1])]
        mixed += offsets[drawn] * rng.choice(np.array([-1, 1], np.float32), (len(vectors), 1))
    return unit(means + mixed / np.float32(_TERMS_OF_SUM**0.5))

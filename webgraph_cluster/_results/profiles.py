"""What is kept of each cluster so that new pages can be placed."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse


class WordProfile(NamedTuple):
    """Each cluster's mean vector over the terms of one signal."""

    terms: Sequence[str]
    idf: np.ndarray
    softening: float
    centroids: sparse.csr_array


class VectorProfile(NamedTuple):
    """Each cluster's mean embedding. `model` is None for the user's own vectors."""

    model: str | None
    mean: np.ndarray
    centroids: np.ndarray


class Profiles(NamedTuple):
    """A page's fit to a cluster is the sum over signals of `scales` × its similarity there.

    Links need no profile, since a page's neighbours are looked up among the members.
    """

    scales: Mapping[str, float]
    words: Mapping[str, WordProfile]
    vectors: Mapping[str, VectorProfile]

"""k-means that gives exactly the count asked for, whatever the number of threads."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np


@cache
def _thread_pools() -> Any:
    import sklearn.cluster  # noqa: F401  (loads the libraries to be found)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


@contextmanager
def reproducible() -> Iterator[None]:
    """Keep numerical libraries to one thread, since their sums depend on how many they use."""
    from sklearn.exceptions import ConvergenceWarning

    with _thread_pools().limit(limits=1), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # `fill_clusters` mends its cause
        yield


def one_openmp_thread() -> Any:
    """Repeat the limit of `reproducible` in a worker: OpenMP keeps one for each thread."""
    return _thread_pools().select(user_api="openmp").limit(limits=1)


def kmeans(points: Any, k: int, seed: int, n_init: int = 1, max_iter: int = 50) -> np.ndarray:
    """Return labels from 0 to ``k - 1``, all of them used. Call it inside `reproducible`."""
    from sklearn.cluster import KMeans

    if k == 1 or not points.shape[1]:
        return fill_clusters(np.zeros(points.shape[0], np.int64), k)
    with one_openmp_thread():
        model = KMeans(k, n_init=n_init, max_iter=max_iter, random_state=seed % 2**32)
        return fill_clusters(model.fit_predict(points).astype(np.int64), k)


def fill_clusters(labels: np.ndarray, k: int, is_free: np.ndarray | None = None) -> np.ndarray:
    """Give each unused label one row of the largest cluster, as needed when rows are equal.

    Only rows marked in `is_free` may move.
    """
    sizes = np.bincount(labels, minlength=k)
    rows = np.arange(len(labels))[::-1] if is_free is None else np.flatnonzero(is_free)[::-1]
    for empty in np.flatnonzero(sizes == 0):
        row = rows[sizes[labels[rows]].argmax()]
        sizes[labels[row]] -= 1
        labels[row], sizes[empty] = empty, 1
    return labels

"""k-means that gives exactly the count asked for, whatever the number of threads."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from typing import Any

import numpy as np


@cache
def _thread_pools(module: str) -> Any:
    """Return the pools of the libraries that are loaded, once that module is among them."""
    from threadpoolctl import ThreadpoolController

    import_module(module)
    return ThreadpoolController()


@contextmanager
def reproducible() -> Iterator[None]:
    """Keep numpy and scipy to one thread, since their sums depend on how many they use."""
    with _thread_pools("scipy.linalg").limit(limits=1), warnings.catch_warnings():
        # `fill_clusters` mends the cause of this one.
        warnings.filterwarnings("ignore", "Number of distinct clusters")
        yield


def one_openmp_thread() -> Any:
    """Do the same for scikit-learn, in the thread that calls it: OpenMP keeps a limit for each."""
    return _thread_pools("sklearn.cluster").select(user_api="openmp").limit(limits=1)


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

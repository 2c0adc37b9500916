"""k-means that gives exactly the count asked for, whatever the number of threads."""

import threading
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


class _OneBlasThread:
    """Keeps numpy and scipy to one thread, since their sums depend on how many they use.

    That limit is the whole process's, so the first caller in sets it and the last one out lifts it.
    """

    def __init__(self) -> None:
        self._lock, self._callers = threading.Lock(), 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._callers:
                pools = _thread_pools("scipy.linalg").select(user_api="blas")
                self._limit = pools.limit(limits=1)
            self._callers += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._callers -= 1
            if not self._callers:
                self._limit.restore_original_limits()


_ONE_BLAS_THREAD = _OneBlasThread()


def reproducible() -> _OneBlasThread:
    """Return a context in which results do not depend on the number of cores."""
    return _ONE_BLAS_THREAD


def one_openmp_thread() -> Any:
    """Do the same for scikit-learn, in the thread that calls it: OpenMP keeps a limit for each."""
    return _thread_pools("sklearn.cluster").select(user_api="openmp").limit(limits=1)


def kmeans(points: Any, k: int, seed: int, n_init: int = 1, max_iter: int = 50) -> np.ndarray:
    """Return labels from 0 to ``k - 1``, all of them used. Call it inside `reproducible`."""
    from sklearn.cluster import KMeans

    # Equal rows have equal projections. scikit-learn warns if fewer than k rows differ.
    count = min(k, len(np.unique(points @ np.random.default_rng(0).random(points.shape[1]))))
    if count == 1:
        return fill_clusters(np.zeros(points.shape[0], np.int64), k)
    with one_openmp_thread():
        model = KMeans(count, n_init=n_init, max_iter=max_iter, random_state=seed % 2**32)
        return fill_clusters(model.fit_predict(points).astype(np.int64), k)


def fill_clusters(labels: np.ndarray, k: int) -> np.ndarray:
    """Give each unused label one row of the largest cluster, as needed when rows are equal."""
    sizes = np.bincount(labels, minlength=k)
    for empty in np.flatnonzero(sizes == 0):
        row = len(labels) - 1 - sizes[labels[::-1]].argmax()
        sizes[labels[row]] -= 1
        labels[row], sizes[empty] = empty, 1
    return labels

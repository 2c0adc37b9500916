import io
import sys
import time
import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest
import scipy.linalg  # noqa: F401
from threadpoolctl import threadpool_info, threadpool_limits

import webgraph_cluster as wc
from webgraph_cluster._support import parallel
from webgraph_cluster._support.kmeans import reproducible


def test_an_interrupt_stops_the_work_that_has_not_begun():
    begun = []

    def work(item):
        begun.append(item)
        if item == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        list(parallel.map_threads(work, range(1_000), "Work", 2))
    assert len(begun) < 12


@pytest.mark.parametrize(
    ("is_terminal", "delay", "shows"), [(True, 0.01, True), (False, 0.01, False), (True, 60, False)]
)
def test_a_bar_shows_only_for_long_work_that_is_watched(monkeypatch, is_terminal, delay, shows):
    stream = io.StringIO()
    stream.isatty = lambda: is_terminal
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    monkeypatch.setattr(parallel, "_QUIET_SECONDS", delay)
    list(parallel.map_threads(time.sleep, [0.11] * 2, "Work", 1))
    assert ("Work" in stream.getvalue()) == shows


def test_calls_that_overlap_leave_blas_and_the_warnings_filters_as_they_were():
    first, second = reproducible(), reproducible()
    with threadpool_limits(2, "blas"):
        before = list(warnings.filters)
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        assert blas_threads() == {1}
        second.__exit__(None, None, None)
        assert (blas_threads(), warnings.filters) == ({2}, before)


def test_clustering_in_two_threads_gives_one_result_and_leaves_nothing_behind(shop):
    expected = wc.cluster(shop, semantic=False)
    with threadpool_limits(2, "blas"), ThreadPoolExecutor(2) as pool:
        before = list(warnings.filters)
        found = list(pool.map(lambda _: wc.cluster(shop, semantic=False), range(8)))
        assert (found, blas_threads(), warnings.filters) == ([expected] * 8, {2}, before)


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

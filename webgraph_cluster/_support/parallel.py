"""Long work in blocks: on several threads, with a progress bar, and open to interruption."""

import os
import pickle
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from .errors import check_count

Item = TypeVar("Item")
Result = TypeVar("Result")

_QUIET_SECONDS = 2.0
_ROWS_WORTH_THREADS = 300


def thread_count(threads: int | None) -> int:
    """Return the threads asked for, or one for each core that this process may use."""
    if threads is not None:
        check_count("threads", threads)
        return threads
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def threads_for(rows: float, threads: int | None) -> int | None:
    """Return one thread for work on few rows, where several would only fight over the GIL."""
    return threads if rows >= _ROWS_WORTH_THREADS else 1


def progress(items: Iterable[Any] | None, description: str, total: int | None = None) -> Any:
    """Return a tqdm bar that shows only for long work, in a terminal or a notebook."""
    from tqdm import tqdm

    watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    # Bars within bars share one line, since a notebook cannot move its cursor up.
    options: dict[str, Any] = {"leave": False, "delay": _QUIET_SECONDS, "position": 0}
    return tqdm(items, description, total, disable=not watched, **options)


def blocks(count: int, size: int) -> list[slice]:
    """Split ``range(count)`` into consecutive slices of at most `size`."""
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def map_threads(
    work: Callable[[Item], Result],
    items: Sequence[Item],
    description: str,
    threads: int | None = None,
) -> Iterator[Result]:
    """Yield ``work(item)`` for each item, in order.

    Only a few items are in flight at once, which bounds the memory held by unread results.
    """
    workers = min(thread_count(threads), len(items))
    if workers <= 1:
        yield from map(work, progress(items, description))
        return
    pending: deque[Future[Result]] = deque()
    pool = ThreadPoolExecutor(workers)
    try:
        for item in progress(items, description):
            pending.append(pool.submit(work, item))
            if len(pending) > 2 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        # After an interrupt, work that has begun ends by itself, and nothing waits for it.
        pool.shutdown(wait=False, cancel_futures=True)


def map_workers(
    work: Callable[[Any, Item], Result],
    shared: Any,
    items: Sequence[Item],
    description: str,
    client: Any,
) -> Iterator[Result]:
    """Yield ``work(shared, item)`` for each item, in order, from a Dask client's workers."""
    # A task, unlike scattered data, is made again if the workers that hold it die.
    held = client.submit(pickle.loads, pickle.dumps(shared), pure=False)
    futures = client.map(work, [held] * len(items), items, pure=False)
    try:
        for future in progress(futures, description):
            yield future.result()
    finally:
        client.cancel([held, *futures])

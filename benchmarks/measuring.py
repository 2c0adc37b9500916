"""Time, peak memory and tables."""

import gc
import multiprocessing
import resource
import sys
import time
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd


class Figure(NamedTuple):
    what: str
    detail: str
    value: float
    at_least: float = -np.inf
    at_most: float = np.inf


def ratio(what: str, ours: float, peer: float, target: float = -np.inf) -> Figure:
    return Figure(
        f"{what}: times faster", f"{ours:.2f} s against {peer:.2f} s", peer / ours, target
    )


def multiple(what: str, ours: float, peer: float, target: float = np.inf) -> Figure:
    detail = f"{ours:.2f} s against {peer:.2f} s"
    return Figure(f"{what}: times as long", detail, ours / peer, at_most=target)


def seconds(work: Callable[[], Any], repeats: int = 3) -> float:
    """Return the median time of three runs, or the time of one that takes over ten seconds."""
    times = []
    for _ in range(repeats):
        gc.collect()
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
        del result
        if times[-1] > 10:
            break
    return float(np.median(times))


def peak_gib() -> float:
    """Return the most memory that this process has held."""
    status = Path("/proc/self/status")
    if status.exists():  # Linux's getrusage carries over the parent's peak
        return int(status.read_text().partition("VmHWM:")[2].split()[0]) / 2**20
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        2**30 if sys.platform == "darwin" else 2**20
    )


def alone(work: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    """Run a function in a new process, and return its result and that process's peak GiB."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_with_peak, work, *arguments).result()


def _with_peak(work: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    warnings.simplefilter("ignore")
    return work(*arguments), peak_gib()


def print_table(title: str, table: pd.DataFrame, digits: int = 3) -> None:
    """Print a table as Markdown."""

    def cell(value: Any) -> str:
        return (
            ""
            if pd.isna(value)
            else f"{value:.{digits}f}"
            if isinstance(value, float)
            else str(value)
        )

    rows = [[table.index.name or "", *table.columns], ["---"] * (table.shape[1] + 1)]
    rows += [list(map(cell, row)) for row in table.itertuples()]
    print(
        f"\n### {title}\n",
        *("| " + " | ".join(map(str, row)) + " |" for row in rows),
        sep="\n",
        flush=True,
    )

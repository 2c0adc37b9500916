"""Assign 1 and 10 million URLs on workers capped at 2 GiB: python -m benchmarks.dask_scale"""

import argparse
import itertools
import tempfile
import warnings
from pathlib import Path

import dask.dataframe as dd
import pandas as pd
from distributed import Client, LocalCluster

import webgraph_cluster as wc

from .corpora import url_table
from .measuring import peak_gib, print_table, seconds

ROWS_PER_FILE = 500_000


def write_urls(folder: Path, urls: pd.Series, count: int) -> None:
    """Write `count` different URLs. Past the real ones, they repeat with a new parameter."""
    for number, first in enumerate(range(0, count, ROWS_PER_FILE)):
        rows = pd.Series(range(first, min(first + ROWS_PER_FILE, count)))
        laps = (rows // len(urls)).map(lambda lap: f"&lap={lap}" if lap else "")
        part = urls.iloc[rows % len(urls)].reset_index(drop=True) + laps
        part.to_frame("url").to_csv(folder / f"urls-{number:03}.csv", index=False)


def measure(urls: pd.Series, groups: wc.Clustering, count: int, workers: int) -> dict[str, float]:
    with (
        tempfile.TemporaryDirectory() as folder,
        LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            memory_limit="2GiB",
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
        ) as cluster,
        Client(cluster) as client,
    ):
        write_urls(Path(folder), urls, count)
        before = set(client.nthreads())
        outputs = (f"{folder}/out-{run}" for run in itertools.count())
        time = seconds(
            lambda: wc.dask_assign(f"{folder}/urls-*.csv", groups, next(outputs), client=client)
        )
        peaks = client.run(peak_gib)
        assert set(peaks) == before, "a worker was restarted"
        assert len(dd.read_parquet(f"{folder}/out-0")) == count
    return {
        "seconds": time,
        "URLs a second": round(count / time),
        "a worker's peak GiB": max(peaks.values()),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", nargs="*", type=int, default=[1_000_000, 10_000_000])
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    urls = url_table(830_000)["url"]
    groups = wc.cluster(wc.from_pages(urls[:50_000].tolist()), 50, semantic=False)
    rows = {f"{count:,}": measure(urls, groups, count, options.workers) for count in options.counts}
    print_table("dask_assign", pd.DataFrame.from_dict(rows, "index").rename_axis("URLs"), 2)


if __name__ == "__main__":
    main()

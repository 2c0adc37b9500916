"""The public reader of traffic."""

from typing import Any

import networkx as nx
import pandas as pd

from ..._support.errors import InputError, quoted
from ..._urls.identity import canonical_url
from ..join import join
from ..options import ReadOptions
from ..sources import SourceReader


def read_traffic(
    *files: Any, base_url: str | None = None, encoding: str | None = None
) -> pd.DataFrame:
    """Read exports of clicks, views and the like into one long table.

    Parameters
    ----------
    *files : path or DataFrame
    base_url, encoding : str, optional
        As in `read`.

    Returns
    -------
    pandas.DataFrame
        A row for each observation, less copies and assets: ``url``, ``start``, ``end``, ``query``,
        the other dimensions, ``source`` and the figures. Those of search are called ``clicks``,
        ``impressions`` and ``position``. Where exports overlap, ``is_apart`` marks the rows that
        `read` leaves out of a page's totals.

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> rows = [{"Page": "https://a.org/", "Month": m, "Klicks": 5} for m in ("2026-01", "2026-02")]
    >>> wc.read_traffic(rows).groupby("url")["clicks"].sum().to_dict()
    {'https://a.org/': 10}
    """
    if base_url is not None and not canonical_url(base_url):
        raise InputError(f"base_url must be like https://example.com/, not {quoted(base_url)}.")
    reader = SourceReader()
    for file in files:
        reader.read(file, ReadOptions(base_url=base_url, encoding=encoding))
    if traffic := join(nx.MultiDiGraph(), reader.findings):
        return traffic.to_frame()
    names = ", ".join(reader.findings.source_names) or "an empty list"
    raise InputError(f"No page of {names} has clicks, views or other traffic. Give such a column.")

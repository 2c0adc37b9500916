"""The public reader of traffic."""

from typing import Any

import networkx as nx
import pandas as pd

from ..._support.errors import InputError
from ..join import join
from ..options import ReadOptions
from ..read import read_sources


def read_traffic(
    *files: Any,
    base_url: str | None = None,
    url_column: str | int | None = None,
    separator: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read exports of clicks, views and the like into one long table.

    Parameters
    ----------
    *files : path or DataFrame
    base_url, url_column, separator, encoding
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
    options = ReadOptions(base_url, url_column, separator=separator, encoding=encoding)
    reader = read_sources([(file, options) for file in files])
    if traffic := join(nx.MultiDiGraph(), reader.inventory):
        return traffic.to_frame()
    names = ", ".join(reader.inventory.source_names) or "an empty list"
    raise InputError(f"No page of {names} has clicks, views or other traffic. Give such a column.")

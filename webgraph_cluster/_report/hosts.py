"""The topics of a few sites, side by side."""

from typing import Any

import networkx as nx
import pandas as pd

from .._graph.arrays import node_url
from .._results.clustering import Clustering
from .._results.summary import UNPLACED_NAME
from .._sites.page_kinds import HOME, UTILITY, own_pages
from .._support.masking import masked_nodes
from .._urls.identity import host_of
from .explorer.packing import table_data

HOSTS_FILE = "topics_by_host.csv"
_MOST_HOSTS, _LEAST_PAGES = 10, 5
# The hosts must hold this share of the pages, or they are just the largest in a corpus of many.
_LEAST_HELD = 0.9


def topics_by_host(G: nx.Graph, groups: Clustering) -> pd.DataFrame | None:
    """Return each topic's pages on each of a few hosts, and their share of the host's pages."""
    pages = [page for page in own_pages(G) if page in groups.membership]
    hosts = pd.Series([host_of(node_url(page)).removeprefix("www.") for page in pages], dtype=str)
    sizes = hosts[hosts != ""].value_counts().sort_index()
    sizes = sizes[sizes >= _LEAST_PAGES].sort_values(ascending=False, kind="stable")
    if not 2 <= len(sizes) <= _MOST_HOSTS or sizes.sum() < _LEAST_HELD * len(pages):
        return None
    numbers = pd.Series([groups.membership[page] for page in pages])
    counts, names = pd.crosstab(numbers, hosts)[sizes.index], masked_nodes(groups.names)
    table = pd.DataFrame({"cluster": counts.index, "name": [names[n] for n in counts.index]})
    for host, size in sizes.items():
        table[f"{host} pages"] = counts[host].to_numpy()
        table[f"{host} share"] = (counts[host] / size).round(4).to_numpy()
    table["missing_from"] = [
        "" if names[number] in (UNPLACED_NAME, HOME, UTILITY) else "; ".join(row.index[row == 0])
        for number, row in counts.iterrows()
    ]
    return table[counts.any(axis=1).to_numpy()]


def hosts_data(G: nx.Graph, groups: Clustering) -> dict[str, Any] | None:
    """Describe the table for `script/hosts.js`."""
    table = topics_by_host(G, groups)
    if table is None:
        return None
    hosts = [name.removesuffix(" pages") for name in table if name.endswith(" pages")]
    topics = [
        {
            "name": row["name"],
            "pages": [row[f"{host} pages"] for host in hosts],
            "shares": [row[f"{host} share"] for host in hosts],
            "missingFrom": row["missing_from"].split("; "),
        }
        for row in table.to_dict("records")
    ]
    return {"hosts": hosts, "topics": topics, "download": table_data(table, HOSTS_FILE)}

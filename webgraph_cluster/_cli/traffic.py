"""Putting the pages that matter most first."""

import networkx as nx
import pandas as pd


def traffic_column(G: nx.Graph) -> str | None:
    """Return the attribute that holds the pages' clicks or, failing those, their visits."""
    return G.graph.get("traffic_column")


def by_traffic(
    G: nx.Graph, table: pd.DataFrame, pages: str, attribute: str, heading: str = ""
) -> pd.DataFrame:
    """Add an attribute of the column `pages` to a table, and sort by it."""
    values = (G.nodes[page].get(attribute) for page in table[pages])
    numbers = [value if type(value) in (int, float) else None for value in values]
    table = table.assign(**{heading or attribute: pd.Series(numbers, table.index, object)})
    return table.sort_values(heading or attribute, ascending=False, kind="stable")

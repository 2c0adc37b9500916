"""Putting the pages that matter most first."""

import re

import networkx as nx
import pandas as pd

# Search Console's names for clicks, and then what analytics count.
_BY_PREFERENCE = (
    r"(?:url |total )?(?:clicks|klicks?|clics?|cliques|klikk?|klikken|kliknięcia|клики|クリック数)",
    r".*\bclicks\b.*",
    r"sessions|views|page ?views|visits|traffic",
)


def traffic_column(G: nx.Graph) -> str | None:
    """Return the attribute that holds the pages' clicks or, failing those, their visits."""
    names = {
        name
        for page in G.nodes.values()
        for name, value in page.items()
        if type(value) in (int, float)
    }
    found = (n for form in _BY_PREFERENCE for n in sorted(names) if re.fullmatch(form, n, re.I))
    return next(found, None)


def by_traffic(
    G: nx.Graph, table: pd.DataFrame, pages: str, attribute: str, heading: str = ""
) -> pd.DataFrame:
    """Add an attribute of the column `pages` to a table, and sort by it."""
    values = (G.nodes[page].get(attribute) for page in table[pages])
    numbers = [value if type(value) in (int, float) else None for value in values]
    table = table.assign(**{heading or attribute: pd.Series(numbers, table.index, object)})
    return table.sort_values(heading or attribute, ascending=False, kind="stable")

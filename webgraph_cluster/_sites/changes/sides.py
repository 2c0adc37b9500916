"""The two sides of a comparison, and what makes a page of one a page of the other."""

import json
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
import pandas as pd

from ..._graph.pages import Pages
from ..._graph.values import is_number
from ..._io.metrics import compared_ranges, is_additive, is_metric_or_rate
from ..._support.errors import InputError, either, warn
from ..._urls.folding import Folding
from ..redirects.destinations import Destinations
from ..redirects.match_table import settled_moves
from .coverage import TRAFFIC, Coverage, ranges_of_dates


class Side(NamedTuple):
    """One graph's pages, with the key, the cluster and the figures of each."""

    G: nx.Graph
    pages: Pages
    keys: pd.Index
    labels: np.ndarray
    figures: pd.DataFrame
    covered: Coverage


def two_periods(G: nx.Graph) -> tuple[nx.Graph, nx.Graph]:
    """Split an export that compares two ranges of dates into the pages that had traffic in each."""
    names = dict.fromkeys(name for page in G.nodes.values() for name in page)
    # A page may lack the first figures, and the order of the columns tells which range is later.
    fullest: dict[str, Any] = max(G.nodes.values(), key=len, default={})
    if not (ranges := compared_ranges([*fullest, *names])):
        raise InputError(
            f"There is nothing to compare with. Give {either('after=', 'AFTER')}, or Search "
            "Console's export that compares two ranges of dates."
        )

    def period(renamed: dict[str, str], export: dict[str, Any]) -> nx.Graph:
        side = G.copy()
        # Every row has both periods, so neither is cut: a page with no traffic in one had none.
        side.graph[TRAFFIC] = json.dumps([export])
        for node, page in list(side.nodes.items()):
            figures = {plain: page[name] for name, plain in renamed.items() if name in page}
            for name in list(filter(is_metric_or_rate, page)):
                del page[name]
            page |= figures
            if not any(is_additive(n) and is_number(v) and v for n, v in figures.items()):
                side.remove_node(node)
        return side

    headings = (next(iter(renamed.items())) for renamed in ranges)
    exports = ranges_of_dates([name.replace(plain, "").strip(" :-()") for name, plain in headings])
    return period(ranges[0], exports[0]), period(ranges[1], exports[1])


def page_keys(old: Pages, new: Pages, fold: Folding, redirects: Any) -> tuple[pd.Index, pd.Index]:
    """Return what identifies each page on both sides. An old page takes its destination's key."""

    def keys(pages: Pages) -> list[str]:
        named = zip(pages.exact_urls, pages.nodes, strict=True)
        return [fold(url) or str(node) for url, node in named]

    old_keys, new_keys = keys(old), keys(new)
    if redirects is not None:
        moves, unsettled = settled_moves(redirects)
        destinations = Destinations(moves, new_keys, fold)
        if moves.rules and old_keys and not any(map(destinations.has_rule, old_keys)):
            raise InputError(
                "No old URL of the redirects is among the earlier pages. Check their order."
            )
        if unsettled:
            warn(
                f"Redirects that are only guesses, and pair no pages: {unsettled:,}. Set their "
                "status to sure if they are right."
            )
        old_keys = list(map(destinations.of, old_keys))
    return pd.Index(old_keys, dtype=object), pd.Index(new_keys, dtype=object)

"""The queries for which a site's pages compete with one another."""

from collections.abc import Collection
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from ..._graph.arrays import Node
from ..._graph.lookup import NodeFinder
from ..._support.errors import InputError
from ..page_kinds import UNTRACKED

COLUMNS = ["query", "url", "clicks", "impressions", "position", "share", "keep"]
# A page competes for a query if it has this share of the impressions, and this many.
_LEAST_SHARE, _LEAST_IMPRESSIONS = 0.1, 10
# Pages that all rank this well are shown together, as sitelinks are, and lose nothing.
_TOP_POSITION = 2


def query_rows(traffic: Any) -> pd.DataFrame:
    """Return the rows of a table of traffic that have a page, a query and impressions."""
    if traffic is None:
        traffic = pd.DataFrame(columns=["url"])
    if not isinstance(traffic, pd.DataFrame) or "url" not in traffic:
        raise InputError("traffic must be the table that read_traffic gives, with a url column.")
    figures = ["clicks", "impressions", "position"]
    rows = traffic.reindex(columns=list(dict.fromkeys([*traffic, "query", *figures])))
    rows = _counted_once(rows.dropna(subset=["query", "url", "impressions"]))
    rows = rows[["query", "url", *figures]]
    try:
        rows = rows.astype({"query": str, "url": str} | dict.fromkeys(figures, float))
    except (TypeError, ValueError) as error:
        raise InputError(
            "The clicks, impressions and position of traffic must be numbers. "
            "Read the table with read_traffic."
        ) from error
    return rows[rows["query"].str.strip() != ""]


def _counted_once(rows: pd.DataFrame) -> pd.DataFrame:
    """Keep one kind of export, where several count the same searches under other columns."""
    if "is_apart" not in rows or not rows["is_apart"].any():
        return rows
    if not rows["is_apart"].all():
        return rows[~rows["is_apart"]]
    filled = rows.drop(columns="source").notna().groupby(rows["source"]).any()
    kinds = rows["source"].map(filled.groupby(list(filled)).ngroup())
    return rows[kinds == rows["impressions"].groupby(kinds).sum().idxmax()]


def with_pages(G: nx.Graph, rows: pd.DataFrame) -> pd.DataFrame:
    """Add each row's node as `page`, which is missing where the graph has none."""
    finder = NodeFinder.of(G)
    pages = {url: finder.find(url) or finder.find(UNTRACKED(url)) for url in set(rows["url"])}
    return rows.assign(page=rows["url"].map(pages))


def competing(rows: pd.DataFrame, among: Collection[Node]) -> pd.DataFrame:
    """Return a row for each page of each split query: the busiest query, and its best, first."""
    pages = _by_query_and_page(rows[rows["page"].isin(set(among))])
    pages["share"] = pages["impressions"] / pages.groupby("query")["impressions"].transform("sum")
    pages = pages[(pages["share"] >= _LEAST_SHARE) & (pages["impressions"] >= _LEAST_IMPRESSIONS)]
    rivals = pages.groupby("query")
    is_split = rivals["url"].transform("size") > 1
    is_on_top = rivals["position"].transform("max") <= _TOP_POSITION
    totals = rivals[["clicks", "impressions"]].transform("sum").add_prefix("all_")
    order = {"all_clicks": False, "all_impressions": False, "query": True}
    order |= {"clicks": False, "impressions": False, "position": True}
    table = pages.join(totals)[is_split & ~is_on_top]
    table = table.sort_values(list(order), ascending=list(order.values()))
    table["keep"] = table.groupby("query")["url"].transform("first")
    table = table[COLUMNS].round({"clicks": 0, "impressions": 0, "position": 2, "share": 3})
    return table.astype({"clicks": int, "impressions": int}).reset_index(drop=True)


def _by_query_and_page(rows: pd.DataFrame) -> pd.DataFrame:
    """Add up over periods and other dimensions, and weigh positions by their impressions."""
    rows = rows.assign(
        ranked=rows["impressions"].where(rows["position"].notna(), 0),
        positions=rows["position"] * rows["impressions"],
        address=rows["url"].str.replace("#.*", "", regex=True),
    )
    sums, result = ["clicks", "impressions", "ranked", "positions"], ["query", "page", "address"]
    sections = rows.groupby([*result, "url"])[sums].sum()
    # A result with links to its sections was shown once, though each link has its own clicks.
    sections["clicks"] = sections.groupby(result)["clicks"].transform("sum")
    results = sections.sort_values("impressions", kind="stable").groupby(result).last()
    pages = results.groupby(["query", "page"]).sum().rename_axis(["query", "url"]).reset_index()
    return pages.assign(position=pages["positions"] / pages["ranked"].replace(0, np.nan))

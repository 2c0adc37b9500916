"""All that an analyst checks on a site, in one result."""

from typing import Any

import networkx as nx
import pandas as pd

from ..._features.page_features import Semantic
from ..._graph.arrays import (
    EXCLUDED_PAGES,
    SOURCES,
    node_url,
    record_of,
    require_graph,
    source_files,
)
from ..._graph.values import is_number
from ..._graph.views import link_view
from ..._io.metrics import traffic_column
from ..._results.audit_result import FINDINGS, Audit, Finding
from ..._results.clustering import Clustering
from ..._support.errors import COUNT_OPTION, InputError, check_count, option
from ..._topics.assign import assign
from ..._topics.given import from_partition
from ..cluster_links import cluster_graph
from ..indexability import tells_canonicals
from ..page_kinds import indexed_pages, own_pages
from ..site import audited_site
from ..suggestions.suggest_links import suggest_links
from ..templates.url_templates import url_templates
from . import findings
from .competing import competing, query_rows, with_pages
from .duplicates import near_duplicates, same_titles
from .misfiled import misfiled
from .topics import site_topics

_LEAST_SCORE = 0.05
_NO_LINKS = (
    "No check of orphans, of links to add or of links between topics: the input has no links. "
    "Add a crawler's export of links, such as all_inlinks.csv."
)
_NO_FOLDERS = "No check of folders against topics: most pages need a URL, and a title or text."
_NO_STATUSES = "No check of broken links: the input has no status codes."
_NO_CANONICALS = "No check of canonicals: the input has no column of them."
_SCOPE = "No check of images, descriptions, headings or speed, nor of links to hosts that are gone."
_NO_WORDS = "No check of duplicates: the input has no text and no titles."
_NO_QUERIES = (
    "No check of competing pages: it needs impressions by page and query, as in Search Console's "
    "API or bulk export."
)
_NO_TABLE = "No check of competing pages: give traffic=, from read_traffic of the same files."
_ONLY_TITLES = "The input has no text, so duplicates are pages with the same title."
_FLOWS = ["source", "source_name", "target", "target_name", "weight", "share", "expected", "ratio"]


def audit(
    G: nx.Graph,
    *,
    n_clusters: int | None = None,
    partition: Any = None,
    traffic: pd.DataFrame | None = None,
    top: int = 5,
    semantic: Semantic = "auto",
    threads: int | None = None,
) -> Audit:
    """Find a site's topics, page types, broken and missing links, orphans and other faults.

    Hosts that are only linked to are left out, and a URL with tracking parameters is its page.
    Later pages of a list, and pages that are canonicalised within the site or not indexable, have
    a topic but are no finding.

    Parameters
    ----------
    G : networkx graph or view
    n_clusters : int, optional
        The number of topics, which is found if not given.
    partition : optional
        Your own topics, in any form that `from_partition` takes. Other pages are placed in them.
    traffic : pandas.DataFrame, optional
        The table of `read_traffic`. Its queries show which pages are `competing`.
    top : int
        The most links to suggest from one page, or 0 for none.
    semantic, threads
        As in `cluster`.

    Returns
    -------
    Audit
        `write_report`, `write_tables` and `compare` take it in the place of a clustering.

    See Also
    --------
    suggest_links, url_templates, compare

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> G = wc.from_pages(["a.org/lost"], [("a.org/", "a.org/boots"), ("a.org/", "b.org/")])
    >>> wc.audit(G).orphans["url"].tolist()
    ['http://a.org/lost']
    """
    require_graph(G)
    check_count("top", top, 0)
    if partition is not None and n_clusters is not None:
        raise InputError(f"{option('partition')} gives the topics, so leave out {COUNT_OPTION}.")
    site = audited_site(G)
    searches = with_pages(site, query_rows(traffic))
    indexed, unchecked = indexed_pages(site), _unchecked(G, site)
    if searches.empty:
        has_queries = traffic is None and any("top_query" in p for p in site.nodes.values())
        unchecked["competing"] = _NO_TABLE if has_queries else _NO_QUERIES

    content = link_view(site, sitewide=False).copy()
    if partition is None:
        # Folders can be judged only by topics that were found without reading them.
        topics, by_content = site_topics(
            content,
            n_clusters,
            semantic=semantic,
            ignores_urls=_most_have_words(site),
            threads=threads,
        )
    else:
        given = from_partition(nx.freeze(content), partition, semantic=semantic, threads=threads)
        topics = by_content = assign(content, given, threads=threads)
    page_types = url_templates(site) if all(map(node_url, site)) else None

    suggestions = _links_to_add(site, 0 if "link_suggestions" in unchecked else top, threads)
    listed = site.subgraph(indexed)
    found = {
        "canonicals": findings.foreign_canonicals(site),
        "broken_links": findings.broken_links(G, site),
        "orphans": findings.orphans(site, [] if "orphans" in unchecked else indexed, suggestions),
        "duplicates": near_duplicates(listed, threads)
        if _has(site, "text")
        else same_titles(listed),
        "misfiled": misfiled(by_content, [] if "misfiled" in unchecked else indexed),
        "link_suggestions": suggestions,
        "competing": competing(searches, indexed),
    }
    clicks = traffic_column(site)
    tables = {}
    for finding in FINDINGS:
        table = _with_topics_and_titles(found[finding.name], finding, site, topics)
        tables[finding.name] = _with_traffic(table, finding, site, clicks).reset_index(drop=True)
    tables["cluster_links"] = _links_between(content, topics)
    for table in tables.values():
        table.attrs[SOURCES] = source_files(G)
    return Audit(
        **tables,
        topics=topics,
        page_types=page_types,
        unchecked=unchecked,
        traffic=clicks,
        notes=_notes(G, site, n_indexed=len(indexed), tables=tables, searches=searches),
    )


def _has(site: nx.Graph, attribute: str) -> bool:
    return any(value for _, value in site.nodes(data=attribute))


def _most_have_words(site: nx.Graph) -> bool:
    count = sum(bool(page.get("title") or page.get("text")) for page in site.nodes.values())
    return 2 * count > len(site)


def _unchecked(G: nx.Graph, site: nx.Graph) -> dict[str, str]:
    """Return the tables that the graph cannot fill, each with the reason."""
    reasons = {}
    if nx.is_empty(link_view(site)):
        reasons = dict.fromkeys(("orphans", "link_suggestions", "cluster_links"), _NO_LINKS)
    if not (_most_have_words(site) and all(map(node_url, site))):
        reasons["misfiled"] = _NO_FOLDERS
    if not (_has(site, "text") or _has(site, "title")):
        reasons["duplicates"] = _NO_WORDS
    if not findings.tells_statuses(G):
        reasons["broken_links"] = _NO_STATUSES
    if not tells_canonicals(site):
        reasons["canonicals"] = _NO_CANONICALS
    return reasons


def _links_to_add(site: nx.Graph, top: int, threads: int | None) -> pd.DataFrame:
    """Return the suggested links that fit well enough, and all those to orphans."""
    if not top:
        return suggest_links(nx.DiGraph(), threads=threads)  # This has the columns, and no rows.
    table = suggest_links(site, top=top, threads=threads)
    return table[(table["score"] >= _LEAST_SCORE) | (table["target_links"] == 0)]


def _links_between(G: nx.Graph, topics: Clustering) -> pd.DataFrame:
    """Return a row for each pair of linked topics, those with the most links first."""
    flows = nx.to_pandas_edgelist(cluster_graph(G, topics)).reindex(columns=_FLOWS)
    flows = flows.sort_values("weight", ascending=False, kind="stable", ignore_index=True)
    return flows.rename(columns={"weight": "links"})


def _with_topics_and_titles(
    table: pd.DataFrame, finding: Finding, G: nx.Graph, topics: Clustering
) -> pd.DataFrame:
    """Add each page's title and topic to a table of pages, or the ends' titles to one of links."""
    table, names = table.copy(), topics.names
    if finding.column == "url":
        place = list(table).index("url") + 1
        table.insert(place, "topic", [names[topics.membership[page]] for page in table["url"]])
        if _has(G, "title"):
            table.insert(place, "title", _attribute(G, table["url"], "title"))
    elif _has(G, "title"):
        table["source_title"] = _attribute(G, table["source"], "title")
        if finding.column == "target":
            table["target_title"] = _attribute(G, table["target"], "title")
    return table


def _with_traffic(
    table: pd.DataFrame, finding: Finding, G: nx.Graph, traffic: str | None
) -> pd.DataFrame:
    """Add the pages' traffic, and put the busiest pages or groups of duplicates first."""
    if not traffic:
        return table
    counts = _attribute(G, table[finding.column], traffic)
    table[finding.prefix + traffic] = [n if is_number(n) else 0 for n in counts]
    if finding.column == "url" and "query" not in table:
        table = table.sort_values(traffic, ascending=False, kind="stable")
    if "group" in table:
        totals = table.groupby("group")[traffic].transform("sum")
        table = table.loc[sorted(table.index, key=lambda row: (-totals[row], table["group"][row]))]
    return table


def _attribute(G: nx.Graph, pages: pd.Series, name: str) -> list[Any]:
    return [G.nodes[page].get(name) if page in G else None for page in pages]


def _notes(
    G: nx.Graph,
    site: nx.Graph,
    *,
    n_indexed: int,
    tables: dict[str, pd.DataFrame],
    searches: pd.DataFrame,
) -> tuple[str, ...]:
    """Say what the audit left out, joined or could not do."""
    n_own, n_unindexed = len(own_pages(G)), len(site) - n_indexed - len(tables["canonicals"])
    n_respelled = tables["orphans"]["linked_as"].count()
    counts = {
        "Left out, as links to other sites": len(G) - n_own,
        "URLs with tracking parameters, counted with their page": n_own - len(site),
        "Pages not checked, as they continue a list or are not to be indexed": n_unindexed,
        "Orphans that are linked with another scheme, www, slash or query": n_respelled,
    }
    notes = [f"{what}: {count:,}." for what, count in counts.items() if count]
    if not all(map(node_url, site)):
        notes.append("No page types: the pages are ids. Add a table with their URLs.")
    if count := searches.loc[searches["page"].isna(), "url"].nunique():
        notes.append(
            f"URLs with queries that are no page here, and so compete with none: {count:,}."
        )
    if count := record_of(G, "skipped").get(EXCLUDED_PAGES):
        notes.append(f"Pages that were excluded, and so are in no figure here: {count:,}.")
    notes.append(_SCOPE)
    if _has(site, "title") and not _has(site, "text"):
        notes.append(_ONLY_TITLES)
    return tuple(notes)

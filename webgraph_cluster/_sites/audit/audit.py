"""All that an analyst checks on a site, in one result."""

from typing import Any

import networkx as nx
import pandas as pd

from ..._features.content import Semantic
from ..._graph.arrays import SOURCES, node_url, record_of, require_graph, source_files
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
    has_links, indexed = not nx.is_empty(link_view(site)), indexed_pages(site)
    has_text, has_titles = (any(v for _, v in site.nodes(data=name)) for name in ("text", "title"))
    content = link_view(site, sitewide=False).copy()
    # Folders can be judged only by topics that do not read them.
    described = (page.get("title") or page.get("text") for page in site.nodes.values())
    ignores_urls = 2 * sum(map(bool, described)) > len(site)
    if partition is None:
        topics, found = site_topics(content, n_clusters, semantic, ignores_urls, threads)
    else:
        given = from_partition(nx.freeze(content), partition, semantic=semantic, threads=threads)
        topics = found = assign(content, given, threads=threads)
    types = url_templates(site) if all(map(node_url, site)) else None

    unchecked = (
        {}
        if has_links
        else dict.fromkeys(("orphans", "link_suggestions", "cluster_links"), _NO_LINKS)
    )
    unchecked |= {} if ignores_urls and types is not None else {"misfiled": _NO_FOLDERS}
    unchecked |= {} if has_text or has_titles else {"duplicates": _NO_WORDS}
    unchecked |= {} if findings.tells_statuses(G) else {"broken_links": _NO_STATUSES}
    unchecked |= {} if tells_canonicals(site) else {"canonicals": _NO_CANONICALS}
    if searches.empty:
        is_forgotten = traffic is None and any("top_query" in p for p in site.nodes.values())
        unchecked["competing"] = _NO_TABLE if is_forgotten else _NO_QUERIES
    suggestions = suggest_links(
        site if has_links and top else nx.DiGraph(), top=top or 1, threads=threads
    )
    suggestions = suggestions[
        (suggestions["score"] >= _LEAST_SCORE) | (suggestions["target_links"] == 0)
    ]
    wanted = site.subgraph(indexed)
    tables = {
        "canonicals": findings.foreign_canonicals(site),
        "broken_links": findings.broken_links(G, site),
        "orphans": findings.orphans(site, indexed * has_links, suggestions),
        "duplicates": near_duplicates(wanted, threads) if has_text else same_titles(wanted),
        "misfiled": misfiled(found, indexed * ("misfiled" not in unchecked)),
        "link_suggestions": suggestions,
        "competing": competing(searches, indexed),
    }
    count = traffic_column(site)
    for finding in FINDINGS:
        table = _described(tables[finding.name], finding, site, topics, count)
        tables[finding.name] = table.reset_index(drop=True)
    flows = nx.to_pandas_edgelist(cluster_graph(content, topics)).reindex(columns=_FLOWS)
    flows = flows.sort_values("weight", ascending=False, kind="stable", ignore_index=True)
    tables["cluster_links"] = flows.rename(columns={"weight": "links"})
    for table in tables.values():
        table.attrs[SOURCES] = source_files(G)
    n_own, n_unindexed = len(own_pages(G)), len(site) - len(indexed) - len(tables["canonicals"])
    notes = _notes(len(G) - n_own, n_own - len(site), n_unindexed, tables["orphans"], types)
    if n_unknown := searches.loc[searches["page"].isna(), "url"].nunique():
        notes += (
            f"URLs with queries that are no page here, and so compete with none: {n_unknown:,}.",
        )
    if n_excluded := record_of(G, "skipped").get("excluded pages"):
        notes += (f"Pages that were excluded, and so are in no figure here: {n_excluded:,}.",)
    notes += (_SCOPE,) + (_ONLY_TITLES,) * (has_titles and not has_text)
    return Audit(
        **tables, topics=topics, page_types=types, unchecked=unchecked, traffic=count, notes=notes
    )


def _described(
    table: pd.DataFrame, finding: Finding, G: nx.Graph, topics: Clustering, traffic: str | None
) -> pd.DataFrame:
    """Add titles and traffic to a table, and topics to one of pages, whose busiest come first."""
    table, names, column = table.copy(), topics.names, finding.column

    def attribute(pages: pd.Series, name: str) -> list[Any]:
        return [G.nodes[page].get(name) if page in G else None for page in pages]

    if column == "url":
        place = list(table).index("url") + 1
        table.insert(place, "topic", [names[topics.membership[page]] for page in table["url"]])
    if any(title for _, title in G.nodes(data="title")):
        if column == "url":
            table.insert(place, "title", attribute(table["url"], "title"))
        for end in {"url": (), "source": ("source",)}.get(column, ("source", "target")):
            table[f"{end}_title"] = attribute(table[end], "title")
    if not traffic:
        return table
    counts = attribute(table[column], traffic)
    table[finding.prefix + traffic] = [n if is_number(n) else 0 for n in counts]
    if column == "url" and "query" not in table:
        table = table.sort_values(traffic, ascending=False, kind="stable")
    if "group" in table:
        totals = table.groupby("group")[traffic].transform("sum")
        table = table.loc[sorted(table.index, key=lambda row: (-totals[row], table["group"][row]))]
    return table


def _notes(
    n_outside: int,
    n_tracked: int,
    n_unindexed: int,
    orphans: pd.DataFrame,
    types: Clustering | None,
) -> tuple[str, ...]:
    counts = {
        "Left out, as links to other sites": n_outside,
        "URLs with tracking parameters, counted with their page": n_tracked,
        "Pages not checked, as they continue a list or are not to be indexed": n_unindexed,
        "Orphans that are linked with another scheme, www, slash or query": orphans[
            "linked_as"
        ].count(),
    }
    notes = [f"{what}: {count:,}." for what, count in counts.items() if count]
    return (
        *notes,
        *["No page types: the pages are ids. Add a table with their URLs."] * (types is None),
    )

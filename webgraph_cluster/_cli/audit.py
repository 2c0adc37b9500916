"""The audit command."""

from argparse import Namespace
from pathlib import Path
from urllib.parse import urlsplit

import networkx as nx
import pandas as pd

import webgraph_cluster as wc

from .._sites.audit import findings
from .folder import AUDIT_FILES, TABLES, OutputFolder
from .inputs import input_paths, read_inputs, report_title
from .output import print_clusters, printable
from .traffic import by_traffic, traffic_column


def audit(options: Namespace) -> None:
    """Write a site's page types, topics, missing links, orphans, misfiled pages and duplicates."""
    written = (*TABLES, "clustering.json", *AUDIT_FILES)
    folder = OutputFolder.of(options, input_paths(options.inputs), written)
    site = _Audit(read_inputs(options.inputs, options), options)
    with folder.writing() as scratch:
        site.write(scratch)
        summary = "\n".join(site.lines)
        (scratch / "summary.txt").write_text(summary + "\n", encoding="utf-8")
    if site.types:
        print_clusters(site.types, "page type", "page_types.csv")
        print()
    print_clusters(site.topics, "topic")
    print(f"\n{summary}\n\nOpen {printable(folder.path / 'report.html')}")


class _Audit:
    """One site's results. `lines` tell what was written, and what could not be done."""

    def __init__(self, whole: nx.Graph, options: Namespace) -> None:
        self.options, self.lines = (
            options,
            list(map(printable, whole.graph.get("notes", "").splitlines())),
        )
        self.G = G = _own_pages(whole)
        if len(G) < len(whole):
            self.lines.append(f"Left out, as links to other sites: {len(whole) - len(G):,}")
        self.has_links = not nx.is_empty(wc.link_view(G))
        self.has_text, self.has_titles = (
            any(value for _, value in G.nodes(data=name)) for name in ("text", "title")
        )
        self.types = wc.url_templates(G) if all("://" in page for page in G) else None
        self.traffic = traffic_column(G)
        self.content = wc.link_view(G, sitewide=False).copy() if self.has_links else G
        described = sum(
            bool(page.get("title") or page.get("text") or self.content.degree(node))
            for node, page in G.nodes(data=True)
        )
        self.ignores_urls = 2 * described > len(G)
        self.topics = self._topics()

    def _topics(self) -> wc.Clustering:
        """Cluster by what pages say if most say anything, so that folders can be judged by it."""
        count, threads = self.options.n_clusters, self.options.threads
        weights = {"url": 0} if self.ignores_urls else {}
        self.found = wc.cluster(
            self.content, count, semantic=self.options.semantic, weights=weights, threads=threads
        )
        if self.ignores_urls and self.found.unplaced and len(self.found) > 1:
            return wc.assign(
                self.content, wc.from_partition(self.content, self.found, semantic=False)
            )
        return self.found

    def write(self, folder: Path) -> None:
        """Write all the files."""
        self.folder = folder
        self._page_types()
        self._links()
        self._misfiled()
        self._duplicates()
        wc.write_tables(self.G, self.topics, folder)
        self.topics.save(folder / "clustering.json")
        title = self.options.title or report_title(self.options.inputs, "Topics")
        wc.write_report(self.G, self.topics, folder / "report.html", title=title)
        self.lines.append("pages.csv and clusters.csv: each page's topic and type, and each topic")
        if self.traffic:
            self.lines.append(f"Pages are sorted by {printable(self.traffic)}.")

    def _page_types(self) -> None:
        if self.types is None:
            self.lines.append("No page types: the pages are ids. Add a table with their URLs.")
            return
        wc.write_tables(self.G, self.types, self.folder)
        (self.folder / "clusters.csv").rename(self.folder / "page_types.csv")
        self.types.save(self.folder / "page_types.json")
        names, count = self.types.names, len(self.types) - bool(self.types.unplaced)
        types = {page: names[number] for page, number in self.types.membership.items()}
        taken = any("page_type" in page for page in self.G.nodes.values())
        nx.set_node_attributes(self.G, types, "url_template" if taken else "page_type")
        self.lines.append(f"page_types.csv: types of page, each with its regex: {count:,}")
        self.lines.append("page_types.json: the same, for the assign and compare commands")

    def _links(self) -> None:
        if not self.has_links:
            self.lines.append(
                "No links between topics, suggestions or orphans: the input has no links. "
                "Add a crawler's export of links, such as all_inlinks.csv."
            )
            return
        flows = nx.to_pandas_edgelist(wc.cluster_graph(self.content, self.topics))
        flows = flows.reindex(
            columns=["source", "source_name", "target", "target_name", "weight", "share"]
        )
        flows = flows.sort_values("weight", ascending=False, kind="stable")
        what = "pairs of topics with links other than menus and footers"
        self._table("cluster_links.csv", flows.rename(columns={"weight": "links"}), what)
        ranked = findings.link_suggestions(self.G, self.options.top, self.options.threads)
        orphans = findings.orphans(self.G, ranked)
        if self.traffic:
            ranked = by_traffic(self.G, ranked, "source", self.traffic, f"source_{self.traffic}")
        for end in ("source", "target") if self.has_titles else ():
            ranked[f"{end}_title"] = [self.G.nodes[page].get("title") for page in ranked[end]]
        self._table("link_suggestions.csv", ranked, "links to add")
        self._pages("orphans.csv", orphans, "pages with no in-links")
        if variants := orphans["linked_as"].notna().sum():
            self.lines.append(
                f"Orphans that are linked in another spelling: {variants:,}. --fold all joins most."
            )

    def _misfiled(self) -> None:
        if self.types is None or not self.ignores_urls:
            self.lines.append(
                "No check of folders against topics: most pages need a URL, and a title, text "
                "or links."
            )
            return
        what = "pages whose folder has another topic"
        self._pages("misfiled.csv", findings.misfiled(self.found), what)

    def _duplicates(self) -> None:
        if self.has_text:
            table = findings.near_duplicates(self.G, self.options.threads)
            self._pages("duplicates.csv", table, "pages with nearly the same text as another")
        elif self.has_titles:
            what = "the input has no text, so only pages with the same title as another"
            self._pages("duplicates.csv", findings.same_titles(self.G), what)
        else:
            self.lines.append("No near-duplicates: the input has no text and no titles.")

    def _pages(self, name: str, table: pd.DataFrame, what: str) -> None:
        """Write a table of pages with their titles, topics and traffic."""
        names, pages = self.topics.names, table["url"]
        table.insert(1, "topic", [names[self.topics.membership[page]] for page in pages])
        if self.has_titles:
            table.insert(1, "title", [self.G.nodes[page].get("title") for page in pages])
        if self.traffic:
            table = by_traffic(self.G, table, "url", self.traffic)
            if "group" in table:
                totals = table.groupby("group")[self.traffic].transform("sum")
                table = table.loc[
                    sorted(table.index, key=lambda r: (-totals[r], table["group"][r]))
                ]
        self._table(name, table, what)

    def _table(self, name: str, table: pd.DataFrame, what: str) -> None:
        for column in {"url", "source", "target", "link_from", "linked_as"} & set(table):
            table[column] = [self._as_typed(page) for page in table[column]]
        wc.write_csv(table, self.folder / name)
        self.lines.append(f"{name}: {what}: {len(table):,}")

    def _as_typed(self, page: object) -> object:
        return self.G.nodes[page].get("url_as_typed", page) if page in self.G else page


def _own_pages(G: nx.Graph) -> nx.Graph:
    """Leave out the hosts that are only linked to."""

    def host(page: str) -> str:
        return urlsplit(page).netloc.removeprefix("www.") if "://" in page else ""

    known = (
        node
        for node, page in G.nodes(data=True)
        if G.succ[node] or not G.pred[node] or page.keys() & {"title", "text"}  # type: ignore[attr-defined]
    )
    hosts = set(map(host, known))
    own = [page for page in G if host(page) in hosts]
    return G if len(own) == len(G) else G.subgraph(own).copy()

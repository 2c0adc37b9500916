"""An audit as tables, and as the findings that open its report."""

from collections.abc import Sequence
from typing import Any

import networkx as nx
import pandas as pd

from .._graph.arrays import Node
from .._io.batches import URL_AS_TYPED
from .._results.audit import Audit
from .._results.clustering import Clustering
from .._support.errors import counted
from .explorer.packing import shown_text

_PAGE_COLUMNS = ("url", "source", "target", "link_from", "linked_as", "keep")
_LISTED = 200
# What is said beside a page in the report's list, by the column that holds it.
_REMARKS = {
    "link_from": "link from {}",
    "linked_as": "linked as {}",
    "group": "group {}",
    "topic": "about {}",
    "folder_topic": "in a folder about {}",
    "source": "from {}",
    "anchor": "as “{}”",
}


def audited_pages(G: nx.Graph, audit: Audit) -> nx.Graph:
    """Return a copy of the site's own pages, each with its page type."""
    site = G.subgraph(audit.topics.membership).copy()
    if (types := audit.page_types) is not None:
        is_taken, names = any("page_type" in page for page in site.nodes.values()), types.names
        by_page = {page: names[number] for page, number in types.membership.items()}
        nx.set_node_attributes(site, by_page, "url_template" if is_taken else "page_type")
    return site


def finding_tables(G: nx.Graph, audit: Audit) -> dict[str, pd.DataFrame]:
    """Return the tables that could be filled, by their files' names, with URLs as typed."""

    def as_typed(page: Node) -> Any:
        return G.nodes[page].get(URL_AS_TYPED, page) if page in G else page

    tables = {
        f"{finding.name}.csv": table.assign(
            **{n: table[n].map(as_typed) for n in _PAGE_COLUMNS if n in table}
        )
        for finding, table in audit._checked()
    }
    return tables | (
        {} if "cluster_links" in audit.unchecked else {"cluster_links.csv": audit.cluster_links}
    )


def findings_data(audit: Audit, nodes: Sequence[Node]) -> dict[str, Any]:
    """Describe the findings for `script/findings.js`. `nodes` are those of the explorer's rows."""
    row_of, totals = {node: row for row, node in enumerate(nodes)}, audit.to_frame()

    def rows(pages: Any) -> list[int]:
        return list(dict.fromkeys(row_of[page] for page in pages if page in row_of))

    def remark(name: str, record: dict[str, Any]) -> str:
        if name == "competing":
            return _share_of_query(record)
        told = (
            n for n in _REMARKS if pd.notna(record.get(n)) and (n != "topic" or name == "misfiled")
        )
        return shown_text(", ".join(_REMARKS[n].format(_short(record[n])) for n in told))

    def parts(groups: Clustering | None) -> list[dict[str, Any]]:
        named = zip(groups.names, groups, strict=True) if groups is not None else ()
        return [{"name": name, "rows": sorted(rows(pages))} for name, pages in named]

    findings = [
        {
            "name": finding.heading,
            "meaning": finding.meaning,
            "count": len(table),
            "queries": table["query"].nunique() if "query" in table else None,
            "pages": int(totals.at[finding.name, "pages"]),
            "traffic": audit.traffic and float(totals.at[finding.name, audit.traffic]),
            "rows": rows(table[finding.column]),
            "listed": [
                [
                    row_of[record[finding.column]],
                    remark(finding.name, record),
                    shown_text(record["query"]) if _is_kept(record) else "",
                ]
                for record in table.head(_LISTED).to_dict("records")
                if record[finding.column] in row_of
            ],
            "file": f"{finding.name}.csv",
        }
        for finding, table in audit._checked()
    ]
    return {
        "findings": findings,
        "traffic": audit.traffic and shown_text(audit.traffic),
        "remarks": audit._remarks(),
        "types": parts(audit.page_types),
    }


def _is_kept(record: dict[str, Any]) -> bool:
    return "keep" in record and record["url"] == record["keep"]


def _share_of_query(record: dict[str, Any]) -> str:
    figures = [counted(record["clicks"], "click"), counted(record["impressions"], "impression")]
    figures += [f"position {record['position']:.1f}"] * pd.notna(record["position"])
    return "keep: " * _is_kept(record) + ", ".join(figures)


def _short(value: Any) -> str:
    """Return a URL as its path, and anything else as it is."""
    text = str(value)
    return "/" + text.split("/", 3)[3] if "://" in text and text.count("/") > 2 else text

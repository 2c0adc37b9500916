"""An audit as tables, and as the findings that open its report."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import networkx as nx
import pandas as pd

from .._graph.arrays import Node
from .._graph.values import is_number
from .._io.source_rows import URL_AS_TYPED
from .._results.audit_result import Audit, Finding
from .._sites.site import audited_site
from .._support.masking import masked_nodes
from .advice import addresses_within, fix_first, listing, remarks
from .explorer.packing import shown_text, table_data

_PAGE_COLUMNS = ("url", "source", "target", "link_from", "linked_as", "keep")
_LISTED = 200


def audited_pages(G: nx.Graph, audit: Audit) -> nx.Graph:
    """Return a copy of the site's own pages, each with its page type."""
    site = audited_site(G).subgraph(audit.topics.membership).copy()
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
    if "cluster_links" not in audit.unchecked:
        tables["cluster_links.csv"] = audit.cluster_links
    return tables


def findings_data(G: nx.Graph, audit: Audit, nodes: Sequence[Node]) -> dict[str, Any]:
    """Describe the findings for `script/findings.js`.

    They are of all pages, though the explorer may have rows for only some, its `nodes`.
    """
    row_of, totals = {node: row for row, node in enumerate(nodes)}, audit.to_frame()
    origins = Counter("/".join(str(page).split("/")[:3]) for page in G if "://" in str(page))
    origin = max(sorted(origins), key=origins.__getitem__, default="")
    address, tables = addresses_within(origin), finding_tables(G, audit)

    def rows(pages: Any) -> list[int]:
        return sorted({row_of[page] for page in pages if page in row_of})

    def traffic(pages: Any) -> float:
        counts = (G.nodes[page].get(audit.traffic) for page in pages if page in G)
        return float(sum(filter(is_number, counts)))

    def listed(finding: Finding, table: pd.DataFrame) -> list[dict[str, Any]]:
        records = table.head(_LISTED).to_dict("records")
        return [
            {
                "row": row_of.get(page := record["page"]),
                "title": shown_text(G.nodes.get(page, {}).get("title") or ""),
                "address": address(page),
                "remark": remark,
                "traffic": traffic([page]) if page in G else None,
                "query": shown_text(record["query"]) if record.get("keep") == page else "",
            }
            for record, remark in zip(
                records, remarks(finding, table, address, _LISTED), strict=True
            )
        ]

    findings = [
        {
            "heading": finding.heading,
            "meaning": finding.meaning,
            "count": len(table),
            "queries": table["query"].nunique() if "query" in table else None,
            "deadUrls": table["target"].nunique() if finding.name == "broken_links" else None,
            "pages": int(totals.at[finding.name, "pages"]),
            "traffic": traffic(set(table[finding.column])),
            "rows": rows(table[finding.column]),
            "listed": listed(finding, listing(finding, table)),
            "download": table_data(tables[f"{finding.name}.csv"], f"{finding.name}.csv"),
        }
        for finding, table in audit._checked()
    ]
    types = audit.page_types
    named_types = zip(masked_nodes(types.names), types, strict=True) if types is not None else ()
    return {
        "fixes": fix_first(audit, address),
        "findings": findings,
        "origin": shown_text(origin),
        "traffic": shown_text(audit.traffic) if audit.traffic else None,
        "unchecked": list(dict.fromkeys(audit.unchecked.values())),
        "notes": list(map(shown_text, audit.notes)),
        "types": [
            {"name": name, "rows": rows(pages), "pages": len(pages), "traffic": traffic(pages)}
            for name, pages in named_types
        ],
    }

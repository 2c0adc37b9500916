"""A report to share: the explorer as one HTML file that works offline."""

import hashlib
from base64 import b64encode
from importlib.resources import files
from typing import Any

import networkx as nx

from .._graph.arrays import require_graph, source_files
from .._results.audit_result import Audit
from .._results.hierarchy import Hierarchy
from .._results.topic_tree import TopicTree
from .._support.errors import InputError
from .._support.files import PathLike, atomic_path, refuse_inputs
from .audit_report import audited_pages, findings_data
from .changes import changes_page, is_comparison
from .explorer import figures
from .explorer.bundle import asset, bundle
from .explorer.data import explorer_data
from .explorer.packing import shown_text, to_json
from .hosts import hosts_data


def write_report(
    G: nx.Graph,
    clustering: Any,
    path: PathLike,
    *,
    title: str | None = None,
    tree: Hierarchy | None = None,
    label: str = "label",
    max_pages: int = 100_000,
) -> None:
    """Write the explorer as one HTML file: a map, a tree of topics, and tables.

    Its reader can rename, merge and move, and download the result as a partition. The file
    holds the pages' URLs, titles, links and your own columns, but not their text.

    Parameters
    ----------
    G : networkx graph or view
    clustering : Clustering, any partition, TopicTree, Audit, or the table of `compare`
        A tree gives the topics above and below its main level. Otherwise finer ones are found.
        An audit's report opens with what to fix first. A comparison's shows what changed.
    path : path
    title : str, optional
    tree : Hierarchy, optional
        The tree for the dendrogram. By default, that is the tree of topics.
    label : str
        The node attribute that holds true labels. With any, there is a purity curve.
    max_pages : int
        Past this, it keeps each cluster's busiest and best-fitting pages, and says so. Findings
        and totals are still of all pages.

    See Also
    --------
    explore : The same in Jupyter.

    Examples
    --------
    >>> import tempfile, webgraph_cluster as wc
    >>> G = wc.load_dataset("ten_pages")
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     wc.write_report(G, wc.cluster(G, 2), f"{folder}/report.html")
    """
    import jinja2

    require_graph(G)
    refuse_inputs(source_files(G), [path])
    if is_comparison(clustering):
        return _write(changes_page(G, clustering, title or "What changed"), path)
    audit = clustering if isinstance(clustering, Audit) else None
    if audit:
        G, clustering = audited_pages(G, audit), audit.topics
    if isinstance(tree, TopicTree):
        raise InputError(
            "tree= takes a Hierarchy. Give a TopicTree in the place of the clustering."
        )
    data, nodes, groups = explorer_data(G, clustering, label, max_pages)
    data["audit"] = findings_data(G, audit, nodes) if audit else None
    data["byHost"] = hosts_data(G, groups)
    data["dendrogram"] = figures.dendrogram(G, groups, tree)
    data["purity"] = figures.purity(
        G, clustering if isinstance(clustering, TopicTree) else groups, label
    )
    script, content = bundle("report.js"), to_json(data)
    template = files(__package__).joinpath("report.html").read_text(encoding="utf-8")
    page = jinja2.Template(template, autoescape=True, trim_blocks=True).render(
        title=shown_text(title or ("Site audit" if audit else "Page clusters")),
        clusters=data["clusters"],
        data=content,
        data_hash=_digest(content),
        style=asset("explorer.css") + asset("report.css"),
        script=script,
        script_hash=_digest(script),
    )
    return _write(page, path)


def _write(page: str, path: PathLike) -> None:
    with atomic_path(path) as scratch:
        scratch.write_text(page, encoding="utf-8", errors="replace", newline="\n")


def _digest(text: str) -> str:
    return b64encode(hashlib.sha256(text.encode()).digest()).decode()

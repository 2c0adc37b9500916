"""A report to share: one HTML file that works offline."""

import hashlib
from base64 import b64encode
from importlib.resources import files
from typing import Any

import networkx as nx
import numpy as np

from .._graph.arrays import source_files
from .._graph.pages import Pages
from .._graph.values import as_key
from .._plotting.colors import cluster_colors
from .._results.clustering import Clustering
from .._results.hierarchy import Hierarchy
from .._results.summary import UNPLACED_NAME
from .._support.credentials import without_credentials
from .._support.errors import check_count
from .._support.files import PathLike, atomic_path, refuse_inputs
from .._topics.given import as_clustering
from .._topics.partitions import labels_for
from .._version import __version__
from .figures import pictures

_MAX_CLUSTERS = 500
_TOP_PAGES = 3
_TITLE_LENGTH = 200


def write_report(
    G: nx.Graph,
    clustering: Any,
    path: PathLike,
    *,
    title: str = "Page clusters",
    tree: Hierarchy | None = None,
    label: str = "label",
    max_pages: int = 100_000,
) -> None:
    """Write one HTML file with the clusters, their pictures and a searchable table of pages.

    Parameters
    ----------
    G : networkx graph or view
    clustering : Clustering or any partition
    path : path
    title : str
    tree : Hierarchy, optional
        The tree for the dendrogram. By default, a tree of the clusters.
    label : str
        The node attribute that holds true labels. With any, there is a purity curve.
    max_pages : int
        Past this, the table keeps the best-fitting pages of each cluster, and says so.

    Examples
    --------
    >>> import tempfile, webgraph_cluster as wc
    >>> G = wc.load_dataset("ten_pages")
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     wc.write_report(G, wc.cluster(G, 2), f"{folder}/report.html")
    """
    import jinja2

    check_count("max_pages", max_pages)
    groups, pages = as_clustering(G, clustering), Pages.of(G, weight=None)
    refuse_inputs(source_files(G), [path])
    numbers = labels_for(G, pages.nodes, groups)
    scores = groups._placement.take(groups._rows(pages.nodes)).scores
    order = np.lexsort((-scores, numbers))
    order = order[numbers[order] >= 0]
    sizes = np.bincount(numbers[order], minlength=len(groups))
    ranks = np.arange(len(order)) - (sizes.cumsum() - sizes)[numbers[order]]
    listed = order[np.sort(np.argsort(ranks / sizes[numbers[order]], kind="stable")[:max_pages])]
    in_links = pages.links.sum(axis=0).astype(int).tolist()
    rows = [
        [
            without_credentials(str(pages.nodes[row])),
            pages.titles[row][:_TITLE_LENGTH],
            int(numbers[row]),
            round(float(scores[row]), 2),
            in_links[row],
            without_credentials(as_key(G.nodes[pages.nodes[row]].get(label))),
        ]
        for row in listed.tolist()
    ]
    folder = files(__package__)
    script = folder.joinpath("report.js").read_text(encoding="utf-8")
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters["commas"] = "{:,}".format
    environment.filters["public"] = lambda node: without_credentials(str(node))
    page = environment.from_string(folder.joinpath("report.html").read_text("utf-8")).render(
        title=title,
        n_pages=len(pages),
        n_links=pages.links.nnz,
        n_unclustered=len(pages) - len(order),
        groups=groups,
        unplaced_name=UNPLACED_NAME,
        clusters=_clusters(groups, pages, sizes, order[ranks < _TOP_PAGES], numbers),
        pictures=pictures(G, groups, tree, label),
        data={"names": groups.names, "colors": cluster_colors(groups), "rows": rows},
        has_labels=any(row[-1] for row in rows),
        skipped=G.graph.get("skipped") or {},
        version=__version__,
        style=folder.joinpath("report.css").read_text(encoding="utf-8"),
        script=script,
        script_hash=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    with atomic_path(path) as scratch:
        scratch.write_text(page, encoding="utf-8", errors="replace", newline="\n")


def _clusters(
    groups: Clustering, pages: Pages, sizes: np.ndarray, top: np.ndarray, numbers: np.ndarray
) -> list[dict[str, Any]]:
    clusters = [
        summary._asdict()
        | {
            "authority": summary.authority,
            "hub": summary.hub,
            "color": shade,
            "size": int(size),
            "top": [],
        }
        for summary, shade, size in zip(
            groups._summaries, cluster_colors(groups), sizes, strict=True
        )
    ]
    for row in top.tolist():
        clusters[numbers[row]]["top"].append((pages.nodes[row], pages.titles[row][:_TITLE_LENGTH]))
    return clusters[:_MAX_CLUSTERS]

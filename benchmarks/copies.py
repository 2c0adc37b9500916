"""How often a copy of a page is assigned to that page's cluster: python -m benchmarks.copies"""

import warnings
from functools import partial

import networkx as nx
import numpy as np
import pandas as pd

import webgraph_cluster as wc

from .corpora import corpora_folder, label_count, load_task
from .measuring import print_table

TASKS = ("postgres", "search20", "webkb_wisconsin", "wikispeedia")


def kmedoids_by_edges(G: nx.Graph, k: int) -> wc.Clustering:
    G = G.copy()
    wc.add_similarity_edges(G)
    return wc.kmedoids(G, k, measure="edges")


METHODS = {
    "cluster": wc.cluster,
    "ngram_kmeans": wc.ngram_kmeans,
    "hits_clusters": lambda G, k: wc.hits_clusters(G, k) if G.number_of_edges() else None,
    **{
        f"kmedoids, {m}": partial(wc.kmedoids, measure=m)
        for m in ("text", "urlsim", "ngram", "ranksum", "combined")
    },
    "kmedoids, edges": kmedoids_by_edges,
    **{
        f"average_link, {m}": lambda G, k, m=m: wc.average_link(G, measure=m).cut(k)
        for m in ("urlsim", "text", "combined")
    },
}


def share_returned(G: nx.Graph, groups: wc.Clustering | None) -> float:
    """A copy has another scheme, which no measure reads, and the same links."""
    if groups is None:
        return np.nan
    copy_of = {page: "ftp:" + page.partition(":")[2] for page in G}
    both = nx.compose(G, nx.relabel_nodes(nx.create_empty_copy(G), copy_of))
    for source, target in G.edges():
        both.add_edges_from([(copy_of[source], target), (source, copy_of[target])])
    placed = wc.assign(both, groups).membership
    return np.mean([placed[copy_of[page]] == placed[page] for page in G])


def main() -> None:
    warnings.simplefilter("ignore")
    if folder := corpora_folder():
        graphs = {name: load_task(folder / "tasks" / name) for name in TASKS}
    else:
        graphs = {"postgres": wc.load_dataset("postgres")}
    shares = {
        task: {name: share_returned(G, fit(G, label_count(G))) for name, fit in METHODS.items()}
        for task, G in graphs.items()
    }
    table = pd.DataFrame(shares).rename_axis("method")
    print_table("Copies that return", table.assign(mean=table.mean(axis=1)))


if __name__ == "__main__":
    main()

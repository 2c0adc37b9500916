"""The default method beside its peers, as AMI with the labels: python -m benchmarks.quality"""

import argparse
import multiprocessing
import warnings
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_mutual_info_score
from threadpoolctl import threadpool_limits

import webgraph_cluster as wc

from . import peers
from .corpora import corpora_folder, label_count, load_task, task_folders
from .measuring import print_table


def ami(G: nx.Graph, found: wc.Clustering | list[int] | np.ndarray, label: str = "label") -> float:
    numbers = [found.membership[node] for node in G] if isinstance(found, wc.Clustering) else found
    return adjusted_mutual_info_score([G.nodes[node].get(label, "") for node in G], numbers)


def peer_scores(G: nx.Graph, seed: int) -> dict[str, float]:
    k = label_count(G)
    found = {}
    if "://" in next(iter(G)):
        found["bigrams"] = ami(G, wc.ngram_kmeans(G, k, seed=seed))
        found["LSA"] = ami(G, peers.tfidf_lsa_kmeans(G, k, seed))
    if G.number_of_edges():
        found["Louvain"] = ami(G, peers.louvain_links(G, seed))
    return found


def own_scores(G: nx.Graph, seed: int) -> dict[str, float]:
    given, found = (wc.cluster(G, k, seed=seed, threads=1) for k in (label_count(G), None))
    uses_model = found.parameters["semantic"]
    plain = wc.cluster(G, semantic=False, seed=seed, threads=1) if uses_model else found
    return {
        "given": ami(G, given),
        "found": ami(G, found),
        "no model": ami(G, plain),
        "count": len(found) - bool(found.unplaced),
        "stability and purity": stability_and_purity(G, found),
    }


def stability_and_purity(G: nx.Graph, groups: wc.Clustering) -> float:
    """Return their Spearman correlation over the clusters, if those are five or more."""
    table = groups.to_frame().assign(purity=[wc.purity(G.subgraph(c), [c]) for c in groups])
    return table["stability"].corr(table["purity"], "spearman", min_periods=5)


def tree_scores(G: nx.Graph, seed: int) -> dict[str, float]:
    levels = wc.topic_tree(G, seed=seed, threads=1).levels
    labels = [name for name in ("label", "label2") if nx.get_node_attributes(G, name)]
    return {f"best level, {name}": max(ami(G, level, name) for level in levels) for name in labels}


def task_scores(task: Path | str, options: argparse.Namespace) -> pd.Series:
    warnings.simplefilter("ignore")
    G = load_task(task) if isinstance(task, Path) else wc.load_dataset(task)
    wanted = [peer_scores] * options.peers + [own_scores] + [tree_scores] * options.tree
    seeds = range(options.seeds)
    with threadpool_limits(1):
        runs = [score(G, seed) for score in wanted for seed in seeds]
    return pd.DataFrame(runs).mean()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=corpora_folder())
    parser.add_argument("--peers", action="store_true", help="also run the peers")
    parser.add_argument("--tree", action="store_true", help="also score topic_tree's best level")
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    tasks = task_folders(options.folder) if options.folder else ["homepages", "postgres"]
    with multiprocessing.get_context("spawn").Pool() as pool:
        rows = pool.map(partial(task_scores, options=options), tasks, 1)
    table = pd.DataFrame(rows, [Path(task).name for task in tasks]).rename_axis("task")
    table.loc["mean"] = table.mean()
    print_table(f"AMI with the count given and found, mean of {options.seeds} seeds", table)


if __name__ == "__main__":
    main()

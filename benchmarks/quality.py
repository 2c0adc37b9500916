"""The default method beside its peers, as AMI with the labels: python -m benchmarks.quality"""

import argparse
import warnings
from functools import cache
from pathlib import Path
from unittest.mock import patch

import networkx as nx
import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_mutual_info_score

import webgraph_cluster as wc
from webgraph_cluster._features import sentence_model

from . import peers
from .corpora import corpora_folder, label_count, labelled_corpora
from .measuring import print_table


def scores(G: nx.Graph, seeds: range, semantic: bool) -> dict[str, float]:
    truth, k = [label for _, label in G.nodes(data="label")], label_count(G)

    def numbers(groups: wc.Clustering) -> list[int]:
        return [groups.membership[node] for node in G]

    methods = {
        "bigram k-means": lambda seed: numbers(wc.ngram_kmeans(G, k, seed=seed)),
        "TF-IDF, LSA, k-means": lambda seed: peers.tfidf_lsa_kmeans(G, k, seed),
        "Louvain": lambda seed: peers.louvain_links(G, seed) if G.number_of_edges() else None,
        "count given": lambda seed: numbers(wc.cluster(G, k, seed=seed)),
        "count found": lambda seed: numbers(wc.cluster(G, seed=seed)),
    }
    if semantic:
        methods["semantic, given"] = lambda seed: numbers(
            wc.cluster(G, k, seed=seed, semantic=True)
        )
        methods["semantic, found"] = lambda seed: numbers(wc.cluster(G, seed=seed, semantic=True))
    # The model has no seed, so one reading of the pages serves all runs.
    embed, read = sentence_model.embed_passages, {}
    once = cache(lambda: embed(read["pages"], sentence_model.DEFAULT_MODEL))
    with patch.object(
        sentence_model, "embed_passages", lambda pages, *_, **__: read.update(pages=pages) or once()
    ):
        runs = {name: [method(seed) for seed in seeds] for name, method in methods.items()}
    return {
        name: np.nan
        if found[0] is None
        else np.mean([adjusted_mutual_info_score(truth, f) for f in found])
        for name, found in runs.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=corpora_folder())
    parser.add_argument("--semantic", action="store_true", help="also run the sentence model")
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    corpora = labelled_corpora(options.folder)
    rows = {name: scores(G, range(options.seeds), options.semantic) for name, G in corpora.items()}
    table = pd.DataFrame.from_dict(rows, "index").rename_axis("task")
    table["lead"] = table["count given"] - table.iloc[:, :3].max(axis=1)
    table.loc["mean"] = table.mean()
    print_table(f"AMI, mean of {options.seeds} seeds", table)


if __name__ == "__main__":
    main()

"""Accuracy from three examples a label, beside its peers: python -m benchmarks.examples"""

import argparse
import warnings
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.semi_supervised import LabelSpreading

import webgraph_cluster as wc

from .corpora import corpora_folder, labelled_corpora
from .measuring import print_table

EXAMPLES_PER_LABEL = 3


def accuracies(G: nx.Graph, seed: int) -> dict[str, float]:
    pages = np.array(sorted(G), object)
    names, truth = np.unique([G.nodes[page]["label"] for page in pages], return_inverse=True)
    rng, given = np.random.default_rng(seed), np.full(len(pages), -1)
    for number in range(len(names)):
        given[rng.permutation(np.flatnonzero(truth == number))[:EXAMPLES_PER_LABEL]] = number
    examples = {str(name): pages[given == number] for number, name in enumerate(names)}
    groups = wc.cluster(G, len(names), examples=examples, seed=seed)
    number_of = {name: number for number, name in enumerate(names)}
    ours = [number_of.get(groups.names[groups.membership[page]], -1) for page in pages]
    vectors = tfidf(G, pages)
    spreading = LabelSpreading(kernel="knn", n_neighbors=15, alpha=0.9, max_iter=100)
    logistic = LogisticRegression(C=10).fit(vectors[given >= 0], given[given >= 0])
    found = {
        "logistic regression": logistic.predict(vectors),
        "label spreading": spreading.fit(vectors, given).transduction_,
        "examples=": np.array(ours),
    }
    return {name: (labels == truth)[given < 0].mean() for name, labels in found.items()}


def tfidf(G: nx.Graph, pages: np.ndarray):
    """The words of URLs, titles and text or, for pages with none, their neighbours."""
    if any(G.nodes[page].get("title") or G.nodes[page].get("text") for page in pages):
        texts = [f"{p} {G.nodes[p].get('title', '')} {G.nodes[p].get('text', '')}" for p in pages]
        return TfidfVectorizer(sublinear_tf=True, min_df=2).fit_transform(texts)
    neighbors = [[page, *nx.all_neighbors(G, page)] for page in pages]
    return TfidfVectorizer(analyzer=set).fit_transform(neighbors)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    corpora = corpora_folder()
    parser.add_argument("folder", nargs="?", type=Path, default=corpora and corpora / "more_tasks")
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    rows = {
        name: pd.DataFrame(accuracies(G, seed) for seed in range(options.seeds)).mean()
        for name, G in labelled_corpora(options.folder).items()
    }
    table = pd.DataFrame.from_dict(rows, "index").rename_axis("task")
    table.loc["mean"] = table.mean()
    print_table(f"Accuracy on the other pages, mean of {options.seeds} draws", table)


if __name__ == "__main__":
    main()

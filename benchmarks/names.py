"""How often a cluster's name is nearest to its own label: python -m benchmarks.names"""

import warnings
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer

import webgraph_cluster as wc
from webgraph_cluster._features.sentence_model import DEFAULT_MODEL, embed_passages
from webgraph_cluster._support.matrices import unit

from .corpora import corpora_folder, load_task
from .measuring import print_table

TASKS = (
    "tasks/forum10_titles",
    "tasks/postgres",
    "tasks/wikispeedia",
    "more_tasks/selfhosted",
    "more_tasks/shein_products",
)


def class_tfidf(G: nx.Graph, groups: wc.Clustering) -> list[str]:
    """BERTopic's names: the three top words of each cluster's titles and text, joined."""
    pages = G.nodes
    documents = [
        " ".join(f"{pages[p].get('title', '')} {pages[p].get('text', '')}" for p in sorted(group))
        for group in groups
    ]
    vectorizer = CountVectorizer(stop_words="english")
    counts = vectorizer.fit_transform(documents).toarray()
    scores = counts * np.log(1 + counts.sum(axis=1).mean() / counts.sum(axis=0))
    return list(map(" ".join, vectorizer.get_feature_names_out()[np.argsort(-scores)[:, :3]]))


def share_nearest(names: list[str], labels: list[str]) -> float:
    name_vectors, label_vectors = (
        unit(embed_passages(texts, DEFAULT_MODEL)) for texts in (names, labels)
    )
    return np.mean((name_vectors @ label_vectors.T).argmax(axis=1) == np.arange(len(labels)))


def main() -> None:
    warnings.simplefilter("ignore")
    folder, rows = corpora_folder(), {}
    graphs = (
        {Path(t).name: load_task(folder / t) for t in TASKS}
        if folder
        else {"postgres": wc.load_dataset("postgres")}
    )
    for task, G in graphs.items():
        numbers = pd.Series(dict(G.nodes(data="label"))).astype("category").cat.codes
        groups = wc.from_partition(G, numbers)
        labels = [G.nodes[center]["label"] for center in groups.centers]
        rows[task] = {
            "c-TF-IDF": share_nearest(class_tfidf(G, groups), labels),
            "names": share_nearest(groups.names, labels),
        }
        print(f"{task}:", "; ".join(map("{} → {}".format, labels, groups.names)))
    table = pd.DataFrame.from_dict(rows, "index").rename_axis("task")
    table.loc["mean"] = table.mean()
    print_table("Names that are nearest to their own label, by all-MiniLM-L6-v2", table)


if __name__ == "__main__":
    main()

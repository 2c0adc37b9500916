"""How often a cluster's name is nearest to its own label: python -m benchmarks.names [MODEL...]

Further judges are given by their hub names, and need sentence-transformers. With --sheet FILE,
it writes the names of found clusters with ten pages of each instead, for a reader to judge.
"""

import random
import sys
import warnings
from collections.abc import Callable
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer

import webgraph_cluster as wc
from webgraph_cluster._features.model_files import DEFAULT_MODEL
from webgraph_cluster._features.sentence_model import embed_passages
from webgraph_cluster._support.matrices import unit

from .corpora import corpora_folder, load_task
from .measuring import print_table

TASKS = (
    "tasks/forum10_titles",
    "tasks/postgres",
    "tasks/wikispeedia",
    "more_tasks/selfhosted",
    "more_tasks/shein_products",
    "third_tasks/free_tiers",
    "third_tasks/til_blog",
    "third_tasks/sites_urls",
    "third_tasks/linux_docs",
)


def class_tfidf(G: nx.Graph, groups: wc.Clustering) -> list[str]:
    """BERTopic's names: the three top words of each cluster's titles and text, joined."""
    pages = G.nodes
    documents = [
        " ".join(
            f"{pages[p].get('title', '')} {pages[p].get('text', '')}".strip() or p
            for p in sorted(group)
        )
        for group in groups
    ]
    vectorizer = CountVectorizer(stop_words="english")
    counts = vectorizer.fit_transform(documents).toarray()
    scores = counts * np.log(1 + counts.sum(axis=1).mean() / counts.sum(axis=0))
    return list(map(" ".join, vectorizer.get_feature_names_out()[np.argsort(-scores)[:, :3]]))


def judge(model: str) -> Callable[[list[str]], np.ndarray]:
    if model == DEFAULT_MODEL:
        return lambda texts: embed_passages(texts, model)
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(model).encode


def share_nearest(names: list[str], labels: list[str], encode: Callable) -> float:
    name_vectors, label_vectors = (unit(encode(texts)) for texts in (names, labels))
    return np.mean((name_vectors @ label_vectors.T).argmax(axis=1) == np.arange(len(labels)))


def write_sheet(path: Path, folder: Path) -> None:
    """List each name with ten of its pages, drawn at random. Ids alone cannot be judged."""
    graphs = {"demo": wc.load_dataset("postgres")}
    graphs |= {task.name: load_task(task) for task in sorted((folder / "fourth_tasks").iterdir())}
    graphs |= {file.name: wc.read(file) for file in sorted((folder / "exports").iterdir())}
    lines = []
    for corpus, G in graphs.items():
        shown = {
            page: " | ".join(
                filter(None, [page * ("/" in page), own.get("title"), own.get("text", "")[:300]])
            )
            for page, own in G.nodes(data=True)
        }
        groups = wc.cluster(G) if any(shown.values()) else []
        for number, group in enumerate(group for group in groups if group != groups.unplaced):
            lines.append(f"\n## {corpus} {number}: {groups.names[number]} ({len(group)} pages)")
            pages = random.Random(0).sample(sorted(group), min(len(group), 10))
            lines += [" ".join(shown[page].split())[:200] for page in pages]
    path.write_text("\n".join(lines), "utf-8")


def main() -> None:
    warnings.simplefilter("ignore")
    if sys.argv[1:2] == ["--sheet"]:
        return write_sheet(Path(sys.argv[2]), corpora_folder())
    folder, named = corpora_folder(), {}
    for task in TASKS if folder else ["postgres"]:
        G = load_task(folder / task) if folder else wc.load_dataset(task)
        numbers = pd.Series(dict(G.nodes(data="label"))).astype("category").cat.codes
        groups, plain = (wc.from_partition(G, numbers, semantic=s) for s in ("auto", False))
        labels = [G.nodes[center]["label"] for center in groups.centers]
        names = {"c-TF-IDF": class_tfidf(G, groups), "no model": plain.names, "names": groups.names}
        named[Path(task).name] = labels, names
        print(f"{task}:", "; ".join(map("{} → {}".format, labels, groups.names)))
    for model in (DEFAULT_MODEL, *sys.argv[1:]):
        encode = judge(model)
        rows = {
            task: {way: share_nearest(found, labels, encode) for way, found in names.items()}
            for task, (labels, names) in named.items()
        }
        table = pd.DataFrame.from_dict(rows, "index").rename_axis("task")
        table.loc["mean"] = table.mean()
        print_table(f"Names that are nearest to their own label, by {model}", table)


if __name__ == "__main__":
    main()

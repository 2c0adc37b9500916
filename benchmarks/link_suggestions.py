"""Hidden links found by suggest_links and its peers: python -m benchmarks.link_suggestions"""

import warnings

import networkx as nx
import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

import webgraph_cluster as wc
from webgraph_cluster._sites.page_kinds import content_pages
from webgraph_cluster._sites.suggestions.content_links import content_links

from .corpora import corpora_folder, load_task
from .measuring import print_table

SITES = ("tasks/postgres", "tasks/wikispeedia", "more_tasks/gimp_de", "more_tasks/scilab_ja")
TOP = 10


def without_a_tenth(G: nx.Graph, seed: int) -> tuple[nx.Graph, set]:
    """Return a copy less a tenth of the pairs that its content links, and the links that went."""
    nodes, written = sorted(G), set(content_pages(G))
    links = ((nodes[a], nodes[b]) for a, b in zip(*content_links(G, nodes).nonzero(), strict=True))
    pairs = sorted({tuple(sorted(link)) for link in links if written.issuperset(link)})
    chosen = np.random.default_rng(seed).permutation(len(pairs))[: len(pairs) // 10]
    hidden = {link for n in chosen for link in (pairs[n], pairs[n][::-1]) if G.has_edge(*link)}
    rest = G.copy()
    rest.remove_edges_from(hidden)
    return rest, hidden


def peer_suggestions(G: nx.Graph) -> dict[str, set]:
    nodes = sorted(G)
    linked = nx.to_scipy_sparse_array(nx.Graph(G), nodes, weight=None, dtype=float)
    texts = [f"{G.nodes[n].get('title', '')} {G.nodes[n].get('text', '')}" for n in nodes]
    words = TfidfVectorizer(sublinear_tf=True).fit_transform(texts)
    votes = sparse.diags_array(1 / np.log(np.maximum(linked.sum(axis=1), 2)))
    found = {}
    for name, scores in (("text", words @ words.T), ("Adamic-Adar", linked @ votes @ linked)):
        scores = np.where(linked.toarray() + np.eye(len(nodes)), -1, scores.toarray())
        best = np.argsort(-scores, axis=1, kind="stable")[:, :TOP]
        found[name] = {(nodes[row], nodes[c]) for row, columns in enumerate(best) for c in columns}
    return found


def recalls(G: nx.Graph, seed: int) -> dict[str, float]:
    rest, hidden = without_a_tenth(G, seed)
    ours = wc.suggest_links(rest, top=TOP)
    found = peer_suggestions(rest)
    found["suggest_links"] = set(zip(ours["source"], ours["target"], strict=True))
    return {name: len(pairs & hidden) / len(hidden) for name, pairs in found.items()}


def main() -> None:
    warnings.simplefilter("ignore")
    if folder := corpora_folder():
        graphs = {site.partition("/")[2]: load_task(folder / site) for site in SITES}
    else:
        graphs = {"postgres": wc.load_dataset("postgres")}
    rows = [pd.DataFrame(recalls(G, seed) for seed in range(3)).mean() for G in graphs.values()]
    table = pd.DataFrame(rows, list(graphs)).rename_axis("site")
    table.loc["mean"] = table.mean()
    print_table("Hidden content links among their source's top ten, mean of 3 draws", table)


if __name__ == "__main__":
    main()

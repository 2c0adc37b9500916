"""Both papers' experiments on labelled corpora: python -m benchmarks.papers [FOLDER]"""

import argparse
import warnings
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd

import webgraph_cluster as wc
from webgraph_cluster._clustering.ngram_kmeans import best_kmeans
from webgraph_cluster._evaluation.purity import purity_of
from webgraph_cluster._features.paper_vectors import ngram_vectors, term_vectors
from webgraph_cluster._graph.pages import Pages

from .corpora import corpora_folder, label_count, labelled_corpora
from .measuring import print_table, seconds

SEEDS = range(10)
# The first paper's corpora are this small, and hold URLs alone.
SMALL = 200
MAX_PAGES = 5_000

Corpora = dict[str, nx.MultiDiGraph]


def table(rows: dict) -> pd.DataFrame:
    return pd.DataFrame.from_dict(rows, "index").rename_axis("corpus")


def merging(corpora: Corpora, figures: Path | None) -> None:
    measures = ("urlsim", "ranksum", "combined")
    curves = {
        name: {m: wc.purity_curve(G, wc.average_link(G, measure=m)) for m in measures}
        for name, G in corpora.items()
    }
    columns = [(measure, fraction) for measure in measures for fraction in (0.3, 0.5)]
    rows = {
        name: {f"{m} {f:.0%}": its[m].mistakes(f) for m, f in columns}
        for name, its in curves.items()
    }
    pages, mistakes = sum(map(len, corpora.values())), table(rows).astype(object)
    totals = zip(mistakes.sum(), columns, strict=True)
    mistakes.loc["accuracy"] = [f"{1 - count / (f * pages):.2%}" for count, (_, f) in totals]
    print_table("Table 5 and section 8.3: mistakes in the first merges", mistakes)
    for name in curves if figures else ():
        wc.plot_purity(curves[name]).figure.savefig(figures / f"figure-3-{name}.png")


def keywords(corpora: Corpora) -> None:
    rows = {}
    for name, G in corpora.items():
        found = wc.keyword_accuracy(G)
        ranks = (
            f"{label} {'none' if np.isnan(r) else int(r)}" for label, r in found["rank"].items()
        )
        rows[name] = {
            "rank of each topic": ", ".join(ranks),
            "share in the top 5": found["in_top"].mean(),
        }
    print_table("Tables 6 and 7: topic words", table(rows), 2)


def ngrams(corpora: Corpora, figures: Path | None) -> None:
    def mean_purity(G: nx.Graph, count: int, **options: int) -> float:
        runs = (wc.ngram_kmeans(G, count, n_init=1, seed=seed, **options) for seed in SEEDS)
        return float(np.mean([wc.purity(G, groups) for groups in runs]))

    rows = {}
    for name, G in corpora.items():
        k = label_count(G)
        rows[name] = {f"n={n}": mean_purity(G, k, n=n) for n in (1, 2, 3, 4)}
        rows[name] |= {f"K={times}k": mean_purity(G, times * k) for times in (2, 3)}
        rows[name]["3k merged to k"] = mean_purity(G, k, initial_clusters=3 * k)
    found = table(rows)
    print_table("Figures 4 and 5: purity of n-gram k-means", found, 2)
    if figures:
        by_count = found[["n=2", "K=2k", "K=3k"]].rename(columns={"n=2": "K=k"})
        for number, part in ((4, found.iloc[:, :4]), (5, by_count)):
            part.T.plot(marker="o", ylabel="purity").figure.savefig(
                figures / f"figure-{number}.png"
            )


def correlations(corpora: Corpora) -> None:
    rows = {name: {"Spearman": wc.rank_correlation(G)} for name, G in corpora.items()}
    print_table("Table 8: URL-Sim against bigram distance", table(rows), 2)


def urls_against_text(G: nx.Graph) -> dict[str, float]:
    """Time the vectors and k-means alone, without the naming of clusters."""
    pages, k, row = Pages.of(G), label_count(G), {}
    truth = pd.factorize(pd.Series([G.nodes[node]["label"] for node in pages.nodes]))[0]
    for name, make in (
        ("URL", lambda: ngram_vectors(pages.urls, 2)),
        ("text", lambda: term_vectors(pages)),
    ):
        vectors = make()
        row[f"{name} purity"] = np.mean(
            [purity_of(truth, best_kmeans(vectors, k, s, 1)) for s in SEEDS]
        )
        row[f"{name} seconds"] = seconds(lambda make=make: best_kmeans(make(), k, 0, 1), 3)
    return row | {"times faster": row["text seconds"] / row["URL seconds"]}


def hits_against_medoids(G: nx.Graph) -> pd.DataFrame:
    """Score the paper's centroids, the ten changes to them, and k-medoids at their count."""
    rng, nodes, k = np.random.default_rng(0), sorted(G), label_count(G)
    seeded = wc.hits_clusters(G)
    centers = [center for center in seeded.centers if center is not None]
    similarity = wc.similarity_matrix(G, measure="text")

    def around(chosen: list[str]) -> dict[str, int]:
        rows = np.searchsorted(nodes, chosen)
        numbers = similarity[rows].argmax(axis=0)
        numbers[rows] = np.arange(len(rows))
        return dict(zip(nodes, numbers.tolist(), strict=True))

    # As in the paper, a case swaps a fifth of the centroids for other pages.
    others, swapped = sorted(set(nodes) - set(centers)), max(len(centers) // 5, 1)
    cases = [
        [*rng.permutation(centers)[swapped:].tolist(), *rng.choice(others, swapped, False).tolist()]
        for _ in range(10)
    ]
    runs = {
        "HITS, the paper's rule": seeded,
        "k-medoids, as many": wc.kmedoids(G, len(centers)),
        "k-medoids from those centroids": wc.kmedoids(G, len(centers), medoids=centers),
        "HITS, true count": wc.hits_clusters(G, k),
        "k-medoids, true count": wc.kmedoids(G, k),
    }
    found = wc.evaluate(G, runs | {n: around(case) for n, case in enumerate(cases)}, measure="text")
    found["total cost"] = [
        wc.total_cost(G, c) for c in [*(r.centers for r in runs.values()), *cases]
    ]
    found = found[["n_clusters", "total cost", "c_index", "ami"]]
    changed = found.iloc[len(runs) :]
    best = {"total cost": changed["total cost"].max(), "c_index": changed["c_index"].min()}
    found = found.iloc[: len(runs)].copy()
    found.loc["best of 10 changed sets"] = {
        "n_clusters": len(centers),
        **best,
        "ami": changed["ami"].max(),
    }
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=corpora_folder())
    parser.add_argument("--figures", type=Path, help="a folder for Figures 3, 4 and 5")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    if options.figures:
        options.figures.mkdir(parents=True, exist_ok=True)
    corpora = {n: G for n, G in labelled_corpora(options.folder).items() if len(G) <= MAX_PAGES}
    bare = {n: G for n, G in corpora.items() if not G.number_of_edges()} or corpora
    small = {name: G for name, G in bare.items() if len(G) <= SMALL} or bare
    with_text = {n: G for n, G in corpora.items() if any(text for _, text in G.nodes(data="text"))}
    merging(small, options.figures)
    keywords(small)
    ngrams({n: G for n, G in bare.items() if label_count(G) < 10} or bare, options.figures)
    correlations(small)
    if with_text:
        rows = {name: urls_against_text(G) for name, G in with_text.items()}
        print_table("Section 7.2: URL bigrams against full text", table(rows))
    for name, G in with_text.items():
        if G.number_of_edges():
            print_table(f"Second paper, Tables 3 and 4: {name}", hits_against_medoids(G))


if __name__ == "__main__":
    main()

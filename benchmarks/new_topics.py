"""Whether compare finds a withheld chapter: python -m benchmarks.new_topics"""

import warnings
from collections import Counter

import networkx as nx
import numpy as np
import pandas as pd

import webgraph_cluster as wc

from .corpora import corpora_folder, load_task
from .measuring import print_table

SITES = (
    "tasks/postgres",
    "more_tasks/gimp_de",
    "more_tasks/scilab_ja",
    "more_tasks/shein_products",
)
DRAWS = 4


def called_new(G: nx.Graph, withheld: set) -> dict[str, set]:
    """Return the pages that compare puts in new rows, and those that its peer calls misfits."""
    before = G.subgraph(G.nodes - withheld).copy()
    groups = wc.cluster(before)
    table, scores = wc.compare(before, G, groups), wc.assign(G, groups).scores
    bar = np.quantile(list(groups.scores.values()), 0.1)
    return {
        "compare": set().union(*table.loc[table["is_new"], "added_pages"]),
        "lowest tenth of scores": {page for page in withheld if scores[page] < bar},
    }


def shares(G: nx.Graph, seed: int) -> dict[str, float]:
    """Withhold one label's pages, and a tenth of the others."""
    rng, labels = np.random.default_rng(seed), dict(sorted(G.nodes(data="label")))
    chapters = sorted(label for label, size in Counter(labels.values()).items() if size >= 10)
    chosen = chapters[seed * len(chapters) // DRAWS]
    chapter = {page for page, label in labels.items() if label == chosen}
    others = {page for page in labels if rng.random() < 0.1} - chapter
    return {
        f"{name}: {kind}": len(found & pages) / len(pages)
        for name, found in called_new(G, chapter | others).items()
        for kind, pages in (("chapter", chapter), ("others", others))
    }


def main() -> None:
    warnings.simplefilter("ignore")
    if folder := corpora_folder():
        graphs = {site.partition("/")[2]: load_task(folder / site) for site in SITES}
    else:
        graphs = {"postgres": wc.load_dataset("postgres")}
    rows = [pd.DataFrame(shares(G, seed) for seed in range(DRAWS)).mean() for G in graphs.values()]
    table = pd.DataFrame(rows, list(graphs)).rename_axis("site")
    table.loc["mean"] = table.mean()
    print_table(f"Share of the withheld pages that are called new, mean of {DRAWS} draws", table)


if __name__ == "__main__":
    main()

"""How topics last when pages are added: python -m benchmarks.updates"""

import warnings
from collections import Counter
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_mutual_info_score

import webgraph_cluster as wc

from .corpora import corpora_folder, load_task
from .measuring import print_table

TASKS = (
    "tasks/postgres",
    "tasks/forum10_titles",
    "tasks/search20",
    "more_tasks/eurosis_links",
    "more_tasks/gimp_de",
    "more_tasks/selfhosted",
    "third_tasks/til_blog",
    "third_tasks/news_sw",
)
WITHHELD_LABELS, LEAST_WITHHELD = 3, 15


def kept_shares(before: wc.Clustering, after: wc.Clustering) -> dict[str, float]:
    """Return the shares of topics that keep number and name, and of earlier pages that stay."""
    topics = [name for name in before.names if name != "(unplaced)"]
    stayed = [
        page in after.unplaced if page in before.unplaced else after.membership[page] == number
        for page, number in before.membership.items()
    ]
    same = [old == new for old, new in zip(topics, after.names, strict=False)]
    return {"topics kept": np.mean(same), "pages that stay": np.mean(stayed)}


def new_topics(groups: wc.Clustering) -> list[frozenset]:
    return [groups[number] for number in np.flatnonzero(groups.to_frame()["status"] == "new")]


def figures(G: nx.Graph) -> dict[str, float]:
    labels = dict(sorted(G.nodes(data="label")))
    order = [list(labels)[row] for row in np.random.default_rng(1).permutation(len(G))]

    def first(percent: int) -> nx.Graph:
        return G.subgraph(order[: len(order) * percent // 100])

    def ami(groups: wc.Clustering) -> float:
        return adjusted_mutual_info_score([*labels.values()], [*map(groups.membership.get, labels)])

    before = wc.cluster(first(99))
    found = kept_shares(before, wc.cluster(G, previous=before))
    found["new, with none withheld"] = len(
        new_topics(wc.cluster(G, previous=wc.cluster(first(90))))
    )

    large = [
        label for label, size in Counter(labels.values()).most_common() if size >= LEAST_WITHHELD
    ]
    in_one, in_any = [], []
    for label in large[1 :: max(len(large) // WITHHELD_LABELS, 1)][:WITHHELD_LABELS]:
        withheld = {page for page in labels if labels[page] == label}
        earlier = wc.cluster(G.subgraph(first(90).nodes - withheld))
        shares = [
            len(t & withheld) / len(withheld) for t in new_topics(wc.cluster(G, previous=earlier))
        ]
        in_one.append(max(shares, default=0))
        in_any.append(sum(shares))
    found |= {"withheld, in one new topic": np.mean(in_one), "in any": np.mean(in_any)}

    groups = wc.cluster(first(50))
    for percent in range(55, 101, 5):
        groups = wc.cluster(first(percent), previous=groups)
    return found | {"AMI after ten updates": ami(groups), "of one fit": ami(wc.cluster(G))}


def last_month(file: Path) -> dict[str, float]:
    """Add the last month of a dated corpus."""
    G = wc.read(file)
    months = {page: str(date)[:7] for page, date in G.nodes(data="date")}
    last = max(months.values())
    before = wc.cluster(G.subgraph(page for page in G if months[page] != last))
    after = wc.cluster(G, previous=before)
    return kept_shares(before, after) | {"new, with none withheld": len(new_topics(after))}


def main() -> None:
    warnings.simplefilter("ignore")
    if folder := corpora_folder():
        rows = {Path(task).name: figures(load_task(folder / task)) for task in TASKS}
    else:
        rows = {"postgres": figures(wc.load_dataset("postgres"))}
    table = pd.DataFrame.from_dict(rows, "index").rename_axis("corpus")
    table.loc["mean"] = table.mean()
    if folder:
        table.loc["jser_pages, one month more"] = last_month(folder / "full/jser_pages.csv.gz")
    print_table("Topics after 1% more pages, a withheld label, and ten updates", table)


if __name__ == "__main__":
    main()

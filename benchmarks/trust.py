"""Whether topics are real, and found again.

python -m benchmarks.trust [noise strays unrelated reruns]
"""

import gzip
import itertools
import random
import string
import sys
import warnings
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_mutual_info_score

import webgraph_cluster as wc

from .corpora import corpora_folder, load_task
from .measuring import print_table

HOSTS_OF_STRAYS = ("third_tasks/linux_docs", "more_tasks/scilab_ja", "more_tasks/selfhosted")
HOSTS_OF_UNRELATED = (
    "tasks/postgres",
    "third_tasks/linux_docs",
    "more_tasks/shein_products",
    "third_tasks/til_blog",
    "third_tasks/free_tiers",
)
RERUN = (
    "more_tasks/selfhosted",
    "more_tasks/shein_products",
    "tasks/forum4",
    "third_tasks/free_tiers",
    "more_tasks/eurosis_links",
)


def topic_count(groups: wc.Clustering) -> int:
    return len(groups) - bool(groups.unplaced)


def tasks(names: tuple[str, ...]) -> dict[str, nx.Graph]:
    if folder := corpora_folder():
        return {Path(name).name: load_task(folder / name) for name in names}
    return {"postgres": wc.load_dataset("postgres")}


def words_of(G: nx.Graph) -> list[str]:
    """Return every word of the pages' text, as often as it occurs."""
    texts = (G.nodes[page].get("text", "") for page in sorted(G))
    return [word for text in texts for word in text.lower().split() if word.isalpha()]


def noise_corpora(seed: int, size: int = 400) -> dict[str, nx.Graph]:
    rng, used = random.Random(seed), words_of(wc.load_dataset("postgres"))
    known = rng.sample(sorted(set(used)), 2_000)
    made_up = ["".join(rng.choices(string.ascii_lowercase, k=6)) for _ in range(2_000)]

    def pages(field: str, words: list[str], count: int) -> nx.Graph:
        texts = (" ".join(rng.choices(words, k=count)) for _ in range(size))
        return wc.from_pages({"url": f"a.org/{n}", field: text} for n, text in enumerate(texts))

    return {
        "texts of 60 words, by their frequency": pages("text", used, 60),
        "texts of 30 made-up words": pages("text", made_up, 30),
        "titles of 5 words": pages("title", known, 5),
        "slugs of 3 words": wc.from_pages(
            "a.org/" + "-".join(rng.choices(known, k=3)) for _ in range(size)
        ),
        "hexadecimal ids": wc.from_pages(f"a.org/{rng.getrandbits(48):012x}" for _ in range(size)),
        "random links, 5 a page": nx.gnm_random_graph(size, 5 * size, seed, directed=True),
        "random links, 1 a page": nx.gnm_random_graph(size, size, seed, directed=True),
        "preferential attachment": nx.barabasi_albert_graph(size, 3, seed),
    }


def noise() -> None:
    rows = {
        f"{size} pages, seed {seed}": {
            name: topic_count(wc.cluster(G, seed=seed))
            for name, G in noise_corpora(seed, size).items()
        }
        for size, seed in itertools.product((60, 400), range(3))
    }
    print_table("Topics found in noise", pd.DataFrame(rows).rename_axis("pages"))


def with_strays(G: nx.Graph, words: list[str], seed: int) -> tuple[nx.Graph, list[str]]:
    """Add 300 pages of words drawn at random, each as long as the median page."""
    rng, G = random.Random(seed), G.copy()
    length = round(np.median([len(text.split()) for _, text in G.nodes(data="text", default="")]))
    host = "/".join(min(G).split("/")[:3])
    strays = {
        f"{host}/{rng.getrandbits(48):012x}": rng.choices(words, k=length) for _ in range(300)
    }
    wc.add_pages(G, [{"url": url, "text": " ".join(text)} for url, text in strays.items()])
    return G, list(strays)


def strays() -> None:
    rows = {}
    for name, real in tasks(HOSTS_OF_STRAYS).items():
        used = words_of(real)
        for kind, words in (("by frequency", used), ("all alike", sorted(set(used)))):
            G, added = with_strays(real, words, 0)
            groups = wc.cluster(G)
            topics = [g for g in groups if g != groups.unplaced and 2 * len(g - {*added}) > len(g)]
            rows[f"{name}, words {kind}"] = {
                "strays that stay out": 1 - len({*added} & set().union(*topics)) / len(added),
                "real pages unplaced": len(groups.unplaced - {*added}) / len(real),
            }
    print_table("300 pages of random words", pd.DataFrame(rows).T.rename_axis("among"))


def random_hosts(count: int) -> nx.Graph:
    rng = random.Random(0)
    hosts = ("".join(rng.choices(string.ascii_lowercase, k=9)) for _ in range(count))
    return wc.from_pages(f"https://{host}.org/" for host in hosts)


def share_placed(G: nx.Graph, groups: wc.Clustering) -> float:
    return 1 - len(wc.assign(G, groups, threads=1).unplaced) / len(G)


def held_out(G: nx.Graph, new: list[str], groups: wc.Clustering) -> dict[str, float]:
    """A page is placed rightly if it has the commonest label of the pages that were there."""
    placed, labels = wc.assign(G, groups, threads=1), pd.Series(dict(G.nodes(data="label")))
    usual = labels.groupby(pd.Series(groups.membership)).agg(lambda own: own.mode().min())
    inside = [page for page in new if page not in placed.unplaced]
    right = [page for page in inside if labels[page] == usual[placed.membership[page]]]
    return {"own pages placed": len(inside) / len(new), "and rightly": len(right) / len(new)}


def unrelated() -> None:
    others, rows = {"random hosts": random_hosts(300)}, {}
    if folder := corpora_folder():
        with gzip.open(folder / "full/dmoz_urls.txt.gz", "rt", encoding="utf-8") as file:
            others["DMOZ"] = wc.from_pages(random.Random(1).sample(file.read().splitlines(), 300))
    for name, whole in tasks(HOSTS_OF_UNRELATED).items():
        pages = random.Random(1).sample(sorted(whole), min(len(whole), 800))
        bare = wc.from_pages({"url": p, "label": whole.nodes[p].get("label")} for p in pages)
        for form, G in (("URLs", bare), ("pages", whole.subgraph(pages).copy())):
            new, old = pages[::4], G.subgraph(set(pages) - set(pages[::4])).copy()
            for method, groups in (
                ("cluster", wc.cluster(old, threads=1)),
                ("labels", wc.from_partition(old, "label", threads=1)),
            ):
                shares = {kind: share_placed(urls, groups) for kind, urls in others.items()}
                rows[f"{name}, {form}, {method}"] = held_out(G, new, groups) | shares
    found = pd.DataFrame(rows).T.rename_axis("fitted on")
    found.loc["mean"] = found.mean()
    print_table("New pages that assign places", found)


def reruns() -> None:
    rows = {}
    for name, G in tasks(RERUN).items():
        runs = []
        for seed in range(1, 5):
            kept = random.Random(seed).sample(sorted(G), round(0.99 * len(G)))
            runs.append(wc.cluster(G.subgraph(kept).copy(), seed=seed))
        table = pd.DataFrame([groups.membership for groups in runs]).dropna(axis=1).to_numpy()
        agreement = itertools.starmap(adjusted_mutual_info_score, itertools.combinations(table, 2))
        counts = list(map(topic_count, runs))
        rows[name] = {
            "AMI between runs": np.mean(list(agreement)),
            "least count over most": min(counts) / max(counts),
            "mean count": np.mean(counts),
        }
    found = pd.DataFrame(rows).T.rename_axis("task")
    found.loc["mean"] = found.mean()
    print_table("Four runs, each on 99% of the pages and with its own seed", found)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for case in (noise, strays, unrelated, reruns):
        if case.__name__ in (sys.argv[1:] or [case.__name__]):
            case()

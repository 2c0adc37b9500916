"""Finding and loading the labelled corpora that benchmarks and tests run on."""

import gzip
import os
import re
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd

import webgraph_cluster as wc


def corpora_folder() -> Path | None:
    """Return the folder named by WEBGRAPH_CORPORA, which holds ``tasks/`` and ``full/``."""
    folder = os.environ.get("WEBGRAPH_CORPORA")
    return Path(folder) if folder else None


def load_task(folder: Path) -> nx.MultiDiGraph:
    """Load ``pages.csv.gz`` and, if it is there, ``links.tsv.gz``."""
    pages = pd.read_csv(folder / "pages.csv.gz", dtype=str, na_filter=False)
    links = None
    if (folder / "links.tsv.gz").exists():
        links = pd.read_csv(
            folder / "links.tsv.gz", sep="\t", names=["source", "target"], dtype=str, quoting=3
        )
    return wc.from_pages(pages, links)


def labelled_corpora(folder: Path | None) -> dict[str, nx.MultiDiGraph]:
    """Load every task in a folder of corpora or, with none, the bundled labelled data."""
    if folder is None:
        return {name: wc.load_dataset(name) for name in ("homepages", "postgres")}
    return {task.name: load_task(task) for task in task_folders(folder)}


def task_folders(folder: Path) -> list[Path]:
    tasks = folder / "tasks" if (folder / "tasks").is_dir() else folder
    return sorted(file.parent for file in tasks.glob("*/pages.csv.gz"))


def label_count(G: nx.Graph) -> int:
    return len({label for _, label in G.nodes(data="label")} - {None})


def url_table(count: int, *, shuffled: bool = True) -> pd.DataFrame:
    """Return URLs, with a label where one is known.

    Real ones come from ``full/``: the forum links first, then the directory's. With no corpora,
    the bundled home pages get paths made from the words of the bundled manual's titles.
    """
    rng = np.random.default_rng(0)
    if folder := corpora_folder():
        table = pd.read_csv(folder / "full/forum_links.csv.gz", usecols=["url", "label"], dtype=str)
        if count > len(table):
            with gzip.open(folder / "full/dmoz_urls.txt.gz", "rt", encoding="utf-8") as file:
                table = pd.concat([table, pd.DataFrame({"url": file.read().splitlines()})])
        rows = rng.permutation(len(table)) if shuffled else np.arange(len(table))
        return table.iloc[rows[:count]].reset_index(drop=True)
    homes = list(wc.load_dataset("homepages").nodes(data="label"))
    titles = " ".join(title for _, title in wc.load_dataset("postgres").nodes(data="title"))
    words = sorted(set(re.findall("[a-z]{3,}", titles.lower())))
    rows = [
        (f"{homes[home][0].rstrip('/')}/{words[a]}/{words[b]}-{words[c]}", homes[home][1])
        for home, a, b, c in rng.integers([len(homes), *[len(words)] * 3], size=(count, 4)).tolist()
    ]
    return pd.DataFrame(rows, columns=["url", "label"])


def titled_pages(count: int) -> nx.MultiDiGraph:
    """Return a sample of the forum links, with titles. With no corpora, titles are URLs' words."""
    if folder := corpora_folder():
        columns = ["url", "title", "label"]
        table = pd.read_csv(folder / "full/forum_links.csv.gz", usecols=columns, dtype=str)
        return wc.from_pages(table.iloc[np.random.default_rng(0).permutation(len(table))[:count]])
    table = url_table(count)
    return wc.from_pages(table.assign(title=table["url"].str.rpartition("/")[2]))


def write_url_links(path: Path, count: int) -> None:
    """Write links between URLs: a real crawl's links with its ids named, or else random ones."""
    if folder := corpora_folder():
        links = pd.read_csv(
            folder / "full/cnr2000_links.tsv.gz", sep="\t", header=None, nrows=count
        )
        ends = links.to_numpy()
    else:
        ends = (np.random.default_rng(0).random((count, 2)) ** [1, 3] * (count // 8)).astype(int)
    numbers, ids = pd.factorize(ends.ravel())
    urls = url_table(2 * len(ids))["url"].drop_duplicates()
    urls = urls[~urls.str.contains(r"[\s#]")].to_numpy(object)
    path.write_text("".join(f"{a}\t{b}\n" for a, b in urls[numbers].reshape(-1, 2)), "utf-8")

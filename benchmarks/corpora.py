"""Finding and loading the labelled corpora that benchmarks and tests run on."""

import os
from pathlib import Path

import networkx as nx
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

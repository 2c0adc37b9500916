"""The corpora that come with the package."""

from importlib.resources import files
from pathlib import Path

import networkx as nx
import pandas as pd

from .._support.errors import InputError
from .build import from_pages

_NAMES = ("ten_pages", "postgres", "homepages", "web_features")


def load_dataset(name: str) -> nx.MultiDiGraph:
    """Load a corpus that comes with the package. No network is needed.

    Parameters
    ----------
    name : {"ten_pages", "postgres", "homepages", "web_features"}
        ``"ten_pages"`` is the example graph of Dutta et al., with ids for pages.
        ``"postgres"`` is the PostgreSQL 15 manual, with links, titles and text, labelled
        by chapter. ``"homepages"`` is the bare URLs of software projects, labelled by their
        section in Debian. ``"web_features"`` is the features of the web platform, each with the
        date when a browser first had it. ``datasets/README.md`` gives sources and terms.

    Returns
    -------
    networkx.MultiDiGraph

    See Also
    --------
    read

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> G = wc.load_dataset("ten_pages")
    >>> len(G), G.number_of_edges()
    (10, 36)
    """
    if name not in _NAMES:
        raise InputError(f"There is no data set {name!r}. Choose one of {', '.join(_NAMES)}.")
    package = Path(str(files(__name__.partition(".")[0])))
    # A wheel holds the folder inside the package, and a checkout beside it.
    folder = (package if (package / "datasets").is_dir() else package.parent) / "datasets" / name
    tables = {
        path.name.partition(".")[0]: pd.read_csv(path, dtype=str, na_filter=False)
        for path in folder.glob("*.csv*")
    }
    return from_pages(tables.get("pages", pd.DataFrame({"url": []})), tables.get("links"))

"""Topics over time."""

from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from .._features.page_words import PageWords
from .._graph.arrays import sorted_nodes
from .._graph.pages import Pages
from .._graph.periods import checked_frequency, find_periods, periods_of
from .._results.clustering import Clustering
from .._support.errors import InputError, counted, quoted, warn
from .._support.matrices import rows_by_label
from .given import as_clustering
from .naming.keywords import cluster_keywords
from .naming.tokens import Tokens
from .naming.wording import wordings
from .partitions import labels_for

_KEYWORDS = 5
# Keywords come from this many of a topic's pages in each period.
_SAMPLE = 100


class NoDatesError(InputError, LookupError):
    """The pages have no dates at all, as against dates that cannot be read."""


def timeline(
    G: nx.Graph, clustering: Any, *, by: str | None = None, freq: str | None = None
) -> pd.DataFrame:
    """Count each topic's pages in each period, and find the words that it had only then.

    Parameters
    ----------
    G : networkx graph or view
    clustering : Clustering, any partition, or TopicTree
    by : str, optional
        The node attribute that holds the dates, such as ISO, Unix time, years or with the month's
        name. By default, the one that is named or written most like a date.
        A page with several dates counts once in each of their periods. Time zones are ignored.
    freq : {"day", "week", "month", "quarter", "year"}, optional
        Or its letter, such as ``"M"``. By default, the shortest that makes at most 40 periods.

    Returns
    -------
    pandas.DataFrame
        A row for each ``period`` and each ``name`` that has ``pages`` in it, with their ``share``
        of the period's pages, and the ``keywords`` that set them apart from the topic's other
        periods. Undated pages come last, with no period.

    See Also
    --------
    trends, plot_timeline, compare

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> years = {"boots/1": 2023, "boots/2": 2024, "tents/3": 2024, "tents/4": None}
    >>> G = wc.from_pages({"url": f"a.org/{path}", "year": year} for path, year in years.items())
    >>> wc.timeline(G, wc.cluster(G, 2), by="year")[["period", "name", "pages", "share"]]
      period   name  pages  share
    0   2023  Boots      1    1.0
    1   2024  Boots      1    0.5
    2   2024  Tents      1    0.5
    3    NaT  Tents      1    1.0
    """
    nodes, freq = sorted_nodes(G), freq and checked_frequency(freq)
    found = find_periods(G, nodes, freq) if by is None else periods_of(G, nodes, by, freq)
    if found is None:
        raise NoDatesError("No attribute of these pages is plainly their date. Name it with by=.")
    if found.unread:
        warn(
            f"Left out of the periods, as no date or too rough a one: "
            f"{counted(len(found.unread), 'value')} of {quoted(found.by)}, "
            f"such as {quoted(found.unread[0])}."
        )
    groups = as_clustering(G, clustering)
    labels, count = labels_for(G, nodes, groups), len(found.periods)
    rows, places = found.pages.nonzero()
    undated = np.flatnonzero(np.diff(found.pages.indptr) == 0)
    rows, places = np.append(rows, undated), np.append(places, [count] * len(undated)).astype(int)
    topics = np.where(labels < 0, len(groups), labels)[rows]
    seen = pd.DataFrame({"row": rows, "place": places, "topic": topics})

    cells = seen.groupby(["place", "topic"]).size().rename("pages").reset_index()
    keywords = _keywords(Pages.of(G), groups, seen[seen["place"] < count], count)
    names = [*groups.names, "(not clustered)"]
    table = pd.DataFrame(
        {
            "period": found.periods.insert(count, pd.NaT)[cells["place"]],
            "name": [names[topic] for topic in cells["topic"]],
            "pages": cells["pages"],
            "share": cells["pages"] / cells.groupby("place")["pages"].transform("sum"),
            "keywords": [
                keywords.get(cell, "") for cell in zip(cells["place"], cells["topic"], strict=True)
            ],
        }
    )
    dated = table.dropna(subset="period")
    table.attrs = {
        "by": found.by,
        "colors": {s.name: s.color for s in groups._fitted},
        # These outlast a filter, and tell `trends` what it took away.
        "period_pages": dated["pages"].groupby(dated["period"].astype(str)).sum().to_dict(),
        "topic_pages": dated.groupby("name")["pages"].sum().to_dict(),
    }
    return table


def _keywords(
    pages: Pages, groups: Clustering, seen: pd.DataFrame, count: int
) -> dict[tuple[int, int], str]:
    """Return the words of each period and topic, beside that topic's other periods."""
    sample = seen.iloc[np.argsort(pages.sample_keys[seen["row"]], kind="stable")]
    sample = sample.groupby(["place", "topic"]).head(_SAMPLE)
    rows, at = np.unique(sample["row"], return_inverse=True)
    words = PageWords(pages.take(rows), groups._model.languages)
    tokens = Tokens(wordings(words.pages), words.spoken)
    found = tokens.word_prominences()
    keywords = {}
    for topic, own in enumerate(rows_by_label(sample["topic"].to_numpy(), len(groups) + 1)):
        places = sample["place"].to_numpy()[own]
        sizes = np.bincount(places, minlength=count)
        best = cluster_keywords(tokens.words, found[at[own]], places, sizes, words.spoken[0])
        for place, listed in enumerate(best):
            keywords[place, topic] = ", ".join(word for word, _ in listed[:_KEYWORDS])
    return keywords

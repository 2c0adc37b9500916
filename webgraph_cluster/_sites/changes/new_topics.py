"""The new pages of a comparison that belong together, and to none of the known clusters."""

import networkx as nx
import numpy as np

from ..._graph.pages import Pages
from ..._results.clustering import Clustering
from ..._support.kmeans import reproducible
from ..._topics.naming.names import NO_RELATIVES
from ..._topics.settings import Settings
from ..._topics.summaries import name_groups
from ..templates.type_regexes import learn_rules


def new_topics(
    G: nx.Graph,
    pages: Pages,
    groups: Clustering,
    *,
    labels: np.ndarray,
    is_new: np.ndarray,
    settings: Settings,
) -> tuple[np.ndarray, list[str]]:
    """Return each page's new topic or -1, and their names, as ``cluster(previous=groups)`` would.

    `labels` are the pages' places among the clusters of `groups`.
    """
    from ..._topics.divide.earlier import Earlier
    from ..._topics.method import connect_and_divide
    from ..._topics.previous import continued_labels, inherited, with_successors

    found, k = np.full(len(pages), -1), len(groups._fitted)
    if np.count_nonzero(is_new) < settings.min_size:
        return found, []
    if groups._model.rules is not None:
        rows = np.flatnonzero(is_new & (labels < 0))
        urls = [pages.urls[row] for row in rows.tolist()]
        rules, found[rows] = learn_rules(urls, settings.min_size)
        patterns = [rule.pattern for rule in rules]
        return found, [f"{name} (new)" if name in groups.names else name for name in patterns]
    earlier = Earlier(np.where(is_new, -1, labels), is_new, ~is_new, np.ones(k, bool))
    earlier = with_successors(pages, groups, earlier, settings.threads)
    # The later graph need not have the edges or the attribute that the topics were found by.
    own = inherited(settings, groups)._replace(measure="combined", across=None, min_size=1)
    with reproducible():
        divided = connect_and_divide(G, pages, None, own, found)
        labels = continued_labels(divided, earlier, settings.min_size)[0]
    found = np.where(labels >= k, labels - k, -1)
    if not (count := found.max() + 1):
        return found, []
    # They are named by what sets them apart from all other pages.
    relatives = NO_RELATIVES._replace(taken=groups.names)
    names = name_groups(
        divided.graph.features, np.where(found < 0, count, found), relatives, settings.threads
    )
    return found, names[:count]

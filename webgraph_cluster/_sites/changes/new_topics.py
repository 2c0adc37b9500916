"""Groups of new pages that belong together, and fit none of the known clusters."""

import numpy as np
from scipy import sparse

from ..._features.content import Content
from ..._features.stacked import Features
from ..._graph.pages import Pages
from ..._results.clustering import Clustering
from ..._similarity.combined import Combined
from ..._similarity.nearest import nearest
from ..._similarity.signals import Signals
from ..._similarity.weigh import learn_shares
from ..._support.kmeans import reproducible
from ..._support.matrices import balanced, cosines_with_others, rows_by_label, sample_rows
from ..._topics.describe import by_size, name_groups
from ..._topics.naming.names import NO_RELATIVES
from ..templates.rules import learn_rules

_SAMPLE = 2_500
_RESOLUTION = 0.5
_NEIGHBORS = 15
# A new topic's pages fit the nearest cluster worse than its members do, and fit one another
# this many times better.
_BETTER_TOGETHER = 1.5
# Nor do earlier pages, this many for each of its own, fit it as well as its lower quartile does.
_MOST_EARLIER, _AS_MEMBER = 0.2, 0.25


def new_topics(
    pages: Pages,
    groups: Clustering,
    labels: np.ndarray,
    is_new: np.ndarray,
    min_size: int,
    threads: int | None,
) -> tuple[np.ndarray, list[str]]:
    """Return each page's new topic or -1, and the topics' names.

    `labels` are the pages' places among the clusters of `groups`.
    """
    found = np.full(len(pages), -1)
    if np.count_nonzero(is_new) < min_size:
        return found, []
    if groups._model.rules is not None:
        rows = np.flatnonzero(is_new & (labels < 0))
        rules, found[rows] = learn_rules([pages.urls[row] for row in rows.tolist()], min_size)
        return found, [rule.pattern + " (new)" * (rule.pattern in groups.names) for rule in rules]
    content = Content.as_recorded(pages, groups.parameters, threads)
    with reproducible():
        signals = Signals.of(content)
        features = (
            Combined.of(signals, learn_shares(signals, {}, threads))
            ._replace(link_bonus=0)
            .features()
        )
        found = by_size(_misfit_groups(features, np.where(is_new, -1, labels), is_new, min_size))
    return found, _names(content, found, groups.names)


def _names(content: Content, topics: np.ndarray, taken: list[str]) -> list[str]:
    """Name the topics by what sets them apart from all other pages."""
    count = topics.max() + 1
    labels = np.where(topics < 0, count, topics)
    return name_groups(content, labels, NO_RELATIVES._replace(taken=taken))[:count]


def _misfit_groups(
    features: Features, labels: np.ndarray, is_new: np.ndarray, min_size: int
) -> np.ndarray:
    """Return a number for each row that is in a new topic. `labels` are -1 for new rows."""
    from scipy.sparse.csgraph import connected_components

    together = _communities(features, is_new)
    k, count, new_rows = max(labels.max() + 1, 1), together.max() + 1, np.flatnonzero(is_new)
    if not count:
        return together
    homes = np.where(together >= 0, k + together, labels)
    sums, squares = features.sums(homes, k + count), features.squared_lengths()

    def fits_of(rows: np.ndarray) -> np.ndarray:
        products, lengths = features.products(rows, sums), sums.squared_lengths() ** 0.5
        return cosines_with_others(products, lengths, squares[rows], homes[rows])

    earlier = np.flatnonzero(~is_new)
    earlier = earlier[sample_rows(len(earlier), 4 * _SAMPLE, np.random.default_rng(0))]
    stands_for = np.count_nonzero(~is_new) / max(len(earlier), 1)
    scores, old_scores, old_labels = fits_of(new_rows), fits_of(earlier), labels[earlier]
    at_home = np.where(old_labels >= 0, old_scores[np.arange(len(earlier)), old_labels], 0)
    sizes = np.bincount(old_labels + 1, minlength=k + 1)
    typical = (np.bincount(old_labels + 1, at_home, k + 1) / np.maximum(sizes, 1))[1:]
    # Pages follow what they fit best, so that strays return to the known clusters.
    chosen = np.where(scores.max(axis=1) > 0, scores.argmax(axis=1) - k, -1)
    is_topic, is_closer = np.zeros(count, bool), np.zeros((count, count), bool)
    for number, rows in enumerate(rows_by_label(chosen, count)):
        if len(rows) >= min_size:
            closest, fits = scores[rows, :k].argmax(axis=1), scores[rows, k:].mean(axis=0)
            old_fit = scores[rows, closest].mean()
            is_misfit = old_fit < typical[closest].mean()
            # An earlier page would have joined if it fits as members do, and better than at home.
            as_member = np.quantile(scores[rows, k + number], _AS_MEMBER) - 1e-6
            would_join = old_scores[:, k + number] > np.maximum(at_home, as_member)
            was_there = would_join.sum() * stands_for > _MOST_EARLIER * len(rows)
            is_apart = is_misfit and fits[number] > _BETTER_TOGETHER * old_fit
            is_topic[number] = is_apart and not was_there
            is_closer[number] = fits > old_fit
    # Groups that are more like each other than like any known cluster are one topic.
    joined = connected_components(is_closer & is_closer.T & np.outer(is_topic, is_topic))[1]
    found = np.full(features.size, -1)
    found[new_rows] = np.append(np.where(is_topic, joined, -1), -1)[np.maximum(chosen, -1)]
    return found


def _communities(features: Features, is_new: np.ndarray) -> np.ndarray:
    """Group a sample of the new pages by the nearest neighbours that they are of one another."""
    from ..._links.louvain import louvain
    from ..._similarity.vector_measures import DotMeasure

    rng = np.random.default_rng(0)
    parts = [np.flatnonzero(is_new), np.flatnonzero(~is_new)]
    new_rows, old_rows = (rows[sample_rows(len(rows), _SAMPLE, rng)] for rows in parts)
    rows = np.union1d(new_rows, old_rows)
    near = balanced(nearest(DotMeasure(*features.take(rows)), _NEIGHBORS, 1))
    places = np.flatnonzero(is_new[rows])
    among = sparse.csr_array(near[places][:, places])
    found = np.full(features.size, -1)
    found[new_rows] = louvain(among, _RESOLUTION, rng)
    return found

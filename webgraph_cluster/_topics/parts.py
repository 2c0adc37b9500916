"""The parts of one cluster, for a split."""

import networkx as nx
import numpy as np

from .. import _tuning as tuning
from .._features.content import Content
from .._features.link_signal import link_vectors
from .._features.stacked import Features
from .._support.kmeans import reproducible
from .._support.matrices import sample_rows
from .._urls.locales import locales
from .describe import by_size
from .draft import Draft
from .method.batches import find_batches
from .method.steps import Options, find_topics


def find_parts(
    G: nx.Graph, draft: Draft, members: np.ndarray, n_clusters: int | None, options: Options
) -> np.ndarray:
    """Return each member's part, the largest first, or -1 if it has nothing to go on."""
    labels = None
    if draft.is_large and _can_use_model(draft, members):
        labels = _by_model(draft, members, n_clusters, options)
    return by_size(_afresh(G, draft, members, n_clusters, options) if labels is None else labels)


def _afresh(
    G: nx.Graph, draft: Draft, members: np.ndarray, n_clusters: int | None, options: Options
) -> np.ndarray:
    """Run the whole method, with the same sentence model and the same signals off."""
    original = draft.original
    semantic = original.parameters.get("semantic", False)
    turned_off = dict.fromkeys(original.parameters.get("ignored", ()), 0.0)
    content = Content(draft.pages.take(members), semantic, turned_off, options.threads)
    batches = find_batches(G, content, original.parameters.get("across"))
    labels = find_topics(content, batches, n_clusters, options).labels
    if len(np.unique(labels[labels >= 0])) < 2:
        labels = find_topics(content, batches, 2, options).labels
    return labels


def _can_use_model(draft: Draft, members: np.ndarray) -> bool:
    """A model's vectors do not see past languages or hosts, and the papers' have no signals."""
    if draft.model.centers or len(draft.model.languages) > 1:
        return False
    urls = [draft.pages.urls[row] for row in members[:: len(members) // 1_000 + 1]]
    return not draft.original.parameters.get("across") and not locales(urls)


def _by_model(
    draft: Draft, members: np.ndarray, n_clusters: int | None, options: Options
) -> np.ndarray | None:
    """Partition by the terms and weights already learned, unless those see too few members."""
    from .method.ensemble import partition
    from .method.neighbors import communities, count_communities, neighborhoods
    from .method.signals import stack

    rng, scales = np.random.default_rng(options.seed), draft.model.scales
    parts = {name: Features.of(vectors) for name, vectors in draft.vectors(members).items()}
    if "links" in scales and (links := draft.pages.links[members][:, members]).nnz:
        parts["links"] = Features.of(link_vectors(links, rng))
    features = stack(parts, {name: scales[name] for name in parts if scales[name]}, len(members))
    rows, labels = features.filled_rows(), np.full(len(members), -1)
    if len(rows) < max(len(members) / 2, n_clusters or 2):
        return None
    features = features.take(rows)
    with reproducible():
        if n_clusters is None:
            sample = features.take(sample_rows(len(rows), tuning.SPLIT_SAMPLE, rng))
            found = communities(neighborhoods(sample).wide, tuning.SPLIT_RESOLUTION, rng)
            n_clusters = max(count_communities(found), 2)
        labels[rows] = partition(features, n_clusters, rng, options.threads, is_quick=True)
    return labels

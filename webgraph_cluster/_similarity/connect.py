"""Connect: the one graph of similar pages that clustering, the map and stored edges share."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from .. import _tuning as tuning
from .._features.link_signal import LinkSignal
from .._features.page_features import PageFeatures
from .._features.vector_signals import VectorSignal
from .._support.matrices import indicator, lowest, spread_rows, strongest
from .across import Strata
from .combined import Combined
from .model_check import model_beats_shuffled_words
from .signals import Signals


@dataclass(frozen=True, eq=False)
class SimilarityGraph:
    """Symmetric `weights` among nodes, each of which is a page or the translations of one.

    `node_of` has each page's node, or -1 for a page outside the sample. If the weights come from
    the pages' signals, `combined` is their measure among the nodes `searched`, and `neighbors` has
    a row for each of those with its own nearest.
    """

    weights: sparse.csr_array
    node_of: np.ndarray
    features: PageFeatures
    combined: Combined | None
    searched: np.ndarray
    neighbors: sparse.csr_array | None = None

    @property
    def size(self) -> int:
        """The number of nodes."""
        return self.weights.shape[0]

    @property
    def sampled_share(self) -> float:
        """The share of the pages that have a node."""
        return float(np.sum(self.node_of >= 0) / max(len(self.node_of), 1))

    def of_pages(self, labels: np.ndarray) -> np.ndarray:
        """Return each page's label, from those of the nodes."""
        return np.append(labels, -1)[self.node_of]

    def of_nodes(self, labels: np.ndarray) -> np.ndarray:
        """Return each node's label, from those of the pages."""
        found = np.full(self.size + 1, -1)
        np.maximum.at(found, self.node_of, labels)
        return found[:-1]

    def by_chance(
        self, topics: np.ndarray, limit: int, rng: np.random.Generator, threads: int | None
    ) -> tuple[sparse.csr_array, np.ndarray]:
        """Return the graph of a null model on up to `limit` nodes, and those nodes.

        Within each of the nodes' `topics`, signals are shuffled. Edges that were given are rewired.
        """
        if (combined := self.combined) is None:
            nodes = np.sort(rng.permutation(self.size)[:limit])
            rewired = LinkSignal(self.weights, nodes).shuffled(rng, topics[nodes])
            return rewired.links.maximum(rewired.links.T) * self.weights.max(), nodes
        rows = lowest(combined.signals.sample_keys, limit)
        nodes, sample = self.searched[rows], combined.signals.take(rows)
        if self.is_model_doubted:
            vectors = VectorSignal(sample.by_name["semantic"].vectors, is_chance=True)
            sample = sample._replace(by_name=sample.by_name | {"semantic": vectors})
        found = combined._replace(signals=sample).by_chance(topics[nodes], rng, threads)
        return found.maximum(found.T), nodes

    @cached_property
    def is_model_doubted(self) -> bool:
        """Whether the sentence model dominates, yet finds as much structure in shuffled words."""
        if self.combined is None or self.combined.shares.get("semantic", 0) <= 0.5:
            return False
        model = self.features.parameters["semantic"]
        return not model_beats_shuffled_words(self.features.pages, model, None)


def connect(
    features: PageFeatures,
    strata: Strata,
    signals: Signals,
    shares: Mapping[str, float],
    threads: int | None,
    limit: int,
    required: np.ndarray,
) -> SimilarityGraph:
    """Join each page to its nearest others.

    Those are sought among `limit` rows of `signals`, and those that are `required`.
    Where links have most of the weight, all linked pages are joined by them too.
    """
    from .._support.top import best_entries

    nodes = searched = np.union1d(lowest(signals.sample_keys, limit), required)
    combined = Combined.of(signals.take(searched), shares)
    weights = neighbors = combined.neighbors(threads)
    if len(searched) < signals.size and shares.get("links", 0) > 0.5:
        links = combined._replace(signals=signals).bonuses()
        nodes = np.union1d(searched, np.flatnonzero(np.diff(links.indptr)))
        weights = spread_rows(weights, np.searchsorted(nodes, searched), len(nodes))
        weights = weights.maximum(best_entries(links[nodes][:, nodes], tuning.MOST_NEIGHBORS))
    node_of_row = np.full(signals.size, -1)
    node_of_row[nodes] = np.arange(len(nodes))
    node_of = node_of_row[strata.row_of_page]
    return SimilarityGraph(
        weights.maximum(weights.T), node_of, features, combined, node_of_row[searched], neighbors
    )


def from_edges(
    weights: sparse.csr_array, features: PageFeatures, strata: Strata, combined: Combined | None
) -> SimilarityGraph:
    """Return the graph of given weights among pages, which `combined` may have made."""
    edges, node_of = weights.tocoo(), strata.row_of_page
    size = node_of.max(initial=-1) + 1
    pooled = strongest(node_of[edges.row], node_of[edges.col], edges.data, size)
    searched = np.arange(size)
    if combined is not None:
        searched = lowest(combined.signals.sample_keys, tuning.SAMPLE)
        combined = combined._replace(signals=combined.signals.take(searched))
    return SimilarityGraph(pooled, node_of, features, combined, searched)


def among_pages(neighbors: sparse.csr_array, row_of_page: np.ndarray) -> sparse.csr_array:
    """Give each page the neighbours of its row, each as the first of its translations."""
    if len(row_of_page) == neighbors.shape[0]:
        return neighbors
    firsts = np.unique(row_of_page, return_index=True)[1]
    return sparse.csr_array(neighbors[row_of_page] @ indicator(firsts, len(row_of_page)).T)

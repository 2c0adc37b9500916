"""The default method's similarity, for the map, stored edges and searches among all pages."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import networkx as nx
import numpy as np
from scipy import sparse

from .. import _tuning as tuning
from .._features.page_features import SIGNALS, PageFeatures, Semantic
from .._graph.arrays import similarity_weights
from .._graph.pages import Pages
from .._results.clustering import Clustering
from .._support.kmeans import reproducible
from .across import Strata, find_strata
from .combined import Combined
from .connect import SimilarityGraph, among_pages, from_edges
from .signals import Signals
from .weigh import learn_shares

if TYPE_CHECKING:
    from .vector_measures import DotMeasure


@dataclass(frozen=True, eq=False)
class PageSimilarity:
    """The similarity of any two pages, and each page's nearest neighbours.

    `known` are the nearest neighbours, if they have been found. Any `stored` edges replace those.
    """

    features: PageFeatures
    strata: Strata
    combined: Combined
    threads: int | None
    known: sparse.csr_array | None = None
    stored: sparse.csr_array | None = None

    @classmethod
    def learned(
        cls,
        G: nx.Graph,
        pages: Pages,
        semantic: Semantic = False,
        weights: Mapping[str, float] | None = None,
        across: Any = None,
        threads: int | None = None,
    ) -> "PageSimilarity":
        """Weigh the signals as `cluster` would with these options."""
        # With "auto", the model would read only a sample, and those pages would seem more alike.
        semantic = False if semantic == "auto" and len(pages) > tuning.SAMPLE else semantic
        return cls._of(G, PageFeatures(pages, semantic, weights, threads), across, {}, threads)

    @classmethod
    def as_in(
        cls, clustering: Clustering, G: nx.Graph, pages: Pages, threads: int | None
    ) -> "PageSimilarity":
        """Weigh the signals as a clustering did. Its clusters have no say."""
        parameters = dict(clustering.parameters)
        if parameters.pop("embedded_share", 1) < 1 or not clustering.weights.get("semantic"):
            parameters["semantic"] = False
        features = PageFeatures.as_recorded(
            pages.folded(clustering._model.folding), parameters, threads
        )
        # The pages may lack the attribute that the clustering took for strata.
        across = parameters.get("across")
        is_known = across in (False, "host", "language") or bool(nx.get_node_attributes(G, across))
        stored = None
        if parameters.get("measure") == "edges":
            stored = similarity_weights(G, pages.nodes, needed=False)
        found = cls._of(
            G, features, across if is_known else None, clustering.weights, threads, stored
        )
        if len(pages) <= tuning.SAMPLE:
            return found
        return replace(
            found, combined=found.combined._replace(most_neighbors=tuning.NEIGHBORS_ON_LARGE_MAP)
        )

    @classmethod
    def _of(
        cls,
        G: nx.Graph,
        features: PageFeatures,
        across: Any,
        known: Mapping[str, float],
        threads: int | None,
        stored: sparse.csr_array | None = None,
    ) -> "PageSimilarity":
        strata = find_strata(G, features, across)
        signals = Signals.of(features, strata)
        shares = {
            name: known[name] for name in SIGNALS if name in features.names and known.get(name)
        }
        with reproducible():
            shares = shares or learn_shares(signals, features.given, threads)
            combined = Combined.of(signals, shares)
        has_edges = stored is not None and stored.nnz > 0
        return cls(features, strata, combined, threads, stored=stored if has_edges else None)

    @cached_property
    def measure(self) -> "DotMeasure":
        """The similarity of any two pages."""
        from .vector_measures import DotMeasure

        rows = self.strata.row_of_page
        if self.combined.signals.size == len(rows):
            return self.combined.measure()
        return DotMeasure(
            *self.combined.stacked().take(rows), self.combined.bonuses()[rows][:, rows]
        )

    @cached_property
    def neighbors(self) -> sparse.csr_array:
        """A row for each page, with its similarity to its nearest others."""
        if self.stored is not None:
            return self.stored
        if self.known is not None:
            return self.known
        return among_pages(self.combined.neighbors(self.threads), self.strata.row_of_page)

    @cached_property
    def graph(self) -> SimilarityGraph:
        """Those neighbours, ready to be divided."""
        combined = self.combined if self.stored is None else None
        return from_edges(self.neighbors, self.features, self.strata, combined)

    def with_urls(self, urls: Sequence[str]) -> "DotMeasure":
        """Return the measure with a row for each new URL, none of which changes another row."""
        from .vector_measures import DotMeasure

        new, known = self.features.pages.take(np.zeros(0, int)).with_urls(urls), self.measure
        found = self.features.vectors_of(new.folded(self.features.pages.folding), self.threads)
        widths = {name: s.vectors.shape[1] for name, s in self.combined.signals.by_name.items()}
        blank = {name: sparse.csr_array((len(urls), width)) for name, width in widths.items()}
        added = self.combined.stacked(
            {name: found.get(name, blank[name]) for name in blank}, len(urls)
        )
        bonuses = sparse.block_diag([known.bonuses, sparse.csr_array((len(urls),) * 2)], "csr")
        terms = sparse.vstack([known.vectors, added.terms], "csr")
        return DotMeasure(terms, np.vstack([known.dense, added.vectors]), bonuses)

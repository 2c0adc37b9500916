"""Links as features: a page's neighbours, and the communities that it lies in."""

from functools import cached_property

import numpy as np
from scipy import sparse

from .. import _tuning as tuning
from .._support.matrices import indicator, sample_rows, scale_columns, unit_rows
from .tfidf import document_frequency, inverse_document_frequency


class LinkSignal:
    """The links among some pages, as weights at (source, target)."""

    def __init__(self, links: sparse.csr_array) -> None:
        self.links = (links / links.data.max(initial=1e-30)).astype(np.float32)
        self.either_way = self.links.maximum(self.links.T).tocsr()
        self.n_linked = max(int(np.count_nonzero(np.diff(self.either_way.indptr))), 1)

    @cached_property
    def communities(self) -> list[np.ndarray]:
        """Each page's community at each resolution, from fine to coarse, or -1 with no links."""
        from .._links.louvain import between_groups, louvain

        graph, rng = self.either_way, np.random.default_rng(0)
        is_linked, labels, found = np.diff(graph.indptr) > 0, np.arange(graph.shape[0]), []
        for resolution in tuning.LINK_RESOLUTIONS:
            groups = louvain(graph, resolution, rng)
            graph, labels = between_groups(graph, groups), groups[labels]
            found.append(np.where(is_linked, labels, -1))
        return found

    @cached_property
    def neighbors(self) -> sparse.csr_array:
        """A unit row for each page: whom it links to, and who links to it. Or an empty one."""
        # A page is its own neighbour, as strongly as its strongest link.
        itself = sparse.diags_array(self.either_way.max(axis=1).toarray().ravel())
        neighbors = sparse.hstack([self.links + itself, self.links.T + itself], format="csr")
        frequency = document_frequency(neighbors)
        idf = inverse_document_frequency(frequency, self.n_linked) * (frequency > 1)
        return unit_rows(scale_columns(neighbors, idf))

    @cached_property
    def vectors(self) -> sparse.csr_array:
        """Each page's neighbours, beside its communities."""
        parts = [self.neighbors]
        for labels in self.communities:
            members = indicator(labels, labels.max() + 1).T.tocsr()
            outside = 1 - document_frequency(members) / self.n_linked
            weight = tuning.COMMUNITY_WEIGHT / len(self.communities)
            parts.append(scale_columns(members, np.sqrt(outside * weight)))
        vectors = sparse.hstack(parts, format="csr")
        vectors.eliminate_zeros()
        return vectors

    def take(self, rows: np.ndarray) -> "LinkSignal":
        """Return the links among some of the pages."""
        return LinkSignal(self.links[rows][:, rows])

    def rewired(self, rng: np.random.Generator) -> sparse.csr_array:
        """Return a random graph in which a sample of the pages keep their degrees."""
        own = self.either_way[sample_rows(self.links.shape[0], tuning.SAMPLE, rng)].tocoo()
        order, size = rng.permutation(own.nnz), own.shape[0]
        # Ends of like weight are joined, so that pages keep their strengths too.
        order = order[np.argsort(own.data[order], kind="stable")]
        first, second = order[:-1:2], order[1::2]
        ends = own.row[first], own.row[second]
        graph = sparse.csr_array((own.data[first] * (ends[0] != ends[1]), ends), (size, size))
        graph.eliminate_zeros()
        return sparse.csr_array(graph + graph.T)

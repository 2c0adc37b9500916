"""All that is known of some rows, each of which is a page or the translations of one."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from .._features.content import Content
from .._features.link_signal import LinkSignal
from .._features.vector_signals import VectorSignal
from .._features.word_signals import WordSignal
from .._support.matrices import indicator, scale_rows, unit
from .across import Batches

Signal = WordSignal | VectorSignal | LinkSignal


class Signals(NamedTuple):
    """The rows in each signal, and their order for samples."""

    by_name: dict[str, Signal]
    ranks: np.ndarray
    n_embedded: int  # the sentence model has read the rows of this many lowest ranks
    batches: sparse.csr_array | None  # each row's share in each group that is no topic

    @classmethod
    def of(cls, content: Content, batches: Batches | None = None) -> "Signals":
        """Return the signals of pages, with one row for each of `batches.originals`."""
        pages, by_name = content.pages, dict[str, Signal](content.signals)
        groups, originals = batches or (None, np.arange(len(pages)))
        versions = indicator(originals, originals.max(initial=-1) + 1)
        links, ranks = pages.links, np.ones(versions.shape[0])
        np.minimum.at(ranks, originals, pages.ranks)
        if len(ranks) < len(pages):
            by_name = {name: _pooled(signal, versions) for name, signal in content.signals.items()}
            between = versions @ links @ versions.T
            links = sparse.csr_array(sparse.triu(between, 1) + sparse.tril(between, -1))
        if content.has_links:
            by_name["links"] = LinkSignal(links)
        shares = None
        if groups is not None:
            counts = versions @ indicator(groups, groups.max() + 1).T
            shares = scale_rows(sparse.csr_array(counts), 1 / versions.sum(axis=1))
        n_embedded = np.count_nonzero(ranks < content.parameters.get("embedded_share", 2))
        return cls(by_name, ranks, int(n_embedded), shares)

    @property
    def size(self) -> int:
        """The number of rows."""
        return len(self.ranks)

    def take(self, rows: np.ndarray) -> "Signals":
        """Describe some rows as if there were no others. A sampled model is left out."""
        by_name = {
            name: signal.take(rows)
            for name, signal in self.by_name.items()
            if name != "semantic" or self.n_embedded == self.size
        }
        batches = None if self.batches is None else self.batches[rows]
        return Signals(by_name, self.ranks[rows], len(rows), batches)

    def similarities(self, name: str, vectors: Any, rows: np.ndarray) -> np.ndarray:
        """Return the dot products among the `vectors` of `rows`, less what their batches share."""
        from .._support.products import gram_matrix

        products = gram_matrix(vectors)
        if self.batches is not None and name != "links":
            members = self.batches[rows]
            sizes = np.maximum(members.sum(axis=0), 1)
            # A page that is alone in its group keeps all that it has.
            means = scale_rows(members.T.tocsr(), (sizes - 1) / sizes**2)
            for _ in ("rows", "columns"):
                products = np.ascontiguousarray((products - members @ (means @ products)).T)
        return products


def _pooled(signal: WordSignal | VectorSignal, versions: sparse.csr_array) -> Signal:
    if isinstance(signal, WordSignal):
        return WordSignal.of(versions @ signal.tokens, signal.token_terms)
    return VectorSignal(unit(versions @ signal.vectors))

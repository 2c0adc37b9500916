"""All that is known of some rows, each of which is a page or the translations of one."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from .._features.content import Content
from .._features.link_signal import LinkSignal
from .._features.vector_signals import VectorSignal
from .._features.word_signals import WordSignal
from .._support.matrices import indicator, lowest, row_shares, scale_rows
from .across import Batches

Signal = WordSignal | VectorSignal | LinkSignal

# To take a rarer term's mean off every page of a batch would fill the matrix, and change little.
_COMMON_IN_BATCH = 0.1


class Signals(NamedTuple):
    """The rows in each signal, their order for samples, and their share in each batch."""

    by_name: dict[str, Signal]
    ranks: np.ndarray
    batches: sparse.csr_array | None

    @classmethod
    def of(cls, content: Content, batches: Batches | None = None) -> "Signals":
        """Return the signals of pages, with one row for each of `batches.originals`."""
        pages, by_name = content.pages, dict[str, Signal](content.signals)
        groups, originals = batches or (None, np.arange(len(pages)))
        versions = indicator(originals, originals.max(initial=-1) + 1)
        links, ranks = pages.links, np.ones(versions.shape[0])
        np.minimum.at(ranks, originals, pages.ranks)
        if len(ranks) < len(pages):
            by_name = {name: signal.pooled(versions) for name, signal in content.signals.items()}
            between = versions @ links @ versions.T
            links = sparse.csr_array(sparse.triu(between, 1) + sparse.tril(between, -1))
        if content.has_links:
            by_name["links"] = LinkSignal(links)
        if groups is None:
            return cls(by_name, ranks, None)
        counts = versions @ indicator(groups, groups.max(initial=-1) + 1).T
        return cls(by_name, ranks, scale_rows(sparse.csr_array(counts), 1 / versions.sum(axis=1)))

    @property
    def size(self) -> int:
        """The number of rows."""
        return len(self.ranks)

    def take(self, rows: np.ndarray) -> "Signals":
        """Return some rows, which are sorted. Terms are weighed by those alone."""
        if len(rows) == self.size:
            return self
        by_name = {name: signal.take(rows) for name, signal in self.by_name.items()}
        batches = None if self.batches is None else self.batches[rows]
        return Signals(by_name, self.ranks[rows], batches)

    def sample(self, limit: int) -> "Signals":
        """Return at most `limit` rows. A corpus that has grown a little gives nearly the same."""
        return self.take(lowest(self.ranks, limit))

    def only(self, *names: str) -> "Signals":
        """Return these signals, and no others."""
        return self._replace(by_name={name: self.by_name[name] for name in names})

    def shuffled(self, rng: np.random.Generator, topics: np.ndarray) -> "Signals":
        """Return a null model: rows that differ by chance alone within each of `topics`."""
        by_name = {name: signal.shuffled(rng, topics) for name, signal in self.by_name.items()}
        return self._replace(by_name=by_name)

    def vectors(self, name: str) -> Any:
        """Return the rows in one signal, less the mean of their batch."""
        vectors: Any = self.by_name[name].vectors
        if self.batches is None or name == "links":
            return vectors
        sizes = np.maximum(self.batches.sum(axis=0), 1)
        members = row_shares(self.batches.T.tocsr())
        # A page that is alone in its batch keeps all that it has.
        means = scale_rows(members, 1 - 1 / sizes) @ vectors
        if sparse.issparse(vectors):
            means = means.multiply(members @ vectors.sign() >= _COMMON_IN_BATCH)
        return (vectors - self.batches @ means).astype(np.float32)

"""The signals of some rows, each of which is a page or all the translations of one."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from .._features.link_signal import LinkSignal
from .._features.page_features import PageFeatures
from .._features.vector_signals import VectorSignal
from .._features.word_signals import WordSignal
from .._support.matrices import indicator, lowest, scale_rows
from .across import Strata, centered_within, weighed_within

Signal = WordSignal | VectorSignal | LinkSignal


class Signals(NamedTuple):
    """The rows in each signal, their order for samples, and their share in each stratum."""

    by_name: dict[str, Signal]
    sample_keys: np.ndarray
    strata: sparse.csr_array | None

    @classmethod
    def of(cls, features: PageFeatures, strata: Strata | None = None) -> "Signals":
        """Return the signals of pages, with one row for each of `strata.originals`."""
        pages, by_name = features.pages, dict[str, Signal](features.signals)
        groups, row_of_page = strata or (None, np.arange(len(pages)))
        versions = indicator(row_of_page, row_of_page.max(initial=-1) + 1)
        links, sample_keys = pages.links, np.ones(versions.shape[0])
        np.minimum.at(sample_keys, row_of_page, pages.sample_keys)
        if len(sample_keys) < len(pages):
            by_name = {name: signal.pooled(versions) for name, signal in features.signals.items()}
            between = versions @ links @ versions.T
            links = sparse.csr_array(sparse.triu(between, 1) + sparse.tril(between, -1))
        if features.has_links:
            by_name["links"] = LinkSignal(links)
        if groups is None:
            return cls(by_name, sample_keys, None)
        counts = versions @ indicator(groups, groups.max(initial=-1) + 1).T
        return cls(
            by_name, sample_keys, scale_rows(sparse.csr_array(counts), 1 / versions.sum(axis=1))
        )

    @property
    def size(self) -> int:
        """The number of rows."""
        return len(self.sample_keys)

    def take(self, rows: np.ndarray) -> "Signals":
        """Return some rows, which are sorted. Terms are weighed by those alone."""
        if len(rows) == self.size:
            return self
        by_name = {name: signal.take(rows) for name, signal in self.by_name.items()}
        strata = None if self.strata is None else self.strata[rows]
        return Signals(by_name, self.sample_keys[rows], strata)

    def sample(self, limit: int) -> "Signals":
        """Return at most `limit` rows. A corpus that has grown a little gives nearly the same."""
        return self.take(lowest(self.sample_keys, limit))

    def only(self, *names: str) -> "Signals":
        """Return these signals, and no others."""
        return self._replace(by_name={name: self.by_name[name] for name in names})

    def shuffled(self, rng: np.random.Generator, topics: np.ndarray) -> "Signals":
        """Return a null model: rows that differ by chance alone within each of `topics`."""
        within = topics
        if self.strata is not None and self.strata.nnz:
            # A site's name, once shuffled into other sites' pages, would group them by chance.
            pairs = topics * self.strata.shape[1] + self.strata.argmax(axis=1)
            within = np.unique(pairs, return_inverse=True)[1]
        by_name = {
            name: signal.shuffled(rng, topics if name == "links" else within)
            for name, signal in self.by_name.items()
        }
        return self._replace(by_name=by_name)

    def vectors(self, name: str) -> Any:
        """Return the rows in one signal, less what their stratum has in common."""
        vectors: Any = self.by_name[name].vectors
        if self.strata is None or name == "links":
            return vectors
        if sparse.issparse(vectors):
            return weighed_within(vectors, self.strata)
        return centered_within(vectors, self.strata)

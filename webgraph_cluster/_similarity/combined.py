"""The default method's similarity: one cosine over all signals, and a bonus for a link."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from scipy import sparse

from .. import _tuning as tuning
from .._features.link_signal import LinkSignal
from .._features.stacked import StackedVectors
from .._support.matrices import rows_by_label, used_columns
from .nearest import as_matrix, nearest
from .signals import Signals

if TYPE_CHECKING:
    from .vector_measures import DotMeasure


class Combined(NamedTuple):
    """A similarity from 0 to 1 among the rows of some signals: (1 - b) × cosine + b × √link.

    In the cosine, each signal's dot product counts by its factor. `link` is a link's weight as a
    share of the greatest, and b is the `link_bonus`.
    """

    signals: Signals
    shares: Mapping[str, float]
    factors: Mapping[str, float]
    link_bonus: float
    most_neighbors: int | None = None

    @classmethod
    def of_one(cls, signals: Signals, name: str) -> "Combined":
        """Return the plain cosine in one signal."""
        return cls(signals.only(name), {name: 1.0}, {name: 1.0}, 0.0)

    @classmethod
    def of(cls, signals: Signals, shares: Mapping[str, float]) -> "Combined":
        """Scale the signals so that equal shares have an equal effect on which rows are nearest."""
        used = signals.only(*(name for name in signals.by_name if shares.get(name)))
        factors = {name: shares[name] for name in used.by_name}
        total = sum(factors.values())
        bonus = tuning.DIRECT_LINK * (factors["links"] / total) ** 2 if "links" in factors else 0
        if len(factors) > 1:
            sample = used.sample(tuning.SMALL_SAMPLE)
            factors = {name: factors[name] / _contrast(sample.vectors(name)) for name in factors}
        return cls(used, shares, factors, bonus)

    def stacked(self, vectors: Mapping[str, Any] | None = None, size: int = 0) -> StackedVectors:
        """Return the rows whose dot products are the cosine's part, or those of `size` others."""
        if vectors is None:
            vectors = {name: self.signals.vectors(name) for name in self.factors}
        stacked = StackedVectors.of(vectors, self.factors, size or self.signals.size)
        squares = stacked.squared_lengths()
        return stacked.scaled(
            np.sqrt((1 - self.link_bonus) / np.where(squares > 1e-9, squares, np.inf))
        )

    def bonuses(self) -> sparse.csr_array:
        """Return the links' part, for each linked pair of rows."""
        links = self.signals.by_name.get("links")
        if not isinstance(links, LinkSignal):
            return sparse.csr_array((self.signals.size,) * 2, dtype=np.float32)
        return links.either_way[links.rows][:, links.rows].sqrt() * np.float32(self.link_bonus)

    def measure(self) -> "DotMeasure":
        """Return the similarity of any two rows."""
        from .vector_measures import DotMeasure

        return DotMeasure(*self.stacked(), self.bonuses())

    def neighbors(self, threads: int | None) -> sparse.csr_array:
        """Return a row for each row, with its similarity to its neighbours."""
        return nearest(self.measure(), self._count(self.signals.size), threads)

    def by_chance(
        self, topics: np.ndarray, rng: np.random.Generator, threads: int | None
    ) -> sparse.csr_array:
        """Return each row's neighbours in its own topic, once that has been shuffled.

        Rows of topic -1 have none.
        """
        from .vector_measures import DotMeasure

        shuffled = self._replace(signals=self.signals.shuffled(rng, topics + 1))
        stacked, bonuses, found = shuffled.stacked(), shuffled.bonuses(), []
        for rows in filter(len, rows_by_label(topics, topics.max(initial=-1) + 1)):
            terms, vectors = stacked.take(rows)
            measure = DotMeasure(used_columns(terms)[1], vectors, bonuses[rows][:, rows])
            edges = nearest(measure, self._count(len(topics)), threads).tocoo()
            found.append((rows[edges.row], rows[edges.col], edges.data))
        return as_matrix(found, len(topics))

    def _count(self, size: int) -> int:
        return min(neighbor_count(size), self.most_neighbors or size)


def neighbor_count(size: int) -> int:
    """Return how many neighbours each of `size` rows gets."""
    wanted = max(round(tuning.NEIGHBORS_PER_ROOT * size**0.5), tuning.FEWEST_NEIGHBORS)
    return max(min(wanted, tuning.MOST_NEIGHBORS, size // 2), 1)


def _contrast(vectors: Any) -> float:
    """Return how much greater a row's dot product is with its nearest rows than with any."""
    from .._support.products import gram_matrix

    products, count = gram_matrix(vectors), neighbor_count(vectors.shape[0])
    np.fill_diagonal(products, 0)
    top = np.sort(products, axis=1)[:, -count:]  # among many zeros, partition is slower
    leads = (top.mean(axis=1) - products.mean(axis=1))[top.max(axis=1) > 0]
    return max(float(leads.sum() / max(len(leads), 1)), tuning.LEAST_SIMILARITY)

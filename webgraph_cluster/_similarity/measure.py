"""What every measure offers: similarities a block of rows at a time, or all at once."""

from abc import ABC, abstractmethod

import numpy as np

from .._support.errors import counted
from .._support.memory import require_memory
from .._support.parallel import blocks, map_threads

BLOCK_ROWS = 128


class Measure(ABC):
    """A symmetric similarity among pages that are numbered from 0. Higher is closer."""

    size: int
    rounding = 0.0  # by how much `quick_block` may tell equal pairs apart

    @abstractmethod
    def fill(self, rows: np.ndarray, out: np.ndarray) -> None:
        """Write the similarities of `rows` to as many of the first pages as `out` has columns."""

    def for_rows(self, rows: np.ndarray) -> "Measure":
        """Return a measure that is right for `rows`, and may be quicker to set up."""
        return self

    def block(self, rows: np.ndarray) -> np.ndarray:
        """Return the similarities of `rows` to all pages."""
        out = np.empty((len(rows), self.size), np.float32)
        self.fill(rows, out)
        return out

    def quick_block(self, rows: np.ndarray) -> np.ndarray:
        """Return the same, but for a last digit that may depend on which rows are asked for."""
        return self.block(rows)

    def among(self, rows: np.ndarray, threads: int | None = None) -> np.ndarray:
        """Return the similarities among `rows`, in their order."""
        if 2 * len(rows) > self.size:
            return self.matrix(threads)[np.ix_(rows, rows)]
        out = np.empty((len(rows), len(rows)), np.float32)

        def fill_band(band: slice) -> None:
            out[band] = self.block(rows[band])[:, rows]

        for _ in map_threads(fill_band, blocks(len(rows), BLOCK_ROWS), "Similarities", threads):
            pass
        return np.maximum(out, out.T)

    def matrix(self, threads: int | None = None) -> np.ndarray:
        """Return all similarities, exactly symmetric."""
        require_matrix_memory(self.size, 4)
        out = np.empty((self.size, self.size), np.float32)

        def fill_band(band: slice) -> None:
            lower = out[band, : band.stop]
            self.fill(np.arange(band.start, band.stop), lower)
            out[: band.start, band] = lower[:, : band.start].T
            out[band, band] = np.tril(out[band, band]) + np.tril(out[band, band], -1).T

        for _ in map_threads(fill_band, blocks(self.size, BLOCK_ROWS), "Similarities", threads):
            pass
        return out


class StoredMeasure(Measure):
    """Similarities that are already in an array."""

    def __init__(self, similarities: np.ndarray) -> None:
        self.size, self.similarities = len(similarities), similarities

    def fill(self, rows: np.ndarray, out: np.ndarray) -> None:
        out[:] = self.similarities[rows, : out.shape[1]]


class CenteredMeasure(Measure):
    """A measure less each page's `offset`: by how much it is more like all pages than usual."""

    def __init__(self, measure: Measure, offsets: np.ndarray) -> None:
        self.size, self.measure, self.offsets = measure.size, measure, offsets.astype(np.float32)

    def fill(self, rows: np.ndarray, out: np.ndarray) -> None:
        self.measure.fill(rows, out)
        out -= self.offsets[rows, None] + self.offsets[: out.shape[1]]


def require_matrix_memory(size: int, bytes_per_pair: int) -> None:
    """Refuse work on all pairs of pages at once if it cannot fit in memory."""
    require_memory(
        size * size * bytes_per_pair,
        f"A dense matrix for {counted(size, 'page')}",
        "Take a subgraph, or use add_similarity_edges, average_link or cluster, which need none.",
    )

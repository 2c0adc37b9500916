"""Moving each row to the cluster whose other members it is most like.

A row is left out of its own cluster while it is judged. Otherwise its rare terms would hold
it wherever it first fell, which is why plain k-means stalls on short text.
"""

import numpy as np

from ... import _tuning as tuning
from ..._features.stacked import Features
from ..._features.tfidf import document_frequency
from ..._support.compiled import csr_arrays, kernel
from ..._support.matrices import indicator, shuffled_runs, squared_lengths
from ..._support.parallel import blocks

_MAX_CELLS = 2**27
# The kernel returns after this many rows × clusters, so that it can be interrupted.
_CELLS_PER_CALL = 2_000_000


def refined(features: Features, labels: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """Place the rows that are in no cluster, and move all until they settle."""
    if features.size <= tuning.MANY_PAGES:
        return Refiner(features, labels, k).sweep(rng.permutation(features.size), 10)
    return Refiner(features, labels, k).sweep(shuffled_runs(features.size, rng), 2)


class Refiner:
    """The sums of each cluster's rows, kept up to date as rows move. -1 is no cluster."""

    def __init__(self, features: Features, labels: np.ndarray, k: int) -> None:
        terms, vectors = features
        if terms.shape[1] * k > _MAX_CELLS:
            commonest = np.argsort(-document_frequency(terms), kind="stable")[: _MAX_CELLS // k]
            terms = terms[:, np.sort(commonest)]
        self.labels = labels.astype(np.int64)
        self.sizes = np.bincount(labels[labels >= 0], minlength=k)
        members = indicator(labels, k)
        sums = (members @ terms).T.toarray(order="C"), np.ascontiguousarray((members @ vectors).T)
        own = np.array([squared_lengths(terms), np.square(vectors).sum(axis=1)], np.float64)
        squares = np.array([np.einsum("tk,tk->k", part, part, dtype=np.float64) for part in sums])
        # Each part's cosine counts by its share of the rows' length.
        self._arrays = (
            *csr_arrays(terms),
            *(np.ascontiguousarray(vectors), *sums, own, squares, np.sqrt(own.mean(axis=1))),
        )

    def sweep(self, order: np.ndarray, count: int) -> np.ndarray:
        """Visit the rows in `order` up to `count` times, and return the labels."""
        scores = np.empty((1, len(self.sizes)))
        for _ in range(count):
            moves = sum(
                _visit(*self._arrays, self.labels, self.sizes, order[block], scores, True)
                for block in blocks(len(order), _CELLS_PER_CALL // len(self.sizes) + 1)
            )
            if moves * 500 <= len(order):
                break
        return self.labels

    def scores(self, rows: np.ndarray) -> np.ndarray:
        """Return how alike each of `rows` is to the other members of each cluster."""
        scores = np.empty((len(rows), len(self.sizes)))
        _visit(*self._arrays, self.labels, self.sizes, rows, scores, False)
        return scores


@kernel
def _visit(
    starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    vectors: np.ndarray,
    term_sums: np.ndarray,
    vector_sums: np.ndarray,
    own: np.ndarray,
    squares: np.ndarray,
    shares: np.ndarray,
    labels: np.ndarray,
    sizes: np.ndarray,
    rows: np.ndarray,
    scores: np.ndarray,
    move: bool,
) -> int:
    """Score `rows` against all clusters. If `move`, move each to its best, and count the moves.

    `starts`, `columns` and `values` are the sparse features as CSR, and `vectors` the dense ones.
    `term_sums` and `vector_sums` hold their sums, with a column for each cluster. The next three
    have a row for the sparse part and one for the dense: `own` holds each row's squared length,
    `squares` each cluster sum's, and `shares` the part's weight. `labels` and `sizes` are kept
    up to date. `scores` gets a row for each of `rows` or, when moving, is one row of scratch.
    """
    k, moves = len(sizes), 0
    dots = np.empty((2, k), np.float32)
    term_dots, vector_dots = dots[0], dots[1]
    for place, row in enumerate(rows):
        dots[:] = 0
        for entry in range(starts[row], starts[row + 1]):
            column, value = columns[entry], values[entry]
            for cluster in range(k):
                term_dots[cluster] += value * term_sums[column, cluster]
        for axis in range(vectors.shape[1]):
            value = vectors[row, axis]
            for cluster in range(k):
                vector_dots[cluster] += value * vector_sums[axis, cluster]
        old, score = labels[row], scores[0 if move else place]
        score[:] = 0
        for part in range(2):
            if not own[part, row]:
                continue
            for cluster in range(k):
                dot, square = np.float64(dots[part, cluster]), squares[part, cluster]
                if cluster == old:
                    dot, square = dot - own[part, row], square - 2 * dot + own[part, row]
                if square > 1e-3 * own[part, row]:
                    score[cluster] += shares[part] * dot / np.sqrt(square)
        new = int(np.argmax(score))
        if not move or (old >= 0 and (sizes[old] == 1 or score[new] <= score[old] + 1e-6)):
            continue
        for cluster, sign in ((old, -1), (new, 1)):
            if cluster < 0:
                continue
            sizes[cluster] += sign
            for part in range(2):
                squares[part, cluster] += 2 * sign * dots[part, cluster] + own[part, row]
            for entry in range(starts[row], starts[row + 1]):
                term_sums[columns[entry], cluster] += sign * values[entry]
            for axis in range(vectors.shape[1]):
                vector_sums[axis, cluster] += sign * vectors[row, axis]
        labels[row] = new
        moves += 1
    return moves

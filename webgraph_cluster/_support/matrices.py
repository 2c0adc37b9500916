"""Small operations on the rows of sparse and dense matrices."""

import numpy as np
from scipy import sparse

_RUNS = 8_192


def squared_lengths(vectors: sparse.csr_array) -> np.ndarray:
    """Return the squared length of each row. scikit-learn's would cost seconds to import."""
    squares = np.square(vectors.data, dtype=np.result_type(vectors.dtype, np.float32))
    one_column = squares, np.zeros_like(vectors.indices), vectors.indptr
    return sparse.csr_array(one_column, (vectors.shape[0], 1)) @ np.ones(1, squares.dtype)


def scale_rows(vectors: sparse.csr_array, factors: np.ndarray) -> sparse.csr_array:
    """Return a copy with each row multiplied by its factor."""
    data = vectors.data * factors.astype(vectors.dtype).repeat(np.diff(vectors.indptr))
    return sparse.csr_array(
        (data, vectors.indices.copy(), vectors.indptr.copy()), shape=vectors.shape
    )


def row_maxima(matrix: sparse.csr_array) -> np.ndarray:
    """Return the greatest entry of each row, or 0."""
    found, is_filled = np.zeros(matrix.shape[0]), np.diff(matrix.indptr) > 0
    found[is_filled] = np.maximum.reduceat(matrix.data, matrix.indptr[:-1][is_filled])
    return found


def row_shares(weights: sparse.csr_array) -> sparse.csr_array:
    """Return a copy whose rows each sum to 1, or are empty."""
    return scale_rows(sparse.csr_array(weights), 1 / np.maximum(weights.sum(axis=1), 1e-30))


def balanced(weights: sparse.csr_array) -> sparse.csr_array:
    """Return a symmetric graph in which each row gives its neighbours a weight of 1 in all."""
    shares = row_shares(weights.astype(np.float32))
    return sparse.csr_array(shares + shares.T)


def scale_columns(vectors: sparse.csr_array, factors: np.ndarray) -> sparse.csr_array:
    """Return the rows with each column multiplied by its factor."""
    data = vectors.data * factors.astype(vectors.dtype)[vectors.indices]
    return sparse.csr_array((data, vectors.indices, vectors.indptr), shape=vectors.shape)


def unit_rows(vectors: sparse.csr_array) -> sparse.csr_array:
    """Return a copy whose rows have unit length, or are empty."""
    squares = squared_lengths(vectors)
    floats = vectors.astype(squares.dtype, copy=False)
    return scale_rows(floats, np.where(squares > 0, squares, 1) ** -0.5)


def indicator(labels: np.ndarray, n_labels: int) -> sparse.csr_array:
    """Return a row for each label, with 1 at the items that bear it. Negative ones have none."""
    items = np.flatnonzero(labels >= 0).astype(np.int32)
    return sparse.csr_array(
        (np.ones(len(items), np.float32), (labels[items].astype(np.int32), items)),
        shape=(n_labels, len(labels)),
    )


def strongest(
    sources: np.ndarray, targets: np.ndarray, weights: np.ndarray, size: int
) -> sparse.csr_array:
    """Return a symmetric matrix with the greatest weight of each pair of different rows."""
    order = np.argsort(-weights, kind="stable")
    order = order[(sources[order] != targets[order]) & (weights[order] > 0)]
    pairs = np.sort(np.array([sources, targets], np.int32)[:, order], axis=0)
    # A sparse array would add up the repeats of a pair.
    first = np.unique(pairs[0] * np.int64(size) + pairs[1], return_index=True)[1]
    upper = sparse.csr_array((weights[order][first], tuple(pairs[:, first])), (size, size))
    return sparse.csr_array(upper + upper.T)


def spread_rows(matrix: sparse.csr_array, rows: np.ndarray, size: int) -> sparse.csr_array:
    """Return a square matrix of `size` rows that holds `matrix` among `rows`, which are sorted."""
    starts = matrix.indptr[np.searchsorted(rows, np.arange(size + 1))]
    columns = rows.astype(matrix.indices.dtype)[matrix.indices]
    return sparse.csr_array((matrix.data, columns, starts), (size, size))


def renumbering(columns: np.ndarray, width: int) -> sparse.csr_array:
    """Return the matrix that moves each column to the one given for it, or drops it for -1."""
    old = np.flatnonzero(columns >= 0).astype(np.int32)
    place = old, columns[old].astype(np.int32)
    return sparse.csr_array((np.ones(len(old), np.float32), place), shape=(len(columns), width))


def sample_rows(size: int, limit: int, rng: np.random.Generator) -> np.ndarray:
    """Return at most `limit` of ``range(size)``, in order."""
    return np.arange(size) if size <= limit else np.sort(rng.choice(size, limit, replace=False))


def lowest(sample_keys: np.ndarray, limit: int) -> np.ndarray:
    """Return the places of at most `limit` lowest keys, in order."""
    return np.sort(np.argsort(sample_keys, kind="stable")[:limit])


def shuffled_runs(size: int, rng: np.random.Generator) -> np.ndarray:
    """Shuffle ``range(size)``, in short runs if it is large, since near rows share a cache."""
    if (length := size // _RUNS + 1) == 1:
        return rng.permutation(size)
    runs = rng.permutation(-(-size // length))[:, None] * length + np.arange(length)
    return runs[runs < size]


def used_columns(matrix: sparse.csr_array) -> tuple[np.ndarray, sparse.csr_array]:
    """Return the columns that hold any entry, and the matrix of those alone."""
    is_used = np.zeros(matrix.shape[1], bool)
    is_used[matrix.indices] = True
    used, numbers = np.flatnonzero(is_used), np.empty(matrix.shape[1], matrix.indptr.dtype)
    numbers[used] = np.arange(len(used))
    arrays = matrix.data, numbers[matrix.indices], matrix.indptr
    return used, sparse.csr_array(arrays, shape=(matrix.shape[0], len(used)))


def cosines_with_others(
    products: np.ndarray, lengths: np.ndarray, squares: np.ndarray, homes: np.ndarray
) -> np.ndarray:
    """Return x·S / |S| for each row x and each group's sum S, with x taken out of its own.

    Otherwise a row's rare terms would make it fit any group that held it. `products` holds x·S,
    `lengths` |S|, `squares` x·x, and `homes` the group whose sum holds each row, if any.
    """
    cosines = products / np.where(lengths > 0, lengths, np.inf)
    rows = np.flatnonzero(homes >= 0)
    product, own = products[rows, homes[rows]], squares[rows]
    rest = lengths[homes[rows]] ** 2 - 2 * product + own
    # What rounding leaves of a row that is alone in its group is no company.
    rest = np.where(rest > 1e-3 * own, rest, np.inf)
    cosines[rows, homes[rows]] = np.clip((product - own) / np.sqrt(rest), -1, 1)
    return cosines


def unit(points: np.ndarray) -> np.ndarray:
    """Return rows of unit length, or of zeros."""
    lengths = np.linalg.norm(points, axis=1, keepdims=True)
    return points / np.where(lengths > 1e-9, lengths, np.inf).astype(points.dtype)


def rows_by_label(labels: np.ndarray, n_labels: int) -> list[np.ndarray]:
    """Return the rows that bear each label, in order."""
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.searchsorted(labels[order], np.arange(n_labels)))[1:]


def evenly_spaced(rows: np.ndarray, limit: int) -> np.ndarray:
    """Return at most `limit` of `rows`, from all along them."""
    return rows[:: -(-len(rows) // limit) or 1]

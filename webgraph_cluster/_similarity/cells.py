"""Approximate nearest pages, from an inverted file.

Each page is compared with the pages of a few cells, and with those that share its rare terms.
"""

from functools import partial

import numpy as np
from scipy import sparse

from .._features.stacked import StackedVectors
from .._support.compiled import kernel
from .._support.kmeans import kmeans, reproducible
from .._support.matrices import evenly_spaced, rows_by_label, sample_rows, unit, used_columns
from .._support.parallel import blocks, map_threads
from .._support.products import add_products, padded
from .._support.top import best_columns
from .rare_terms import RareTerms

_DIMENSIONS = 64
# The main directions come from this many pages, and from the weightiest of their terms.
_DIRECTION_SAMPLE, _DIRECTION_TERMS = 10_000, 20_000
_PAGES_PER_CELL = 400
_SAMPLE_PER_CELL = 30
_PROBES = 12
_QUERIES_AT_ONCE = 1_024
# Equal pages cannot be parted by k-means, so a larger cell is cut into slices.
_LARGEST_CELL = 4_000


def approximate_nearest(
    stacked: StackedVectors, bonuses: sparse.csr_array, k: int, threads: int | None
) -> tuple[np.ndarray, np.ndarray]:
    """Return each row's `k` highest dot products that were found, and with which rows, or -1.

    Each pair that has one of the `bonuses` is compared too, and gets that on top.
    """
    with reproducible():
        members, visitors = _cells(stacked, threads)
        scores = np.zeros((stacked.size, k), np.float32)
        others = np.full((stacked.size, k), -1, np.int64)
        _merge(scores, others, np.arange(stacked.size), _with_products(bonuses, stacked))

        def search(cell: int) -> sparse.csr_array:
            return _search(stacked, visitors[cell], members[cell], k)

        results = map_threads(search, range(len(members)), "Neighbours", threads)
        for rows, found in zip(visitors, results, strict=True):
            _merge(scores, others, rows, found)
    if len(members) < 2:
        return scores, others
    index, bands = RareTerms(stacked), blocks(stacked.size, _QUERIES_AT_ONCE)
    lookups = map_threads(partial(index.candidates, k=k), bands, "Neighbours", threads)
    for band, candidates in zip(bands, lookups, strict=True):
        _merge(scores, others, np.arange(band.start, band.stop), candidates)
    return scores, others


def _with_products(bonuses: sparse.csr_array, stacked: StackedVectors) -> sparse.csr_array:
    sources = np.arange(stacked.size).repeat(np.diff(bonuses.indptr))
    products = stacked.pair_products(sources, bonuses.indices).clip(0)
    return sparse.csr_array(
        (bonuses.data + products, bonuses.indices, bonuses.indptr), bonuses.shape
    )


def _cells(
    stacked: StackedVectors, threads: int | None
) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """Return each cell's members, and the rows for which it is among the nearest cells."""
    rows = stacked.filled_rows()
    if len(rows) <= _PROBES * _PAGES_PER_CELL:
        return ([rows], [rows]) if len(rows) else ([], [])
    has_vectors = stacked.vectors.shape[1] > 0
    points = stacked.vectors if has_vectors else _main_directions(stacked.terms)
    points, count = unit(points[rows]), len(rows) // _PAGES_PER_CELL + 1
    sample = points[sample_rows(len(rows), _SAMPLE_PER_CELL * count, np.random.default_rng(0))]
    by_cell = rows_by_label(kmeans(sample, count, 0, max_iter=8), count)
    centers = unit(np.array([sample[own].mean(axis=0) for own in by_cell]))

    def nearest_cells(block: slice) -> np.ndarray:
        return best_columns(points[block] @ centers.T, min(_PROBES, count), -np.inf)

    probes = np.vstack(list(map_threads(nearest_cells, blocks(len(rows), 8_192), "Cells", threads)))
    homes = rows_by_label(probes[:, 0], count)
    guests = [
        found // (probes.shape[1] - 1) for found in rows_by_label(probes[:, 1:].ravel(), count)
    ]
    members, visitors = [], []
    for own, others in zip(homes, guests, strict=True):
        for part in range(slices := -(-len(own) // _LARGEST_CELL)):
            members.append(rows[own[part::slices]])
            visitors.append(rows[np.concatenate([own[part::slices], others[part::slices]])])
    return members, visitors


def _main_directions(terms: sparse.csr_array) -> np.ndarray:
    """Return the rows on the top singular vectors of a sample of them."""
    from sklearn.utils.extmath import randomized_svd

    sample = terms[evenly_spaced(np.arange(terms.shape[0]), _DIRECTION_SAMPLE)]
    used = np.argsort(-sample.sum(axis=0), kind="stable")[:_DIRECTION_TERMS]
    axes = randomized_svd(sample[:, used], _DIMENSIONS, n_iter=4, random_state=0)[2]
    return terms[:, used] @ axes.T


def _search(
    stacked: StackedVectors, queries: np.ndarray, members: np.ndarray, k: int
) -> sparse.csr_array:
    """Return a row for each query, with its best scores among one cell's members."""
    used, terms = used_columns(stacked.terms[members])
    postings, axes = padded(terms.T.tocsr()), stacked.vectors[members].T
    scores, others = [], []
    for block in blocks(len(queries), _QUERIES_AT_ONCE):
        rows = queries[block]
        products = stacked.vectors[rows] @ axes
        add_products(stacked.terms[rows][:, used], postings, products)
        # A cell's members are its first queries.
        itself = np.arange(block.start, min(block.stop, len(members)))
        products[itself - block.start, itself] = 0
        best = best_columns(products, k, 0.0)
        scores.append(np.where(best >= 0, np.take_along_axis(products, best, 1), 0))
        others.append(members[best])
    found = np.vstack(scores).ravel(), np.vstack(others).ravel(), k * np.arange(len(queries) + 1)
    return sparse.csr_array(found, shape=(len(queries), stacked.size))


def _merge(
    scores: np.ndarray, others: np.ndarray, rows: np.ndarray, found: sparse.csr_array
) -> None:
    _insert(scores, others, rows, found.indptr, found.indices, found.data)


@kernel
def _insert(
    scores: np.ndarray,
    others: np.ndarray,
    rows: np.ndarray,
    starts: np.ndarray,
    new_others: np.ndarray,
    new_scores: np.ndarray,
) -> None:
    """Insert more neighbours into the lists of `rows`, which run from best to worst.

    The last three arrays are a CSR matrix of scores, with a row for each of `rows`.
    """
    for place, row in enumerate(rows):
        for entry in range(starts[place], starts[place + 1]):
            score, slot = new_scores[entry], scores.shape[1] - 1
            if score <= scores[row, slot] or new_others[entry] in others[row]:
                continue
            while slot and scores[row, slot - 1] < score:
                scores[row, slot], others[row, slot] = scores[row, slot - 1], others[row, slot - 1]
                slot -= 1
            scores[row, slot], others[row, slot] = score, new_others[entry]

"""The highest scores in each row of a block."""

import numpy as np
from scipy import sparse

from .compiled import csr_arrays, kernel


def best_columns(scores: np.ndarray, count: int, floor: float, slack: float = 0.0) -> np.ndarray:
    """Return each row's `count` best columns above `floor`, best first, padded with -1.

    Ties go to the lower column, which ``argpartition`` does not promise. A score must beat the
    last that is kept by more than `slack`.
    """
    best = np.full((len(scores), count), -1)
    _fill_best(np.ascontiguousarray(scores), float(floor), slack, best)
    return best


def best_entries(scores: sparse.csr_array, count: int) -> sparse.csr_array:
    """Keep each row's `count` highest entries above 0. Ties go to the lower column."""
    return best_products(sparse.eye_array(scores.shape[0], format="csr"), scores, count)


def best_products(left: sparse.csr_array, right: sparse.csr_array, count: int) -> sparse.csr_array:
    """Return ``best_entries(left @ right, count)``, without ever holding the whole product.

    Negative entries of `right` count as 0, and `left` must have none.
    """
    size, width = left.shape[0], right.shape[1]
    columns, scores = np.zeros((size, count), np.int32), np.zeros((size, count), np.float32)
    if count:
        scratch = np.zeros(width, np.float32), np.empty(width + 1, np.uint32)
        _fill_best_products(*_as_float32(left), *_as_float32(right), *scratch, columns, scores)
    is_kept = scores > 0
    starts = np.append(0, is_kept.sum(axis=1).cumsum()).astype(left.indptr.dtype)
    found = sparse.csr_array((scores[is_kept], columns[is_kept], starts), (size, width))
    found.sort_indices()
    return found


def _as_float32(matrix: sparse.csr_array) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    starts, columns, values = csr_arrays(matrix)
    return starts, columns, values.astype(np.float32, copy=False)


@kernel
def _fill_best(scores: np.ndarray, floor: float, slack: float, best: np.ndarray) -> None:
    """Write the columns of each row's best scores into `best`, which has a row of -1 for each."""
    last = best.shape[1] - 1
    for row in range(len(best) if last >= 0 else 0):
        line, kept, filled, bar = scores[row], best[row], 0, floor
        for column in range(len(line)):
            if line[column] > bar:
                place = filled if filled < last else last
                while place and line[kept[place - 1]] < line[column]:
                    kept[place] = kept[place - 1]
                    place -= 1
                kept[place] = column
                filled += 1
                if filled > last:
                    bar = line[kept[last]] + slack


@kernel
def _fill_best_products(
    starts: np.ndarray,
    terms: np.ndarray,
    values: np.ndarray,
    posting_starts: np.ndarray,
    documents: np.ndarray,
    posting_values: np.ndarray,
    sums: np.ndarray,
    touched: np.ndarray,
    columns: np.ndarray,
    scores: np.ndarray,
) -> None:
    """Multiply two CSR matrices, rows by terms and terms by documents, and keep each row's best.

    `sums` has a zero for each document, and `touched` one entry more. The best documents and their
    scores go into `columns` and `scores`, which have a row of zeros for each row.
    """
    last = scores.shape[1] - 1
    for row in range(len(scores)):
        count = np.uint64(0)
        for entry in range(starts[row], starts[row + 1]):
            term, value = terms[entry], values[entry]
            for posting in range(posting_starts[term], posting_starts[term + 1]):
                product, document = value * posting_values[posting], documents[posting]
                if product > 0:
                    so_far, touched[count] = sums[document], document
                    count += np.uint64(so_far == 0)
                    sums[document] = so_far + product
        kept, best, filled = columns[row], scores[row], 0
        for entry in range(count):
            document = touched[entry]
            score, sums[document] = sums[document], 0
            if score < best[last] or (score == best[last] and document > kept[last]):
                continue
            place = filled if filled < last else last
            while place and (
                best[place - 1] < score or (best[place - 1] == score and kept[place - 1] > document)
            ):
                best[place], kept[place] = best[place - 1], kept[place - 1]
                place -= 1
            best[place], kept[place] = score, document
            filled += 1

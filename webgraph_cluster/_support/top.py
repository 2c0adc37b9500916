"""The highest scores in each row of a block."""

import numpy as np
from scipy import sparse

from .compiled import kernel


@kernel
def best_columns(scores: np.ndarray, count: int, floor: float) -> np.ndarray:
    """Return each row's `count` best columns above `floor`, best first, padded with -1.

    Ties go to the lower column, which ``argpartition`` does not promise.
    """
    best = np.full((len(scores), count), -1, np.int64)
    for row in range(len(scores)):
        line, kept, filled, bar = scores[row], best[row], 0, floor
        for column in range(len(line)):
            if line[column] > bar:
                place = min(filled, count - 1)
                while place and line[kept[place - 1]] < line[column]:
                    kept[place] = kept[place - 1]
                    place -= 1
                kept[place] = column
                filled = min(filled + 1, count)
                if filled == count:
                    bar = line[kept[-1]]
    return best


def best_entries(
    scores: sparse.csr_array, count: int, *, ties_in_order: bool = True
) -> sparse.csr_array:
    """Keep each row's `count` highest entries above 0.

    Ties go to the lower column or, which saves sorting, to the entry that is stored first.
    """
    scores = scores.sorted_indices() if ties_in_order else scores.copy()
    scores.data = np.where(_are_best(scores.indptr, scores.data, count), scores.data, 0)
    scores.eliminate_zeros()
    return scores


@kernel
def _are_best(starts: np.ndarray, values: np.ndarray, count: int) -> np.ndarray:
    """Mark the best entries of a CSR matrix, given as its row starts and its values."""
    is_best = np.zeros(len(values), np.bool_)
    for row in range(len(starts) - 1):
        line = values[starts[row] : starts[row + 1]]
        for place in best_columns(line.reshape(1, -1), count, 0.0)[0]:
            if place >= 0:
                is_best[starts[row] + place] = True
    return is_best

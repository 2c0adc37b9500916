"""The highest scores in each row of a block."""

import numpy as np
from scipy import sparse

from .compiled import kernel


def best_columns(scores: np.ndarray, count: int, floor: float, slack: float = 0.0) -> np.ndarray:
    """Return each row's `count` best columns above `floor`, best first, padded with -1.

    Ties go to the lower column, which ``argpartition`` does not promise. A score must beat the
    last that is kept by more than `slack`.
    """
    starts = np.arange(len(scores) + 1) * scores.shape[1]
    best = np.full((len(scores), count), -1)
    _fill_best(starts, np.ascontiguousarray(scores).ravel(), float(floor), slack, best)
    return best


def best_entries(
    scores: sparse.csr_array, count: int, *, ties_in_order: bool = True
) -> sparse.csr_array:
    """Keep each row's `count` highest entries above 0.

    Ties go to the lower column or, which saves sorting, to the entry that is stored first.
    """
    scores = scores.sorted_indices() if ties_in_order else scores.copy()
    starts, best = scores.indptr.astype(np.int64), np.full((scores.shape[0], count), -1)
    _fill_best(starts, scores.data, 0.0, 0.0, best)
    is_best = np.zeros(scores.nnz, bool)
    is_best[(best + starts[:-1, None])[best >= 0]] = True
    scores.data[~is_best] = 0
    scores.eliminate_zeros()
    return scores


@kernel
def _fill_best(
    starts: np.ndarray, values: np.ndarray, floor: float, slack: float, best: np.ndarray
) -> None:
    """Write the places of each row's best values into `best`, which has a row of -1 for each.

    Row r is ``values[starts[r] : starts[r + 1]]``.
    """
    last = best.shape[1] - 1
    for row in range(len(best) if last >= 0 else 0):
        line, kept, filled, bar = values[starts[row] : starts[row + 1]], best[row], 0, floor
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

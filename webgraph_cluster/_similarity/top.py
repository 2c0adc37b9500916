"""The highest scores in each row of a block."""

import numpy as np

from .._support.compiled import kernel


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

"""Points that fill a circle."""

import numpy as np

_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


def sunflower(count: int) -> np.ndarray:
    """Return points spread evenly over the unit disc, from the middle outwards."""
    ranks = np.arange(count)
    radii = np.sqrt(ranks / max(count - 0.5, 1))
    return radii[:, None] * np.column_stack(
        [np.cos(ranks * _GOLDEN_ANGLE), np.sin(ranks * _GOLDEN_ANGLE)]
    )

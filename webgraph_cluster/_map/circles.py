"""Circles for clusters, and points that fill a circle."""

import numpy as np

_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
_STEPS = 300
# Pictures are wider than high, and so are names.
_STRETCH = np.array([1.0, 1.8])


def pack_circles(radii: np.ndarray, ties: np.ndarray) -> np.ndarray:
    """Return the centres of circles that do not overlap, with strongly tied ones close."""
    positions = sunflower(len(radii)) * np.sqrt(np.square(radii).sum()) * 2
    pull = ties / np.maximum(ties.sum(axis=1, keepdims=True), 1e-12)
    reach = radii[:, None] + radii
    np.fill_diagonal(reach, 0)
    for step in range(_STEPS):
        heat = max(1 - step / (0.8 * _STEPS), 0)
        toward_ties = pull @ positions - pull.sum(axis=1, keepdims=True) * positions
        positions += heat * (0.15 * toward_ties - 0.02 * _STRETCH * positions)
        offsets = positions[:, None] - positions
        distances = np.maximum(np.linalg.norm(offsets, axis=2), 1e-9)
        overlaps = np.maximum(reach - distances, 0) / distances
        positions += 0.5 * (offsets * overlaps[:, :, None]).sum(axis=1)
    return positions


def sunflower(count: int) -> np.ndarray:
    """Return points spread evenly over the unit disc, from the middle outwards."""
    ranks = np.arange(count)
    radii = np.sqrt(ranks / max(count - 0.5, 1))
    return radii[:, None] * np.column_stack(
        [np.cos(ranks * _GOLDEN_ANGLE), np.sin(ranks * _GOLDEN_ANGLE)]
    )

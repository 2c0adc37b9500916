"""Spreading crowded points into the room around them, as a cartogram does."""

import numpy as np

# Points flow until they are no denser than if they covered this share of the frame.
_COVERED = 0.2
_STEPS = 50


def spread(points: np.ndarray) -> np.ndarray:
    """Return points from 0 to 1 that have flowed away from crowds, smoothly and in order."""
    from scipy.ndimage import gaussian_filter, map_coordinates

    side = int(np.clip(2.5 * np.sqrt(len(points)), 32, 256))
    extent = np.ptp(points, axis=0)
    places = (0.15 + 0.7 * (points - points.min(axis=0)) / np.where(extent > 0, extent, 1)) * side
    limit = len(points) / (_COVERED * (0.7 * side) ** 2)
    for blur in np.geomspace(max(side / 25, 2), 1, _STEPS):
        cells = places.round().astype(int).clip(0, side - 1)
        counts = np.bincount(cells[:, 0] * side + cells[:, 1], minlength=side**2)
        density = gaussian_filter(counts.reshape(side, side) / limit, blur)
        pressure = np.log1p(density**2)
        slopes = [
            map_coordinates(s, places.T, order=1, mode="nearest") for s in np.gradient(pressure)
        ]
        places -= 0.2 * blur**2 * np.column_stack(slopes)
    return places / side

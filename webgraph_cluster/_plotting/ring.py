"""Circles around an empty ellipse, and paths between them that stay clear of every circle.

Each circle has a horizontal band to itself, on the left or on the right. A path keeps to that band
until it is within the ellipse, and the circle's name keeps to it on the outer side.
"""

from typing import NamedTuple

import numpy as np

# Lengths are shares of the picture's height. These are the ellipse's half-width and half-height.
_WIDE, _HIGH = 0.27, 0.56
_LARGEST_RADIUS = 0.07
# Circles take at most this share of the height, and gaps take the rest.
_FILLED = 0.6
# A path's straight end has room for an arrowhead.
_STUB = 0.025


class Ring(NamedTuple):
    """Each circle's centre and radius, and the height of its band."""

    centers: np.ndarray
    radii: np.ndarray
    bands: np.ndarray

    @classmethod
    def of(cls, sizes: np.ndarray, ties: np.ndarray) -> "Ring":
        """Give circles areas in proportion to `sizes`, and put strongly tied ones side by side."""
        order, roots = _seriated(ties), np.sqrt(sizes)
        needs = (_FILLED * roots / roots.sum() + (1 - _FILLED) / len(sizes))[order]
        is_left = needs.cumsum() - needs / 2 < 0.5
        sides = {-1: order[is_left], 1: order[~is_left][::-1]}
        fullest = max(roots[rows].sum() for rows in sides.values())
        radii = roots * min(_FILLED / 2 / fullest, _LARGEST_RADIUS / roots.max())
        centers, bands = np.zeros((len(sizes), 2)), np.zeros(len(sizes))
        for side, rows in sides.items():
            bands[rows] = 2 * radii[rows] + (1 - 2 * radii[rows].sum()) / max(len(rows), 1)
            y = 0.5 - bands[rows].cumsum() + bands[rows] / 2
            widest = _half_width((np.abs(y) - radii[rows]).clip(0))
            centers[rows] = np.column_stack([side * (widest + _STUB + radii[rows]), y])
        return cls(centers, radii, bands)

    def paths(self, pairs: np.ndarray, widths: np.ndarray) -> np.ndarray:
        """Return six points for each pair of circles: a line, a cubic Bézier curve, and a line.

        The curve's four points lie in the ellipse, and so all of it does.
        """
        own, other = pairs.ravel(), pairs[:, ::-1].ravel()
        x, y = self.centers.T
        is_across = x[own] * x[other] < 0
        # Ends are spread over a circle's inner side, in the order in which they do not cross.
        rise, room = y[other] - y[own], widths.repeat(2) + widths.mean()
        order = np.argsort(np.where(is_across, rise, np.sign(rise) * 3 - rise), kind="stable")
        sines = np.zeros(len(own))
        for circle in np.unique(own):
            ends = order[own[order] == circle]
            sines[ends] = 1.6 * ((room[ends].cumsum() - room[ends] / 2) / room[ends].sum() - 0.5)
        sides, heights = np.sign(x[own]), y[own] + self.radii[own] * sines
        rims = x[own] - sides * self.radii[own] * np.sqrt(1 - sines**2)
        gates = sides * _half_width(heights)
        # A longer arc bends further in, which keeps it off those that it spans.
        spans = np.abs(heights[::2] - heights[1::2]).repeat(2)
        bends = sides * np.where(
            is_across, 0.2 * np.abs(gates), (np.abs(gates) - 0.7 * spans).clip(0)
        )
        points = np.stack([np.column_stack([at, heights]) for at in (rims, gates, bends)], axis=1)
        return np.concatenate([points[::2], points[1::2, ::-1]], axis=1)


def _half_width(heights: np.ndarray) -> np.ndarray:
    return _WIDE * np.sqrt(1 - (heights / _HIGH) ** 2)


def _seriated(ties: np.ndarray) -> np.ndarray:
    """Return the leaves of an average-link tree, with the most tied next to each other."""
    from scipy.cluster.hierarchy import leaves_list, linkage
    from scipy.spatial.distance import squareform

    if len(ties) < 3:
        return np.arange(len(ties))
    roots = np.sqrt(np.maximum(ties.sum(axis=1), 1))
    distances = squareform(1 - ties / np.outer(roots, roots), checks=False).clip(0)
    return leaves_list(linkage(distances, "average", optimal_ordering=True))

"""Where each page of a clustering is."""

from typing import NamedTuple

import numpy as np


class Placement(NamedTuple):
    """Arrays with an entry for each page. -1 stands for no cluster."""

    labels: np.ndarray
    scores: np.ndarray
    runners_up: np.ndarray
    # Whether the model was fitted on the page where it is, as against `assign` having put it
    # there. A settled page in no cluster was set aside by the user.
    settled: np.ndarray

    @classmethod
    def nowhere(cls, size: int) -> "Placement":
        """Return the placement of pages that are in no cluster."""
        return cls(np.full(size, -1), np.zeros(size), np.full(size, -1), np.zeros(size, bool))

    def take(self, rows: np.ndarray) -> "Placement":
        """Return a copy of the entries at `rows`. A row of -1 gives a page in no cluster."""
        arrays = zip(self, Placement.nowhere(1), strict=True)
        return Placement(*(np.concatenate(both)[rows] for both in arrays))

    @property
    def homes(self) -> np.ndarray:
        """The cluster whose sums hold each page."""
        return np.where(self.settled, self.labels, -1)

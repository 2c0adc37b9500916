"""Where each page of a clustering is."""

from typing import NamedTuple

import numpy as np

# The home of a page that was judged to be in no cluster, by the user or by the default method.
ASIDE = -2


class Placement(NamedTuple):
    """Arrays with an entry for each page. -1 stands for no cluster."""

    labels: np.ndarray
    scores: np.ndarray
    runners_up: np.ndarray
    # The cluster whose sums of vectors include each page. That is -1 for a page that `assign`
    # placed, and `ASIDE` for one that must stay unplaced.
    homes: np.ndarray
    # 1 where the cluster's name is true of a page, 0 where it is not, and -1 if it was not checked.
    covered: np.ndarray
    is_pinned: np.ndarray  # the user put it where it is, so later clusterings leave it there

    @classmethod
    def nowhere(cls, size: int) -> "Placement":
        """Return the placement of pages that are in no cluster."""
        labels, runners_up, homes = np.full((3, size), -1)
        covered = np.full(size, -1, np.int8)
        return cls(labels, np.zeros(size), runners_up, homes, covered, np.zeros(size, bool))

    def take(self, rows: np.ndarray) -> "Placement":
        """Return a copy of the entries at `rows`. A row of -1 gives a page in no cluster."""
        arrays = zip(self, Placement.nowhere(1), strict=True)
        return Placement(*(np.concatenate(both)[rows] for both in arrays))

    def renumbered(self, numbers: np.ndarray) -> "Placement":
        """Return a copy in which cluster n has the number ``numbers[n]``."""
        # As indexes, -2 and -1 pick the last two entries, and so stay as they are.
        new = np.append(numbers, [ASIDE, -1])
        labels, runners_up = new[self.labels], new[self.runners_up]
        runners_up[runners_up == labels] = -1
        return self._replace(labels=labels, runners_up=runners_up, homes=new[self.homes])

    @property
    def voters(self) -> np.ndarray:
        """The cluster for which each page votes, when its links help to place another page."""
        return np.where(self.homes >= 0, self.homes, self.labels)

"""Joining groups, to meet a count or a smallest size."""

import heapq

import numpy as np
from scipy import sparse

from ..._links.louvain import between_groups


class Merger:
    """Joins groups of a graph's rows, each time where modularity loses least (Clauset et al. 2004).

    Rows with a label of -1 stay out.
    """

    def __init__(self, graph: sparse.csr_array, labels: np.ndarray, resolution: float) -> None:
        between = between_groups(graph, labels + 1)[1:, 1:].astype(np.float64)
        self.labels, self.sizes = labels, np.bincount(labels + 1)[1:].tolist()
        self.volumes = between.sum(axis=1).tolist()
        self.penalty = resolution / max(sum(self.volumes), 1e-30)
        self.joined_to = np.arange(len(self.sizes))
        # The weight from each group that is left to each other.
        self.ties: dict[int, dict[int, float]] = {g: {} for g, n in enumerate(self.sizes) if n}
        pairs = between.tocoo()
        for a, b, tie in zip(*(part.tolist() for part in (*pairs.coords, pairs.data)), strict=True):
            if a != b:
                self.ties[a][b] = self.ties[b][a] = tie

    def absorb(self, least: float) -> "Merger":
        """Join each group of under `least` rows to a neighbour, smallest first, or drop it."""
        waiting = sorted((self.sizes[group], group) for group in self.ties)
        while waiting and waiting[0][0] < least:
            size, group = heapq.heappop(waiting)
            if group not in self.ties or size != self.sizes[group]:
                continue
            if self.ties[group]:
                kept = max(self.ties[group], key=lambda other: self._gain(group, other))
                self._join(kept, group)
                heapq.heappush(waiting, (self.sizes[kept], kept))
            else:
                del self.ties[group]
                self.joined_to[group] = -1
        return self

    def reduce(self, count: int, *, connected: bool) -> "Merger":
        """Join groups until `count` are left or, if they must stay `connected`, none are tied."""
        pairs = sorted((-self._gain(a, b), a, b) for a in self.ties for b in self.ties[a] if a < b)
        smallest = sorted((self.volumes[group], group) for group in self.ties)
        while len(self.ties) > count:
            while pairs and not self._is_current(*pairs[0]):
                heapq.heappop(pairs)
            options = pairs[:1]
            if not connected:
                # Of all pairs with no tie, the two smallest groups lose least.
                a, b = self._two_smallest(smallest)
                options.append((-self._gain(a, b), a, b))
            if not options:
                break
            _, kept, gone = min(options)
            self._join(kept, gone)
            heapq.heappush(smallest, (self.volumes[kept], kept))
            for other in self.ties[kept]:
                heapq.heappush(pairs, (-self._gain(kept, other), kept, other))
        return self

    def result(self) -> np.ndarray:
        """Return each row's group, numbered from 0."""
        roots = np.append(self.joined_to, -1)
        while not np.array_equal(roots[roots], roots):
            roots = roots[roots]
        return renumbered(roots[self.labels])

    def _gain(self, a: int, b: int) -> float:
        return self.ties[a].get(b, 0) - self.penalty * (self.volumes[a] * self.volumes[b])

    def _is_current(self, loss: float, a: int, b: int) -> bool:
        return a in self.ties and b in self.ties and loss == -self._gain(a, b)

    def _two_smallest(self, heap: list[tuple[float, int]]) -> list[int]:
        found: dict[int, float] = {}
        while len(found) < 2:
            volume, group = heapq.heappop(heap)
            if group in self.ties and volume == self.volumes[group]:
                found[group] = volume
        for group, volume in found.items():
            heapq.heappush(heap, (volume, group))
        return list(found)

    def _join(self, kept: int, gone: int) -> None:
        for other, tie in self.ties.pop(gone).items():
            del self.ties[other][gone]
            if other != kept:
                self.ties[kept][other] = self.ties[other][kept] = (
                    self.ties[kept].get(other, 0) + tie
                )
        self.sizes[kept] += self.sizes[gone]
        self.volumes[kept] += self.volumes[gone]
        self.joined_to[gone] = kept


def renumbered(labels: np.ndarray) -> np.ndarray:
    """Close the gaps in some labels. -1 stays."""
    return np.unique(np.append(labels, -1), return_inverse=True)[1][:-1] - 1


def filled(
    graph: sparse.csr_array, labels: np.ndarray, count: int, least: int, is_free: np.ndarray
) -> np.ndarray:
    """Give each of `count` groups `least` rows, from the free ones that are most tied to it."""
    labels, sizes = labels.copy(), np.bincount(labels + 1, minlength=count + 1)[1:]
    for small in np.flatnonzero(sizes < least):
        ties = graph @ (labels == small)
        # Of rows with equal ties, those of the largest group go first.
        for row in np.lexsort((-np.append(sizes, 0)[labels], -ties)).tolist():
            if sizes[small] == least:
                break
            if labels[row] < 0 or (sizes[labels[row]] > least and is_free[row]):
                sizes[labels[row]] -= labels[row] >= 0
                labels[row], sizes[small] = small, sizes[small] + 1
    return labels

"""Learning from the data how far to trust each signal.

A signal that holds topics gives much the same clusters however its pages are reweighted, and
one that holds only noise or small cliques does not.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ... import _tuning as tuning
from ..._features.link_signal import link_vectors
from ..._features.stacked import Features
from ..._support.matrices import sample_rows
from ..._support.parallel import map_threads
from .ensemble import agreement, one_partition
from .refine import Refiner


class Verdict(NamedTuple):
    """How far a signal is trusted, and how much closer it puts pages to their own cluster."""

    trust: float
    contrast: float


class Judge:
    """Judges one signal by the agreement of its own partitions. `links` are those it came from."""

    def __init__(
        self, features: Features, seed: int, threads: int | None, links: sparse.csr_array | None
    ) -> None:
        self.features, self.threads, self.links = features, threads, links
        rng, filled = np.random.default_rng(seed), features.filled_rows()
        self.rows = filled[sample_rows(len(filled), tuning.TRUST_SAMPLE, rng)]
        self.seeds = rng.integers(
            2**31, size=tuning.TRUST_RUNS if len(filled) < tuning.TRUST_SAMPLE else 4
        ).tolist()

    def verdict(self, counts: Sequence[int]) -> Verdict:
        """Return the verdict for finding any of these numbers of clusters."""
        usable = sorted(
            {min(max(k, 2), tuning.TRUST_MAX_CLUSTERS) for k in counts}.intersection(
                range(len(self.rows))
            )
        )
        if not usable:
            return Verdict(0.0, 1.0)
        stability, contrast = np.mean([self._measure(k) for k in usable], axis=0).tolist()
        return Verdict(max(stability, 0) ** tuning.TRUST_POWER, max(contrast, 0.02))

    @cached_property
    def _samples(self) -> list[Features]:
        """The rows for each run, and last the rows as they are."""
        sample, links = self.features.take(self.rows), self.links
        if links is None:
            return [sample] * (len(self.seeds) + 1)

        def from_most_links(seed: int) -> Features:
            # Communities agree with themselves, so they are found afresh for each run.
            rng, kept = np.random.default_rng(seed), links.copy()
            kept.data *= rng.random(kept.nnz) < tuning.KEPT_LINKS
            kept.eliminate_zeros()
            return Features.of(link_vectors(kept, rng)).take(self.rows)

        return [*map_threads(from_most_links, self.seeds, "Communities", self.threads), sample]

    def _measure(self, k: int) -> tuple[float, float]:
        samples = self._samples

        def run(number: int) -> np.ndarray:
            return one_partition(samples[number], k, self.seeds[number], 2)

        runs = list(map_threads(run, range(len(self.seeds)), "Signals", self.threads))
        scores = Refiner(samples[-1], runs[0], k).scores(np.arange(len(self.rows)))
        return agreement(runs), float(np.mean(scores.max(axis=1) - scores.mean(axis=1)))

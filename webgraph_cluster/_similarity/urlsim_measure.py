"""URL-Sim as a measure among pages."""

from collections.abc import Sequence

import numpy as np

from .._urlsim.definition import URLSim
from .._urlsim.kernel import UrlSimScorer
from .measure import Measure


class UrlSimMeasure(Measure):
    """Exact URL-Sim among canonical URLs."""

    def __init__(self, urls: Sequence[str], settings: URLSim) -> None:
        self.size, self.scorer = len(urls), UrlSimScorer.of(urls, settings)

    def fill(self, rows: np.ndarray, out: np.ndarray) -> None:
        self.scorer.fill(rows, out)

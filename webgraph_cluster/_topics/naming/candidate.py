"""A possible name for a cluster."""

from typing import NamedTuple

import numpy as np

from .keywords import distinction


class Candidate(NamedTuple):
    """A phrase, how far it describes each sampled page of a cluster, and its mean elsewhere."""

    text: str
    describes: np.ndarray
    elsewhere: float
    worth: float = 1.0  # of such a phrase as a name, whatever it describes

    def score(self, unsaid: np.ndarray | float = 1.0) -> float:
        """Rate it by what it adds, where `unsaid` is what other phrases have left of each page."""
        total = self.describes.sum()  # a sum of few values takes far less time than their mean
        share, gain = (
            total / len(self.describes),
            (self.describes * unsaid).sum() / max(total, 1e-9),
        )
        return round(float(self.worth * gain * distinction(share, self.elsewhere)), 6)

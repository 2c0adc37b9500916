"""Judging candidates by a sentence model, so that "Sport" can name pages that never say it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from importlib.resources import files

import numpy as np

from ..._features.sentence_model import embed_pages, embed_passages
from ..._features.vector_signals import center
from ..._graph.pages import Pages
from ..._support.matrices import indicator, unit
from .candidate import Candidate
from .furniture import main_host
from .keywords import RIVAL_WEIGHT

# A phrase begins to describe a page at the first cosine, and does so in full at the second.
_FAINT, _CLEAR = 0.05, 0.45
# To write a phrase counts this much of meaning it in full.
_WRITTEN = 0.6
_RARITY_POWER = 0.3
# A phrase that means less than this elsewhere is no more telling for it.
_ANYWHERE = 0.06
_NEARLY_ALL = 0.8
_SUBJECTS_TRIED = 6
# By luck, some subject of the list describes any n pages as far as this over the root of n.
_LUCK = 1.4


class Meaning:
    """The vectors of a sample of pages, which are in the clusters that `labels` give."""

    def __init__(self, pages: Pages, labels: np.ndarray, model: str) -> None:
        listed = files(__package__).joinpath("subjects.txt").read_text("utf-8")
        self.model, self.labels, self.subjects = model, labels, re.split(r";\s|\n", listed.strip())
        vectors = unit(embed_pages(_without_site(pages), model))
        self.pages = center(vectors, vectors.mean(axis=0))
        # All short phrases are somewhat alike, and that says nothing of any page.
        self.usual_phrase = unit(embed_passages(self.subjects, model)).mean(axis=0)
        self.by_subject = self._closeness(self.subjects)

    def judged(self, number: int, written: Sequence[Candidate]) -> list[Candidate]:
        """Let a cluster's candidates describe the pages that mean them too, and add subjects."""
        is_own = self.labels == number
        shares = self.by_subject[is_own].mean(axis=0)
        luck = _LUCK / is_own.sum() ** 0.5
        best = np.argsort(-shares, kind="stable")[: min(_SUBJECTS_TRIED, sum(shares > luck))]
        unsaid = np.zeros(np.count_nonzero(is_own))
        found = [*written, *(Candidate(self.subjects[n], unsaid, 0.0) for n in best)]
        if not found:
            return []
        closeness = self._closeness([candidate.text for candidate in found])
        others = indicator(np.where(is_own, -1, self.labels), self.labels.max() + 1)
        sums, sizes = others @ closeness, others.sum(axis=1)
        rivals = (sums / np.maximum(sizes, 1)[:, None]).max(axis=0)
        elsewhere = (1 - RIVAL_WEIGHT) * sums.sum(axis=0) / max(
            sizes.sum(), 1
        ) + RIVAL_WEIGHT * rivals
        most, judged = max(c.describes.mean() for c in found), []
        for candidate, own, outside in zip(found, closeness[is_own].T, elsewhere, strict=True):
            text, writes, writes_elsewhere, worth = candidate
            # A phrase of a few pages can mean much the same as the word that they all use.
            worth = worth**0.5 * ((writes.mean() / most) ** _RARITY_POWER if writes.any() else 1)
            describes = own + (1 - own) * _WRITTEN * writes
            judged.append(
                Candidate(
                    text, describes, max(outside + _WRITTEN * writes_elsewhere, _ANYWHERE), worth
                )
            )
        # What nearly all pages write, and no others, needs no model to bear it out.
        return [*judged, *(c for c in written if c.describes.mean() > _NEARLY_ALL)]

    def _closeness(self, phrases: Sequence[str]) -> np.ndarray:
        """Return how far each phrase describes each page, from 0 to 1."""
        vectors = center(unit(embed_passages(phrases, self.model, 1)), self.usual_phrase)
        return ((self.pages @ vectors.T - _FAINT) / (_CLEAR - _FAINT)).clip(0, 1)


def _without_site(pages: Pages) -> Pages:
    """Hide a host that most pages share, or those that say little else would be about its name."""
    host = main_host(pages.urls)
    return replace(pages, urls=[url.replace(host, "x", 1) for url in pages.urls]) if host else pages

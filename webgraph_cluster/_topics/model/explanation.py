"""What a page has in common with a cluster, in words that a person can check."""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from ..._features.page_words import PageWords
from ..._features.paper_vectors import paper_passages
from ..._results.model import Centers, WordSpace
from ..._support.errors import counted
from ..._support.masking import masked
from ..._text.languages import stem_words
from ..._text.words import words
from .centers import center_similarities, url_similarities
from .scoring import Scorer, encode
from .shared_words import LEAST_SHARE, SHOWN_WORDS, shared_words

_SHOWN_PAGES = 3


class Explanation:
    """The evidence for one of a scorer's pages."""

    def __init__(self, scorer: Scorer, row: int) -> None:
        self.scorer, self.row, self.model = scorer, row, scorer.model
        self.page = scorer.pages.take(np.array([row])).folded(self.model.folding)
        self.words = PageWords(self.page, self.model.languages)

    @cached_property
    def vectors(self) -> dict[str, Any]:
        return encode(self.page, self.model, words=self.words)

    def of(self, signal: str, cluster: int, similarity: float) -> str:
        """Return what lies behind one signal's similarity to one cluster."""
        if signal == "links":
            return self._linked_members(cluster)
        if not similarity:
            return ""
        if rules := self.model.rules:
            url = self.page.urls[0]
            return next(f"matches {name}" for name, regex in rules[cluster] if re.match(regex, url))
        if self.model.centers:
            return self._nearest_center(self.model.centers, cluster)
        if not isinstance(self.model.profiles[signal].space, WordSpace):
            return f"cosine {similarity:.2f} with its members' mean"
        places = np.array([cluster]), self.scorer.homes[[self.row]]
        found = shared_words(self.words, self.vectors[signal], self.model, signal, *places)
        return ", ".join(found["word"])

    def _nearest_center(self, centers: Centers, cluster: int) -> str:
        vector, own = self.vectors[centers.measure], np.flatnonzero(centers.owners == cluster)
        center = centers.vectors[[own[center_similarities(centers, vector)[0, own].argmax()]]]
        if centers.measure == "urlsim":
            others = [c for c in center.indices if centers.terms[c] != vector[0]] or center.indices
            scores = url_similarities(centers, vector)[0]
            closest = max(others, key=scores.__getitem__)
            return f"closest: {centers.terms[closest]} (URL-Sim {scores[closest]:.2f})"
        products = vector.multiply(center).tocsr()
        by_term = {
            centers.terms[c]: p for c, p in zip(products.indices, products.data, strict=True)
        }
        if centers.measure == "text":
            found = words(paper_passages(self.page)[0])[::-1]
            word_of = dict(zip(stem_words(found), found, strict=True))
            by_term = {word_of[stem]: product for stem, product in by_term.items()}
        return _strongest(by_term)

    def _linked_members(self, cluster: int) -> str:
        pages, labels = self.scorer.pages, self.scorer.placement.voters
        neighbors = (pages.links + pages.links.T)[[self.row]].tocsr().indices
        members = np.sort(neighbors[labels[neighbors] == cluster])
        if not len(members):
            return ""
        shown = [masked(str(pages.nodes[row])) for row in members[:_SHOWN_PAGES]]
        more = ", …" if len(members) > len(shown) else ""
        total = counted(len(neighbors), "linked page")
        share = (
            "its only linked page" if len(neighbors) == 1 else f"{len(members):,} of its {total}"
        )
        return f"{share}: {', '.join(shown)}{more}"


def _strongest(parts: Mapping[str, float]) -> str:
    bar = LEAST_SHARE * max(parts.values(), default=0)
    ranked = sorted((word for word in parts if parts[word] > bar), key=lambda w: (-parts[w], w))
    return ", ".join(ranked[:SHOWN_WORDS])

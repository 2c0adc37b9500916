"""Scoring pages against the clusters of a model. Every operation on a clustering comes here."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from ..._features.page_features import vectors_in
from ..._features.page_words import PageWords
from ..._features.sentence_model import load_model
from ..._features.word_signals import WORD_SIGNALS
from ..._graph.pages import Pages
from ..._results.model import SUM_UNIT, Model, WordSpace
from ..._results.placement import Placement
from ..._support.errors import InputError
from ..._support.matrices import cosines_with_others, indicator, scale_rows, squared_lengths
from ..._support.parallel import blocks, map_threads
from .centers import center_similarities, center_vectors
from .paired_words import PairedWords

_CELLS_PER_BLOCK = 2_000_000
_ROWS_PER_BLOCK = 20_000


def words_for(pages: Pages, model: Model) -> PageWords:
    """Return pages' words, folded and split as those of a model were."""
    return PageWords(pages.folded(model.folding), model.languages)


def encode(
    pages: Pages, model: Model, threads: int | None = None, words: PageWords | None = None
) -> dict[str, Any]:
    """Return the pages' vectors in each of the model's signals, made as they were for the fit.

    `words` are those of `words_for`, if they are at hand.
    """
    words = words or words_for(pages, model)
    if model.has_paired_words:
        words = PairedWords(words.pages, model.languages)
    if model.centers:
        return {model.centers.measure: center_vectors(words.pages, model.centers)}
    return vectors_in({name: own.space for name, own in model.profiles.items()}, words, threads)


def require_sentence_model(model: Model) -> None:
    """Refuse to place pages without a signal that the clusters were made from."""
    try:
        if model.sentence_model:
            load_model(model.sentence_model)
    except InputError as error:
        raise InputError(
            f"This clustering needs the sentence model that made it to place new pages. {error}"
        ) from error


def link_votes(either_way: sparse.csr_array, labels: np.ndarray, k: int) -> sparse.csr_array:
    """Return the share of each page's placed neighbours in each cluster."""
    votes = either_way @ indicator(labels, k).T
    usual = either_way.sum(axis=1) / np.maximum(np.diff(either_way.indptr), 1)
    # The extra vote makes one neighbour less convincing than ten that agree.
    return scale_rows(sparse.csr_array(votes), 1 / np.maximum(votes.sum(axis=1) + usual, 1e-30))


def as_score(fit: np.ndarray) -> np.ndarray:
    """Map a fit, which is 1 for a typical member, to the range from 0 to 1."""
    return (1 - 0.5 ** np.maximum(fit, 0)).round(4)


class Scorer:
    """Scores some pages, which are where `placement` says, against a model's clusters.

    `vectors` are those of `encode`, if they are at hand: for all pages, or for the sorted rows in
    `encoded`. Otherwise rows are encoded as needed.
    """

    def __init__(
        self,
        pages: Pages,
        model: Model,
        placement: Placement,
        vectors: Mapping[str, Any] | None = None,
        threads: int | None = None,
        encoded: np.ndarray | None = None,
    ) -> None:
        self.encoded = encoded
        self.pages, self.model, self.vectors, self.threads = pages, model, vectors, threads
        self.placement, self.homes, self.votes = placement, placement.homes, None
        if "links" in model.scales:
            self.votes = link_votes(pages.either_way, placement.voters, model.n_clusters)
        self.postings = {
            name: profile.sums.T.tocsr() * SUM_UNIT for name, profile in model.profiles.items()
        }

    def similarities(self, rows: np.ndarray) -> dict[str, np.ndarray]:
        """Return, for each signal, the similarity of each of `rows` to each cluster."""
        if self.vectors is None:
            vectors = encode(self.pages.take(rows), self.model, self.threads)
        else:
            places = rows if self.encoded is None else np.searchsorted(self.encoded, rows)
            vectors = {name: part[places] for name, part in self.vectors.items()}
        found = {
            name: self._cosines(name, vectors[name], self.homes[rows]) for name in self.postings
        }
        if centers := self.model.centers:
            nearest = np.zeros((self.model.n_clusters, len(rows)))
            np.maximum.at(
                nearest, centers.owners, center_similarities(centers, vectors[centers.measure]).T
            )
            found[centers.measure] = nearest.T
        if self.votes is not None:
            found["links"] = self.votes[rows].toarray()
        return found

    def score(self, rows: np.ndarray, *, move: bool = False, strict: bool = True) -> Placement:
        """Return the placement with fresh scores and runners-up for `rows`.

        With `move`, each goes to the cluster that it fits best, if it shares anything with that
        and, where `strict`, more than by chance.
        """
        from ..._support.products import padded

        if move and len(rows):
            require_sentence_model(self.model)
        placement = Placement(*(array.copy() for array in self.placement))
        labels, scores, runners_up = placement.labels, placement.scores, placement.runners_up

        def score_block(block: slice) -> None:
            some, similarities = rows[block], self.similarities(rows[block])
            fits, places = np.zeros((len(some), self.model.n_clusters)), np.arange(len(some))
            for name, table in similarities.items():
                fits += self.model.scales[name] * table
            if move:
                best = fits.argmax(axis=1)
                chance = self.chance(some, similarities if strict else {}, best)
                labels[some] = np.where(fits[places, best] > chance, best, -1)
            placed = np.flatnonzero(labels[some] >= 0)
            scores[some] = 0
            scores[some[placed]] = as_score(fits[placed, labels[some[placed]]])
            fits[placed, labels[some[placed]]] = 0
            second = fits.argmax(axis=1)
            runners_up[some] = np.where(fits[places, second] > 0, second, -1)

        if k := self.model.n_clusters:
            width = len(self.model.centers.owners) + 1 if self.model.centers else k
            if len(rows) > _ROWS_PER_BLOCK:
                self.postings = {name: padded(lists) for name, lists in self.postings.items()}
            parts = blocks(len(rows), min(_CELLS_PER_BLOCK // width + 1, _ROWS_PER_BLOCK))
            # Encoding holds the GIL, or has threads of its own.
            threads = 1 if self.vectors is None else self.threads
            for _ in map_threads(score_block, parts, "Pages", threads):
                pass
        return placement

    def chance(
        self, rows: np.ndarray, similarities: Mapping[str, np.ndarray], clusters: np.ndarray
    ) -> np.ndarray:
        """Return the fit to one cluster each that `rows` could have without belonging to it.

        A page of random words fits all other clusters together about as well as it fits that one,
        so that fit is the baseline. Each signal that the page has adds a margin for luck. A new
        page must also fit as well as the weakest members do.
        """
        least, background, margins, bars = self.model.chance
        has = {name: self._has_signal(name, rows, table) for name, table in similarities.items()}
        luck, places = np.zeros(len(rows)), np.arange(len(rows))
        for name, table in similarities.items():
            luck += margins.get(name, 0) * has[name]
            if name in margins and name in self._lengths_of_others:
                products = table * self.model.profiles[name].lengths
                with_others = products.sum(axis=1) - products[places, clusters]
                cosines = with_others / self._lengths_of_others[name][clusters]
                luck += background * self.model.scales[name] * cosines
        if "url" in has:
            # A URL may be a mere id, so a page that has words of its own need not meet its bar.
            has["url"] &= ~np.any([has[name] for name in ("title", "text") if name in has], axis=0)
        bar = sum(bars.get(name, 0) * has[name] for name in has)
        # The bars come from the members, so they would always turn some of those out.
        return np.maximum(luck, bar * (self.homes[rows] < 0)).clip(least)

    def _has_signal(self, name: str, rows: np.ndarray, similarities: np.ndarray) -> np.ndarray:
        """Tell which of `rows` have a signal. Words count even if no cluster has any of them."""
        if name not in WORD_SIGNALS:
            return np.asarray(similarities.any(axis=1))
        contents = self.pages.contents(name)
        return np.array([bool(contents[row]) for row in rows.tolist()], bool)

    @cached_property
    def _lengths_of_others(self) -> dict[str, np.ndarray]:
        """For each signal of words and each cluster, the length of the sum of all the others."""
        found = {}
        for name, (space, sums, _) in self.model.profiles.items():
            if isinstance(space, WordSpace):
                own = sums * SUM_UNIT
                total = own.sum(axis=0)
                squares = total @ total - 2 * (own @ total) + squared_lengths(own)
                found[name] = np.where(squares > 1e-6, np.sqrt(np.abs(squares)), np.inf)
        return found

    def _cosines(self, name: str, vectors: Any, homes: np.ndarray) -> np.ndarray:
        """Compare pages with the other members of each cluster."""
        from ..._support.products import add_products

        lengths = self.model.profiles[name].lengths
        if isinstance(vectors, np.ndarray):
            products, own = vectors @ self.postings[name].toarray(), np.square(vectors).sum(axis=1)
        else:
            products, own = np.zeros((len(homes), len(lengths))), squared_lengths(vectors)
            add_products(vectors, self.postings[name], products)
        return cosines_with_others(products, lengths, own, homes)

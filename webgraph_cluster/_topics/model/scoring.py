"""Scoring pages against the clusters of a model. Every operation on a clustering comes here."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy import sparse

from ..._features.page_words import PageWords
from ..._features.tokenizer import tokenizer_named
from ..._features.vector_signals import centered_vectors
from ..._features.word_signals import word_vectors
from ..._graph.pages import Pages
from ..._results.model import SUM_UNIT, Model, WordSpace
from ..._results.placement import Placement
from ..._support.matrices import indicator, scale_rows, squared_lengths
from ..._support.parallel import blocks, map_threads
from .centers import center_similarities, center_vectors

_CELLS_PER_BLOCK = 2_000_000
_ROWS_PER_BLOCK = 20_000


def words_for(pages: Pages, model: Model) -> PageWords:
    """Return pages' words, folded and split as those of a model were."""
    return PageWords(pages.folded(model.folding), tokenizer_named(model.tokenizer), model.languages)


def encode(
    pages: Pages, model: Model, threads: int | None = None, words: PageWords | None = None
) -> dict[str, Any]:
    """Return the pages' vectors in each of the model's signals, made as they were for the fit.

    `words` are those of `words_for`, if they are at hand.
    """
    words = words or words_for(pages, model)
    if model.centers:
        return {model.centers.measure: center_vectors(words.pages, model.centers)}
    return {
        name: word_vectors(words, name, space)
        if isinstance(space, WordSpace)
        else centered_vectors(words, space, threads)
        for name, (space, _, _) in model.profiles.items()
    }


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
            self.votes = link_votes(pages.either_way, placement.labels, model.n_clusters)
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

    def fits(self, rows: np.ndarray) -> np.ndarray:
        """Return how well each of `rows` fits each cluster."""
        fits = np.zeros((len(rows), self.model.n_clusters))
        for name, similarities in self.similarities(rows).items():
            fits += self.model.scales[name] * similarities
        return fits

    def score(self, rows: np.ndarray, *, move: bool = False) -> Placement:
        """Return the placement with fresh scores and runners-up for `rows`.

        With `move`, each of them goes to the cluster that it fits best, if it fits any.
        """
        from ..._support.products import padded

        labels, scores, runners_up, settled = (array.copy() for array in self.placement)

        def score_block(block: slice) -> None:
            some, fits = rows[block], self.fits(rows[block])
            if move:
                labels[some] = _best(fits)
            placed = np.flatnonzero(labels[some] >= 0)
            scores[some] = 0
            scores[some[placed]] = as_score(fits[placed, labels[some[placed]]])
            fits[placed, labels[some[placed]]] = 0
            runners_up[some] = _best(fits)

        if self.votes is not None and len(self.model.scales) == 1 and not move:
            fits = self.votes[rows] * self.model.scales["links"]
            scores[rows], runners_up[rows] = _sparse_scores(fits, labels[rows])
        elif k := self.model.n_clusters:
            width = len(self.model.centers.owners) + 1 if self.model.centers else k
            if len(rows) > _ROWS_PER_BLOCK:
                self.postings = {name: padded(lists) for name, lists in self.postings.items()}
            parts = blocks(len(rows), min(_CELLS_PER_BLOCK // width + 1, _ROWS_PER_BLOCK))
            # Encoding holds the GIL, or has threads of its own.
            threads = 1 if self.vectors is None else self.threads
            for _ in map_threads(score_block, parts, "Pages", threads):
                pass
        return Placement(labels, scores, runners_up, settled)

    def _cosines(self, name: str, vectors: Any, homes: np.ndarray) -> np.ndarray:
        """Compare pages with each cluster's sum, having taken each page out of its own.

        Otherwise a page's rare words would vouch for it wherever it was put.
        """
        from ..._support.products import add_products

        lengths = self.model.profiles[name].lengths
        if isinstance(vectors, np.ndarray):
            products, own = vectors @ self.postings[name].toarray(), np.square(vectors).sum(axis=1)
        else:
            products, own = np.zeros((len(homes), len(lengths))), squared_lengths(vectors)
            add_products(vectors, self.postings[name], products)
        cosines = products / np.where(lengths > 0, lengths, np.inf)
        rows = np.flatnonzero(homes >= 0)
        product, own = products[rows, homes[rows]], own[rows]
        rest = lengths[homes[rows]] ** 2 - 2 * product + own
        # What rounding leaves of a page that is alone in its cluster is no company.
        rest = np.where(rest > 1e-3 * own, rest, np.inf)
        cosines[rows, homes[rows]] = np.clip((product - own) / np.sqrt(rest), -1, 1)
        return cosines


def _sparse_scores(fits: sparse.csr_array, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each row's score and runner-up, from fits that are 0 for most clusters."""
    rows, clusters = (entries := fits.tocoo()).coords
    is_own = clusters == labels[rows]
    own = np.bincount(rows[is_own], entries.data[is_own], len(labels))
    others = np.flatnonzero(~is_own & (entries.data > 0))
    ranked = others[np.lexsort((clusters[others], -entries.data[others], rows[others]))]
    firsts = ranked[np.diff(rows[ranked], prepend=-1) > 0]
    runners_up = np.full(len(labels), -1)
    runners_up[rows[firsts]] = clusters[firsts]
    return as_score(own), runners_up


def _best(fits: np.ndarray) -> np.ndarray:
    return np.where(fits.max(axis=1) > 0, fits.argmax(axis=1), -1)

"""Pairs of pages that might be linked, and the evidence for each."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..._features.page_words import PageWords
from ..._features.tfidf import document_frequency, inverse_document_frequency
from ..._similarity.page_similarity import PageSimilarity
from ..._support.matrices import scale_columns, scale_rows, unit, unit_rows
from ..._support.products import pair_products
from ..._support.top import best_entries
from ..._text.counts import over_terms

# Each kind of evidence proposes at least this many targets for a page.
_PROPOSED = 25
# A word or a neighbour of more pages says little, and would make the work grow with their square.
_MOST_PAGES = 1_000


class Candidates(NamedTuple):
    """Pairs of rows, in order of their sources, and each kind of evidence for them."""

    sources: np.ndarray
    targets: np.ndarray
    evidence: dict[str, np.ndarray]


class Likeness:
    """What the pages' own words and vectors say, which does not change with the links."""

    def __init__(self, similarity: PageSimilarity, top: int) -> None:
        features, self.proposed = similarity.features, max(_PROPOSED, 2 * top)
        self.vectors = {
            name: unit(rows) if isinstance(rows := signal.vectors, np.ndarray) else unit_rows(rows)
            for name, signal in features.signals.items()
        }
        self.nearest = similarity.neighbors
        self.mentions = _mention_factors(features.words)

    def cosines(self, sources: np.ndarray, targets: np.ndarray) -> dict[str, np.ndarray]:
        """Return each signal's cosine between pairs of pages."""
        return {
            name: np.einsum("pd,pd->p", rows[sources], rows[targets])
            if isinstance(rows, np.ndarray)
            else pair_products(rows, sources, targets)
            for name, rows in self.vectors.items()
        }


class CandidateFinder:
    """Proposes targets for pages, given the content's `links`, and those of the `template`."""

    def __init__(
        self, likeness: Likeness, links: sparse.csr_array, template: sparse.csr_array
    ) -> None:
        either_way = links.maximum(links.T).tocsr()
        linked = either_way + template + template.T + sparse.eye_array(links.shape[0])
        self.likeness, self.linked = likeness, linked.sign().tocsr()
        self.degrees = {"in-links": links.sum(axis=0), "out-links": links.sum(axis=1)}
        alike = best_entries(likeness.nearest, _PROPOSED // 2)
        # Each is the product of a row for each source and a row for each step in between.
        self.factors = {
            "shared neighbours": (either_way, _shared_out(either_way)),
            "two steps": (links, _shared_out(links)),
            "its peers link there": (alike, _without_long_rows(links)),
            "links to their peers": (links, _without_long_rows(alike.T.tocsr())),
            "mention": likeness.mentions,
        }

    def of(self, rows: np.ndarray) -> Candidates:
        """Return the candidates of some sources, which have no link with them either way."""
        scores = {name: left[rows] @ right for name, (left, right) in self.factors.items()}
        linked = self.linked[rows]
        unlinked = (s - s.multiply(linked) for s in (self.likeness.nearest[rows], *scores.values()))
        proposals = [best_entries(found, self.likeness.proposed) for found in unlinked]
        places, targets = sum(proposals[1:], proposals[0]).sorted_indices().nonzero()
        if not len(places):
            return Candidates(places, targets, {})
        evidence = self.likeness.cosines(rows[places], targets)
        evidence |= {
            name: found.sorted_indices()[places, targets] for name, found in scores.items()
        }
        for name, values in list(evidence.items()):
            best = np.full(len(rows), 1e-9)
            np.maximum.at(best, places, values)
            evidence[f"{name}, of the best"] = values / best[places]
        evidence |= {name: degree[targets] for name, degree in self.degrees.items()}
        evidence["source's out-links"] = self.degrees["out-links"][rows[places]]
        return Candidates(rows[places], targets, evidence)


def _mention_factors(words: PageWords) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Return two matrices whose product is the share of a title's words that a text holds."""
    terms, in_text = words.text.terms, words.text.counts.sign()
    idf = inverse_document_frequency(document_frequency(in_text), in_text.shape[0])
    titles = scale_columns(over_terms(words.title.counts, words.title.terms, terms).sign(), idf)
    shares = scale_rows(titles, 1 / np.maximum(titles.sum(axis=1), 1e-9))
    return in_text, _without_long_rows(shares.T.tocsr())


def _shared_out(links: sparse.csr_array) -> sparse.csr_array:
    """Give each page one vote in all, as the resource allocation index does."""
    return _without_long_rows(scale_rows(links, 1 / np.maximum(links.sum(axis=1), 1)))


def _without_long_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    kept = scale_rows(matrix, np.diff(matrix.indptr) <= _MOST_PAGES)
    kept.eliminate_zeros()
    return kept

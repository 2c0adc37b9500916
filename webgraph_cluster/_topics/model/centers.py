"""The centres of the papers' methods, which place pages by the measure that made the clusters."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ..._features.paper_vectors import closeness, ngram_shares, paper_passages
from ..._features.tfidf import document_frequency, inverse_document_frequency, tfidf
from ..._graph.pages import Pages
from ..._results.model import REGEX, Centers
from ..._support.matrices import (
    evenly_spaced,
    indicator,
    rows_by_label,
    scale_rows,
    squared_lengths,
    unit_rows,
)
from ..._text.counts import count_terms, over_terms
from ..._text.languages import stems
from ..._urlsim.definition import URLSim
from ..._urlsim.segments import weigh_segments
from .regex_vectors import rule_vectors

# A cluster's mean URL-Sim is taken over an even sample of its members, which bounds the time.
_URLS_PER_CENTER = 200
_URLS_IN_ALL = 4_000


class CenterRule(NamedTuple):
    """A measure, and for each page the number of the centre that it helps to form, or -1."""

    measure: str
    settings: Mapping[str, Any]
    groups: np.ndarray


def fit_centers(pages: Pages, rule: CenterRule, labels: np.ndarray) -> tuple[Centers, Any]:
    """Return the centres, and the pages as `center_similarities` takes them."""
    terms, counts = _counted(pages, rule.measure, rule.settings)
    idf = None
    if rule.settings.get("tfidf"):
        idf = inverse_document_frequency(document_frequency(counts), len(pages), "one")
    nothing = sparse.csr_array((0, len(terms))), np.zeros(0, np.int64)
    centers = Centers(rule.measure, rule.settings, terms, idf, *nothing)
    vectors = _weighted(centers, counts)
    return with_centers(centers, vectors, rule.groups, labels), vectors


def center_vectors(pages: Pages, centers: Centers) -> Any:
    """Return further pages as `center_similarities` takes them."""
    if centers.measure == REGEX:
        return rule_vectors(pages.urls, centers)
    terms, counts = _counted(pages, centers.measure, centers.settings)
    if centers.measure == "urlsim":
        return counts
    return _weighted(centers, over_terms(counts, terms, centers.terms))


def with_centers(centers: Centers, vectors: Any, groups: np.ndarray, labels: np.ndarray) -> Centers:
    """Add the mean of each group of pages as a centre of the cluster that they are in."""
    members = [rows for rows in rows_by_label(groups, groups.max(initial=-1) + 1) if len(rows)]
    if not members:
        return centers
    terms, old = centers.terms, centers.vectors
    if centers.measure == "urlsim":
        limit = int(np.clip(_URLS_IN_ALL // len(members), 1, _URLS_PER_CENTER))
        members = [evenly_spaced(rows, limit) for rows in members]
    sizes, rows = np.array(list(map(len, members))), np.concatenate(members)
    means = scale_rows(indicator(np.arange(len(sizes)).repeat(sizes), len(sizes)), 1 / sizes)
    if centers.measure == "urlsim":
        terms, stacked = [*terms, *vectors[rows]], sparse.block_diag([old, means])
    else:
        stacked = sparse.vstack([old, means @ vectors[rows]])
    owners = np.concatenate([centers.owners, labels[[rows[0] for rows in members]]])
    return centers._replace(
        terms=terms, vectors=sparse.csr_array(stacked, dtype=float), owners=owners
    )


def with_owners(centers: Centers, owners: np.ndarray) -> Centers:
    """Give each centre to a cluster, or drop it for -1."""
    kept = np.flatnonzero(owners >= 0)
    return centers._replace(vectors=centers.vectors[kept], owners=owners[kept])


def cluster_vectors(centers: Centers, k: int) -> sparse.csr_array:
    """Return a vector for each cluster, by whose cosines clusters can be compared."""
    vectors = indicator(centers.owners, k) @ centers.vectors
    if centers.measure == "urlsim":
        return vectors @ weigh_segments(centers.terms, URLSim(**centers.settings)).shares
    if centers.measure == REGEX:
        paths = (pattern.split("/")[1:] for pattern in centers.settings["patterns"])
        return vectors @ count_terms((f"{n} {s}" for n, s in enumerate(path)) for path in paths)[1]
    return vectors


def center_similarities(centers: Centers, vectors: Any) -> np.ndarray:
    """Return each page's similarity to each centre."""
    from ..._support.products import add_products

    if centers.measure == "urlsim":
        return url_similarities(centers, vectors) @ centers.vectors.T
    products = np.zeros((vectors.shape[0], len(centers.owners)))
    add_products(vectors, centers.vectors.T.tocsr(), products)
    if centers.measure in ("text", REGEX):
        return products
    squares = squared_lengths(vectors)[:, None]
    return closeness(squares, squared_lengths(centers.vectors), products) * (squares > 0)


def url_similarities(centers: Centers, urls: Sequence[str]) -> np.ndarray:
    """Return the URL-Sim of each of `urls` with each of the centres' URLs."""
    from ..._urlsim.kernel import UrlSimScorer

    scores = np.zeros((len(urls), len(centers.terms)), np.float32)
    scorer = UrlSimScorer.of([*centers.terms, *urls], URLSim(**centers.settings))
    scorer.fill(len(centers.terms) + np.arange(len(urls)), scores)
    return scores


def _counted(pages: Pages, measure: str, settings: Mapping[str, Any]) -> tuple[list[str], Any]:
    if measure == "urlsim":
        return [], np.array(pages.urls, object)
    if measure == "ngram":
        return ngram_shares(pages.urls, settings["n"])
    return count_terms(map(stems, paper_passages(pages)))


def _weighted(centers: Centers, counts: Any) -> Any:
    if centers.measure != "text":
        return counts
    return unit_rows(counts if centers.idf is None else tfidf(counts, centers.idf))

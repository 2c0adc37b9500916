"""Each old page's likeliest new pages, and how alike each such pair is."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ..._similarity.measure import BLOCK_ROWS
from ..._support.parallel import blocks, map_threads
from .sites import Sites
from .vectors import WordVectors, embedding_vectors, text_vectors
from .weights import SHORTLIST_WEIGHTS, weighted_sum

_LENGTH = 30


@dataclass(frozen=True)
class Shortlist:
    """A row for each old page: its `candidates`, padded with -1, and their `features`."""

    candidates: np.ndarray
    features: dict[str, np.ndarray]

    def feature(self, name: str, chosen: np.ndarray) -> np.ndarray:
        """Return a feature of each old page's `chosen` candidate, or 0 if no page has it."""
        return (self.features.get(name, 0) * (self.candidates == chosen[:, None])).max(axis=1)


def shortlist(sites: Sites, wanted: np.ndarray, threads: int | None) -> Shortlist:
    """Compare all pairs, a block at a time. `wanted` is a candidate to keep for each, or -1."""
    from ..._support.products import add_products
    from ..._support.top import best_columns

    n_old, n_new = len(sites.old), len(sites.new)
    vectors = WordVectors([*sites.old, *sites.new])
    factors = {
        "spelling": (vectors.spelling, vectors.spelling),
        "path_kept": (vectors.path, vectors.has),
        "parent_kept": (vectors.parent, vectors.has),
        "parent_named": (vectors.has, vectors.parent),
    }
    if (texts := text_vectors(sites.old_pages, sites.new_pages)) is not None:
        factors["content"] = (texts, texts)
    factors = {name: (rows, other[n_old:].T.tocsr()) for name, (rows, other) in factors.items()}
    embeddings = embedding_vectors(sites.old_pages, sites.new_pages)
    has_assets = sites.is_old_asset.any() or sites.is_new_asset.any()

    def search(band: slice) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        block = {name: np.zeros((band.stop - band.start, n_new), np.float32) for name in factors}
        for name, (rows, postings) in factors.items():
            add_products(rows[band], postings, block[name])
        if embeddings is not None:
            cosines = embeddings[band] @ embeddings[n_old:].T
            block["content"] = np.maximum(block.get("content", 0), cosines)
        if "content" in block:
            # Pages on one subject are fairly alike. Only a near copy says that they are one page.
            block["content"] *= np.square(block["content"])
        scores = weighted_sum(block, SHORTLIST_WEIGHTS)
        if has_assets:
            scores *= sites.is_old_asset[band, None] == sites.is_new_asset
        best = best_columns(scores, _LENGTH, 0.0)
        is_missing = (wanted[band] >= 0) & (best != wanted[band, None]).all(axis=1)
        best[is_missing, -1] = wanted[band][is_missing]
        found = {name: np.take_along_axis(values, best, 1) for name, values in block.items()}
        return best, found | {"title": _pair_products(vectors.titles, band, n_old + best)}

    parts = list(map_threads(search, blocks(n_old, BLOCK_ROWS), "Matching", threads))
    candidates = np.vstack([best for best, _ in parts])
    features = {name: np.vstack([found[name] for _, found in parts]) for name in parts[0][1]}
    features["same_name"] = _same_names(sites, candidates)
    features["same_id"] = _same_ids(sites, candidates)
    # A title that is kept makes up for a path that says nothing, such as /node/17.
    features["path_kept"] = np.maximum(features["path_kept"], features["title"] ** 3)
    return Shortlist(candidates, features)


def _pair_products(vectors: sparse.csr_array, band: slice, others: np.ndarray) -> np.ndarray:
    rows = np.arange(band.start, band.stop).repeat(others.shape[1])
    return vectors[rows].multiply(vectors[others.ravel()]).sum(axis=1).reshape(others.shape)


def _same_names(sites: Sites, candidates: np.ndarray) -> np.ndarray:
    old, new = (np.array([page.name for page in side], object) for side in (sites.old, sites.new))
    return (new[candidates] == old[:, None]).astype(np.float32)


def _same_ids(sites: Sites, candidates: np.ndarray) -> np.ndarray:
    """Mark the pairs with an id that no other new page has, as far as ids seem to survive."""
    owners: dict[str, int] = {}
    for column, page in enumerate(sites.new):
        for number in page.ids:
            owners[number] = -1 if number in owners else column
    is_same, sharing = np.zeros(candidates.shape, bool), 0
    for row, page in enumerate(sites.old):
        if columns := {owners.get(number, -1) for number in page.ids} - {-1}:
            is_same[row] = np.isin(candidates[row], list(columns))
            sharing += 1
    # On a site that was numbered afresh, the page with the same id is seldom the most similar.
    return is_same * (is_same[:, 0].sum() / (sharing + 1))

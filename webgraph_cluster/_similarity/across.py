"""Correcting for strata: groups of pages, such as languages or hosts, that are no topics."""

from collections.abc import Sequence
from typing import NamedTuple

import networkx as nx
import numpy as np
import pandas as pd
from scipy import sparse

from .. import _tuning as tuning
from .._features.page_features import PageFeatures
from .._features.tfidf import document_frequency, inverse_document_frequency
from .._graph.values import as_key
from .._support.errors import InputError, option, quoted
from .._support.matrices import row_shares, scale_rows, squared_lengths
from .._urls.locales import locales
from .._urls.terms import host_and_rest


class Strata(NamedTuple):
    """For each page, its stratum or -1, and its row, which it shares with its translations."""

    groups: np.ndarray | None
    row_of_page: np.ndarray


def find_strata(G: nx.Graph, features: PageFeatures, across: str | bool | None) -> Strata:
    """Read the option `across`."""
    pages, alone = features.pages, np.arange(len(features.pages))
    if across is False:
        return Strata(None, alone)
    if across is not None and not isinstance(across, str):
        raise InputError(f"across must be an attribute's name, 'host' or False, not {across!r}.")
    marked = locales(pages.urls)
    row_of_page = alone
    if marked:
        keys = [rest or str(row) for row, rest in enumerate(marked[1])]
        row_of_page = _numbered(keys)
    values = [as_key(G.nodes[node].get(across)).strip() for node in pages.nodes] if across else []
    if any(values):
        return Strata(_numbered(values), row_of_page)
    if across == "host":
        pages.require_urls("Clustering across hosts")
        return Strata(_numbered([host_and_rest(url)[0] for url in pages.urls]), row_of_page)
    if across not in (None, "language") and len(pages):
        found = sorted({str(name) for page in G.nodes.values() for name in page})[:20]
        raise InputError(
            f"No page has the attribute {quoted(across)}. For {option('across')} choose "
            f"'language', 'host' or one of {found}."
        )
    if marked:
        return Strata(_numbered([code or "unmarked" for code in marked[0]]), row_of_page)
    spoken = features.words.language_of
    is_mixed = (
        np.count_nonzero(spoken) >= (1 if across else tuning.LEAST_FOREIGN_SHARE * len(spoken)) > 0
    )
    return Strata(spoken if is_mixed else None, row_of_page)


def rows_of_pages(row_of_page: np.ndarray, examples: np.ndarray, needed: int) -> np.ndarray:
    """Give translations one row, unless examples part them or fewer than `needed` would be left."""
    alone, is_example = np.arange(len(row_of_page)), examples >= 0
    pairs = np.unique(np.column_stack([row_of_page, examples])[is_example], axis=0)
    parted = np.isin(row_of_page, np.flatnonzero(np.bincount(pairs[:, 0]) > 1))
    rows = pd.factorize(np.where(parted, len(row_of_page) + alone, row_of_page))[0]
    return rows if rows.max(initial=-1) + 1 >= needed else alone


def weighed_within(vectors: sparse.csr_array, strata: sparse.csr_array) -> sparse.csr_array:
    """Lower each term's weight to its IDF within the row's stratum, and keep the rows' lengths.

    `strata` has each row's share in each. A term of all a stratum's rows, such as its host, is
    dropped. Subtracting the stratum's mean would make rows alike for lacking its commonest words.
    """
    members, lengths = strata.sign(), np.diff(vectors.indptr)
    if not (vectors.nnz and strata.nnz):
        return vectors
    own = strata.argmax(axis=1).repeat(lengths)
    sizes = members.sum(axis=0)[own]
    frequencies = sparse.csr_array(members.T @ vectors.sign())
    frequencies.sum_duplicates()
    frequency = frequencies[own, vectors.indices]
    overall = inverse_document_frequency(document_frequency(vectors), len(lengths))
    ratios = inverse_document_frequency(frequency, sizes) / overall[vectors.indices]
    factors = ratios.clip(0, 1) ** tuning.IDF_POWER * (frequency < sizes)
    # A term of a single row is not typical of its stratum, and rows in no stratum stay as they are.
    factors[(frequency < 2) | (np.diff(members.indptr) == 0).repeat(lengths)] = 1
    weighed = vectors.copy()
    weighed.data *= factors
    weighed.eliminate_zeros()
    scales = np.sqrt(squared_lengths(vectors) / np.maximum(squared_lengths(weighed), 1e-9))
    return scale_rows(weighed, scales).astype(np.float32)


def centered_within(vectors: np.ndarray, strata: sparse.csr_array) -> np.ndarray:
    """Return dense rows less the mean of their stratum."""
    sizes = np.maximum(strata.sum(axis=0), 1)
    # A page that is alone in its stratum keeps all that it has.
    means = scale_rows(row_shares(strata.T.tocsr()), 1 - 1 / sizes) @ vectors
    return (vectors - strata @ means).astype(np.float32)


def _numbered(values: Sequence[str]) -> np.ndarray:
    return pd.factorize(np.array([value or None for value in values], object))[0]

"""Seeing past a grouping that is no topic, such as language or host."""

from collections.abc import Sequence
from typing import NamedTuple

import networkx as nx
import numpy as np
import pandas as pd

from ... import _tuning as tuning
from ..._features.content import Content
from ..._features.stacked import Features
from ..._graph.values import as_key
from ..._support.errors import InputError, option, quoted
from ..._support.matrices import indicator
from ..._urls.locales import locales
from ..._urls.terms import host_and_rest
from .spectral import main_directions


class Batches(NamedTuple):
    """For each page, its group or -1, and a number that it shares with its translations."""

    groups: np.ndarray | None
    originals: np.ndarray


def find_batches(G: nx.Graph, content: Content, across: str | bool | None) -> Batches:
    """Read the option `across`."""
    pages, alone = content.pages, np.arange(len(content.pages))
    if across is False:
        return Batches(None, alone)
    if across is not None and not isinstance(across, str):
        raise InputError(f"across must be an attribute's name, 'host' or False, not {across!r}.")
    marked = locales(pages.urls)
    originals = alone
    if marked:
        keys = [rest or str(row) for row, rest in enumerate(marked[1])]
        originals = _numbered(keys)
    values = [as_key(G.nodes[node].get(across)).strip() for node in pages.nodes] if across else []
    if any(values):
        return Batches(_numbered(values), originals)
    if across == "host":
        pages.require_urls("Clustering across hosts")
        return Batches(_numbered([host_and_rest(url)[0] for url in pages.urls]), originals)
    if across not in (None, "language") and len(pages):
        found = sorted({str(name) for page in G.nodes.values() for name in page})[:20]
        raise InputError(
            f"No page has the attribute {quoted(across)}. For {option('across')} choose "
            f"'language', 'host' or one of {found}."
        )
    if marked:
        return Batches(_numbered([code or "unmarked" for code in marked[0]]), originals)
    spoken = content.words.language_of
    is_mixed = (
        np.count_nonzero(spoken) >= (1 if across else tuning.LEAST_FOREIGN_SHARE * len(spoken)) > 0
    )
    return Batches(spoken if is_mixed else None, originals)


def centered_within(features: Features, groups: np.ndarray, seed: int) -> Features:
    """Return one signal in its main directions, less the mean of each page's group."""
    points = (
        main_directions(features.terms, tuning.BATCH_DIMENSIONS, seed)
        if features.terms.nnz
        else features.vectors
    )
    filled = np.where(points.any(axis=1), groups, -1)
    members = indicator(filled, groups.max() + 1)
    sizes = np.maximum(members.sum(axis=1), 1)
    # A page that is alone in its group keeps all that it has.
    means = (members @ points) * ((sizes - 1) / sizes**2)[:, None]
    return Features.of((points - members.T @ means).astype(np.float32))


def _numbered(values: Sequence[str]) -> np.ndarray:
    return pd.factorize(np.array([value or None for value in values], object))[0]

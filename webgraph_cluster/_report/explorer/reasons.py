"""Why each page is in its cluster: what `explain` tells of one, for all at once and in brief."""

from typing import Any

import numpy as np
from scipy import sparse

from ..._features.page_words import PageWords
from ..._results.model import Model
from ..._results.placement import Placement
from ..._similarity.fitted import PageFeatures
from ..._support.matrices import indicator
from ..._support.parallel import blocks
from ..._topics.model.scoring import Scorer
from ..._topics.naming.furniture import wordings
from ..._topics.naming.keywords import distinction, prominences
from .packing import packed, packed_rows

_WORDS = 5
_CELLS_PER_BLOCK = 2_000_000


def reasons(
    described: PageFeatures, model: Model, placement: Placement, votes: sparse.csr_array
) -> dict[str, Any]:
    """Return each signal's part in each page's fit and in its runner-up's, and telling words.

    `votes` are those of `link_votes`, from the whole graph.
    """
    pages, signals = described.words.pages, list(model.scales) if model.n_clusters else []
    scorer = Scorer(pages, model, placement, described.vectors)
    scorer.votes = votes if "links" in model.scales else None
    parts = np.zeros((len(pages), len(signals), 2))
    choices = np.column_stack([placement.labels, placement.runners_up])
    size = _CELLS_PER_BLOCK // (
        len(model.centers.owners) + 1 if model.centers else model.n_clusters + 1
    )
    for block in blocks(len(pages) if signals else 0, size + 1):
        similarities = scorer.similarities(np.arange(block.start, block.stop))
        for place, name in enumerate(signals):
            found = np.take_along_axis(similarities[name], choices[block], 1)
            parts[block, place] = model.scales[name] * found * (choices[block] >= 0)
    return {
        "signals": signals,
        "parts": packed((100 * parts).round().clip(-30_000, 30_000), "Int16"),
        **_telling_words(described.words, placement.labels),
    }


def _telling_words(words: PageWords, labels: np.ndarray) -> dict[str, Any]:
    """Return each page's words that other pages of its cluster have, and few outside it."""
    from ..._support.top import best_entries

    terms, found = prominences(wordings(words.pages), words.is_showable)
    held, sizes = found.sign().tocoo(), np.bincount(labels + 1)
    scores = np.zeros(held.nnz)
    if held.nnz:
        by_cluster = (indicator(labels + 1, len(sizes)) @ held.tocsr()).sorted_indices()
        own = labels[held.row] + 1
        inside = by_cluster[own, held.col]
        elsewhere = (held.sum(axis=0)[held.col] - inside) / np.maximum(len(labels) - sizes[own], 1)
        scores = distinction((inside - 1) / sizes[own], elsewhere) * (own > 0)
    best = best_entries(sparse.csr_array((scores, held.coords), shape=held.shape), _WORDS)
    used = np.unique(best.indices)
    return {"vocabulary": [terms[column] for column in used], "words": packed_rows(best[:, used])}

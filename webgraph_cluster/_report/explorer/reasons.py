"""Why each page is in its cluster: what `explain` tells of one, for all at once and in brief."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ..._features.page_words import PageWords
from ..._results.model import Model, WordSpace
from ..._results.placement import Placement
from ..._similarity.page_similarity import PageSimilarity
from ..._support.parallel import blocks
from ..._topics.model.scoring import Scorer, encode, words_for
from ..._topics.model.shared_words import shared_words
from .packing import packed, packed_rows

_CELLS_PER_BLOCK = 2_000_000


def reasons(
    similarity: PageSimilarity, model: Model, placement: Placement, votes: sparse.csr_array
) -> dict[str, Any]:
    """Return each signal's part in each page's fit and in its runner-up's, and the words behind.

    `votes` are those of `link_votes`, from the whole graph.
    """
    words, signals = similarity.features.words, list(model.scales) if model.n_clusters else []
    pages = words.pages
    if tuple(words.languages) != tuple(model.languages):
        words = words_for(pages, model)
    vectors = encode(pages, model, similarity.threads, words)
    scorer = Scorer(pages, model, placement, vectors)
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
        "words": [_words(words, vectors, model, placement, signal) for signal in signals],
    }


def _words(
    words: PageWords, vectors: dict[str, Any], model: Model, placement: Placement, signal: str
) -> Any:
    """Return the words that `explain` gives for each page in its own cluster, if it has words."""
    if signal not in model.profiles or not isinstance(model.profiles[signal].space, WordSpace):
        return None
    size = len(placement.labels)
    found = shared_words(words, vectors[signal], model, signal, placement.labels, placement.homes)
    codes, vocabulary = pd.factorize(found["word"])
    starts = np.searchsorted(found["page"], np.arange(size + 1))
    listed = sparse.csr_array((np.ones(len(codes)), codes, starts), (size, len(vocabulary)))
    return {"vocabulary": list(vocabulary), **packed_rows(listed)}

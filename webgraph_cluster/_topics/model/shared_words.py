"""The words that make pages like their clusters."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ..._features.page_words import PageWords
from ..._features.word_signals import token_table
from ..._results.model import SUM_UNIT, Model, WordSpace
from ..._support.matrices import used_columns
from ..._support.parallel import blocks

SHOWN_WORDS = 6
# A word that adds less than this share of the best one's part is noise.
LEAST_SHARE = 0.05
_TOKENS_PER_BLOCK = 200_000


def shared_words(
    words: PageWords,
    vectors: sparse.csr_array,
    model: Model,
    signal: str,
    clusters: np.ndarray,
    homes: np.ndarray,
) -> pd.DataFrame:
    """Return the ``word`` and ``page`` of those that add most to each page's fit, best first.

    `vectors` are the pages' rows in one signal. Each is held against one of the `clusters`, or
    none for -1, less itself if that is its home. A word of which only a piece is shared has a ~.
    """
    space, sums, _ = model.profiles[signal]
    assert isinstance(space, WordSpace)
    (tokens, counts), token_terms = token_table(words, signal, space)
    used, token_terms = used_columns(token_terms)
    sums, vectors = sums[:, used].sorted_indices(), vectors[:, used].sorted_indices()
    terms = space.terms[used].tolist()
    is_whole = np.array([signal == "text" or term[0] in " /." for term in terms], bool)
    # Spellings with the same terms, such as a word's singular and plural, are one word.
    meanings = token_terms @ np.random.default_rng(0).random(len(terms))

    def of_block(block: slice) -> pd.DataFrame:
        held = counts[block].tocoo()
        pages, parts = held.row + block.start, token_terms[held.col]
        entries = np.arange(held.nnz).repeat(np.diff(parts.indptr))
        rows = pages[entries]
        own = _at(vectors[block], held.row[entries], parts.indices)
        others = _at(sums, clusters[rows], parts.indices)
        others = others - (homes == clusters)[rows] * np.rint(own / SUM_UNIT)
        # Rounding may leave one unit of the page's own.
        parts.data = parts.data * own * others * (others > 1) * (clusters[rows] >= 0)
        parts.eliminate_zeros()
        found = pd.DataFrame({"page": pages, "token": held.col, "part": parts.sum(axis=1)})
        found = found.assign(meaning=meanings[held.col], is_whole=parts @ is_whole > 0)
        found = found[found["part"] > LEAST_SHARE * found.groupby("page")["part"].transform("max")]
        found = found.iloc[np.lexsort((found["token"], -found["part"], found["page"]))]
        found = found.drop_duplicates(["page", "meaning"]).groupby("page").head(SHOWN_WORDS)
        shown = []
        for entry, token, whole in zip(found.index, found["token"], found["is_whole"], strict=True):
            word = tokens[token]
            if not whole:
                columns = parts.indices[parts.indptr[entry] : parts.indptr[entry + 1]]
                word = "~" + _covered(word, [terms[column] for column in columns])
            shown.append(word + "/" * (word[0] == "/"))
        return found[["page"]].assign(word=np.array(shown, object)).drop_duplicates()

    size = _TOKENS_PER_BLOCK * len(clusters) // (counts.nnz + 1) + 1
    return pd.concat(map(of_block, blocks(len(clusters), size)), ignore_index=True)


def _at(matrix: sparse.csr_array, rows: np.ndarray, columns: np.ndarray) -> Any:
    return matrix[rows, columns] if len(rows) else np.zeros(0)


def _covered(word: str, pieces: Sequence[str]) -> str:
    """Return the longest stretch of a word that some of its pieces cover."""
    kept = [" "] * len(word)
    for piece in (piece.strip("<> ") for piece in pieces):
        if (start := word.find(piece)) >= 0:
            kept[start : start + len(piece)] = piece
    return max("".join(kept).split(), key=len, default=word)

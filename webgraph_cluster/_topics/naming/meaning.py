"""The pages that are close to a phrase, so that "Sport" can name those that never say it."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from ... import _tuning as tuning
from ..._features.sentence_model import embed_pages, embed_passages
from ..._features.vector_signals import center
from ..._graph.pages import Pages
from ..._support.matrices import row_shares, unit
from ..._text.languages import vague_words


class Meaning:
    """The vectors of some pages, less what they have in common."""

    def __init__(self, pages: Pages, model: str, threads: int | None) -> None:
        vectors = unit(embed_pages(pages, model, threads))
        self.model, self.pages = model, center(vectors, vectors.mean(axis=0))
        # All short phrases are somewhat alike, and that says nothing of any page.
        vague = embed_passages(sorted(vague_words())[::10], model, threads)
        self.usual_phrase = unit(vague).mean(axis=0)

    def is_close(
        self, phrases: Sequence[str], held: sparse.csc_array, rows: np.ndarray | slice
    ) -> np.ndarray:
        """Tell whether each page at `rows` is close to each phrase. `held` is pages by phrases.

        A page must be nearly as close as those that hold the phrase. One town is like another, but
        its name is far closer to its own pages, whereas all pages on sport are as close to "Sport".
        """
        vectors = center(unit(embed_passages(phrases, self.model, 1)), self.usual_phrase)
        of_holders = np.sum((row_shares(held.sign().T) @ self.pages) * vectors, axis=1)
        return self.pages[rows] @ vectors.T >= np.maximum(
            tuning.CLOSE, tuning.AS_CLOSE * of_holders
        )

"""The pages that are close to a phrase, so that "Sport" can name those that never say it."""

from collections.abc import Sequence

import numpy as np

from ... import _tuning as tuning
from ..._features.sentence_model import embed_pages, embed_passages
from ..._features.vector_signals import center
from ..._graph.pages import Pages
from ..._support.matrices import unit
from ..._text.languages import vague_words


class Meaning:
    """The vectors of some pages, less what they have in common."""

    def __init__(self, pages: Pages, model: str) -> None:
        vectors = unit(embed_pages(pages, model))
        self.model, self.pages = model, center(vectors, vectors.mean(axis=0))
        # All short phrases are somewhat alike, and that says nothing of any page.
        self.usual_phrase = unit(embed_passages(sorted(vague_words())[::10], model)).mean(axis=0)

    def is_close(self, phrases: Sequence[str], is_held: np.ndarray) -> np.ndarray:
        """Tell whether each page (a row) is close to each phrase (a column).

        A page must be nearly as close as those that hold the phrase. One town is like another, but
        its name is far closer to its own pages, whereas all pages on sport are as close to "Sport".
        """
        vectors = center(unit(embed_passages(phrases, self.model)), self.usual_phrase)
        cosines = self.pages @ vectors.T
        of_holders = (cosines * is_held).sum(axis=0) / np.maximum(is_held.sum(axis=0), 1)
        return cosines >= np.maximum(tuning.CLOSE, tuning.AS_CLOSE * of_holders)

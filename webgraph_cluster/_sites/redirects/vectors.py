"""The pages of both sites as rows, whose products say how alike two pages are."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from ..._features.tfidf import document_frequency, inverse_document_frequency, tfidf
from ..._features.vector_signals import center, stored_vectors
from ..._graph.pages import Pages
from ..._support.errors import InputError
from ..._support.matrices import scale_columns, scale_rows, unit_rows
from ..._text.counts import count_terms
from ..._text.languages import stem_words
from ..._text.words import words
from .addresses import Address

# The last segment names the page, and folders change more freely in a migration.
_FIELD_WEIGHTS = {"slug": 1.0, "query": 0.7, "title": 0.7, "folders": 0.5, "host": 0.25}
_TEXT_LENGTH = 5_000


class WordVectors:
    """Rows over the words of URLs and titles, in which rare words count most.

    `spelling` and `titles` have unit rows, spread over trigrams so that near spellings match in
    part. The others are over stems: `has` marks those of a page, and `path` and `parent` hold
    each one's share, so that a product with `has` is the share that another page holds.
    """

    def __init__(self, pages: Sequence[Address]) -> None:
        names, size = [*_FIELD_WEIGHTS, "parent"], len(pages)
        found, counts = count_terms(getattr(page, name) for name in names for page in pages)
        field = {name: counts[n * size : (n + 1) * size].sign() for n, name in enumerate(names)}
        weighted = field["slug"]
        for name, weight in _FIELD_WEIGHTS.items():
            weighted = weighted.maximum(field[name] * weight)
        stems = stem_words(found)
        spellings = unit_rows(count_terms(map(_spelling, found, stems))[1])
        idf = _idf(weighted)
        self.spelling = unit_rows(scale_columns(weighted, idf) @ spellings)
        self.titles = unit_rows(scale_columns(field["title"], idf) @ spellings)

        to_stems = count_terms([stem] for stem in stems)[1]
        self.has = (weighted @ to_stems).sign()
        path = field["slug"] + field["folders"] + field["query"]
        self.path, self.parent = (
            _shares(scale_columns((part @ to_stems).sign(), _idf(self.has)))
            for part in (path, field["parent"])
        )


def text_vectors(old: Pages, new: Pages) -> sparse.csr_array | None:
    """Return unit TF-IDF rows, in which boilerplate counts for nothing, if both sites have text."""
    if not (any(old.texts) and any(new.texts)):
        return None
    texts = [*old.texts, *new.texts]
    counts = count_terms(words(text[:_TEXT_LENGTH]) for text in texts)[1]
    idf = inverse_document_frequency(document_frequency(counts), sum(map(bool, texts)))
    return unit_rows(tfidf(counts, idf))


def embedding_vectors(old: Pages, new: Pages) -> np.ndarray | None:
    """Return the embeddings less what they have in common, if both sites have some."""
    before, after = stored_vectors(old), stored_vectors(new)
    if not (before.any() and after.any()):
        return None
    if before.shape[1] != after.shape[1]:
        raise InputError(
            f"The old pages' embeddings have {before.shape[1]} numbers, and the new pages' have "
            f"{after.shape[1]}. Embed both sites with the same model."
        )
    vectors = np.vstack([before, after])
    mean = vectors[vectors.any(axis=1)].mean(axis=0, dtype=np.float64)
    # Multiples of 1/2048 add up exactly, so the order in which BLAS takes them does not matter.
    return np.round(center(vectors, mean) * 2048) / 2048


def _idf(rows: sparse.csr_array) -> np.ndarray:
    return inverse_document_frequency(document_frequency(rows), rows.shape[0], "log 2")


def _shares(rows: sparse.csr_array) -> sparse.csr_array:
    return scale_rows(rows, 1 / np.maximum(rows.sum(axis=1), 1e-9))


def _spelling(word: str, stem: str) -> list[str]:
    if any(map(str.isdigit, word)) or len(word) < 3:
        return [" " + word]
    marked = f"<{word[:40]}>"
    return [" " + stem] * 2 + [marked[i : i + 3] for i in range(len(marked) - 2)]

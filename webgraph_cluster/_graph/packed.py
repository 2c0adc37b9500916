"""Pages kept for later, in little memory."""

import json
import zlib
from dataclasses import replace

from .pages import Pages

# Enough to name a cluster by.
_OPENING_LENGTH = 1_000


class PackedPages:
    """Pages with their text compressed. Unless it is kept `whole`, only its opening is kept."""

    def __init__(self, pages: Pages, *, whole: bool) -> None:
        texts = list(pages.texts) if whole else [text[:_OPENING_LENGTH] for text in pages.texts]
        self._texts = zlib.compress(json.dumps(texts).encode())
        embeddings = pages.embeddings if whole else [None] * len(pages)
        self._rest = replace(pages, texts=(), embeddings=embeddings)

    def unpack(self) -> Pages:
        """Return the pages."""
        return replace(self._rest, texts=json.loads(zlib.decompress(self._texts)))

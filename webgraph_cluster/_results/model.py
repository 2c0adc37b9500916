"""What is kept of a partition, so that any page can be scored against its clusters."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from .._urls.folding import Folding

# Vectors are summed as whole multiples of this, so that sums add up and come apart exactly.
SUM_UNIT = 1e-5
# The measure of centres that are regular expressions.
REGEX = "regex"


class WordSpace(NamedTuple):
    """How counts of terms become a page's vector. `idf` has a value for each term."""

    terms: pd.Index  # which keeps its hash table, so a few new pages are quick to look up
    idf: np.ndarray
    softening: float


class VectorSpace(NamedTuple):
    """How an embedding becomes a page's vector. `model` is None for the user's own."""

    model: str | None
    mean: np.ndarray
    share: float = 1.0  # the model reads the pages whose sample key is below this
    # It reads the URL too where title and text have fewer words than this. With None, it reads
    # every URL, and leaves its words as they stand.
    terse: int | None = None


class Profile(NamedTuple):
    """One signal: a row for each cluster with the sum of its pages' vectors, and their lengths."""

    space: WordSpace | VectorSpace
    sums: sparse.csr_array
    lengths: np.ndarray


class Centers(NamedTuple):
    """The centres of one of the papers' methods or of page types, in the measure that made them.

    For "text" and "ngram", `vectors` has a row for each centre over `terms`. For "urlsim",
    `terms` are URLs, and a centre's row holds their weights in its mean similarity. For
    `REGEX`, `terms` are regular expressions in order, and a centre's row marks one of them.
    """

    measure: str
    settings: Mapping[str, Any]
    terms: Sequence[str]
    idf: np.ndarray | None
    vectors: sparse.csr_array
    owners: np.ndarray  # the cluster of each centre; one that was merged has several


class Chance(NamedTuple):
    """The fit that a page could have to a cluster without belonging to it.

    It is the greatest of three. One is `least`. One is `background` × the page's fit to the words
    of all other clusters, plus the `margins` of the signals that it has. For a page that is no
    member, the last is the sum of those signals' `bars`.
    """

    least: float
    background: float
    margins: Mapping[str, float]
    bars: Mapping[str, float]


# Under this, a page joins any cluster that it has something in common with.
NO_CHANCE = Chance(0.0, 0.0, {}, {})


class Model(NamedTuple):
    """A page's fit to a cluster is the sum over signals of `scales` × its similarity there.

    A signal is a profile, the measure of the centres, or "links", which needs neither since a
    page's neighbours are looked up among the members.
    """

    scales: Mapping[str, float]
    chance: Chance
    sizes: np.ndarray  # how many pages each cluster was fitted on
    profiles: Mapping[str, Profile]
    centers: Centers | None
    folding: Folding
    languages: Sequence[str]
    link_weight: str | None  # the attribute that weighs links
    has_paired_words: bool = False  # its terms are those of format version 1

    @property
    def n_clusters(self) -> int:
        """The number of clusters."""
        return len(self.sizes)

    @property
    def sentence_model(self) -> str | None:
        """The hub name or the folder of the model that reads the pages, if one does."""
        spaces = (profile.space for profile in self.profiles.values())
        return next((s.model for s in spaces if isinstance(s, VectorSpace) and s.model), None)

    @property
    def rules(self) -> list[list[tuple[str, str]]] | None:
        """Each cluster's patterns with their regular expressions, if those place the pages."""
        if not self.centers or self.centers.measure != REGEX:
            return None
        _, settings, regexes, _, vectors, owners = self.centers
        rules: list[list[tuple[str, str]]] = [[] for _ in range(self.n_clusters)]
        for owner, rule in zip(owners, vectors.indices, strict=True):
            rules[owner].append((settings["patterns"][rule], regexes[rule]))
        return rules

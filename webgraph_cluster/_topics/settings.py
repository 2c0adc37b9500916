"""The options of the default method."""

from collections.abc import Mapping
from numbers import Real
from typing import Literal, NamedTuple

import numpy as np

from .._features.page_features import Semantic
from .._support.errors import (
    COUNT_OPTION,
    InputError,
    check_cluster_count,
    check_count,
    counted,
    either,
    option,
    quoted,
)
from .._support.parallel import thread_count


class Settings(NamedTuple):
    """See `cluster` for their meaning."""

    measure: Literal["combined", "edges"] = "combined"
    across: str | Literal[False] | None = None
    semantic: Semantic = "auto"
    seed: int = 0
    weights: Mapping[str, float] | None = None
    weight: str | None = "weight"
    resolution: float = 1.0
    min_size: int = 1
    threads: int | None = None

    def check(self, size: int, n_clusters: int | None) -> None:
        """Refuse settings that cannot hold for `size` pages."""
        thread_count(self.threads)
        check_count("seed", self.seed, 0)
        check_count("min_size", self.min_size)
        if not (isinstance(self.measure, str) and self.measure in ("combined", "edges")):
            raise InputError(
                f"measure must be 'combined' or 'edges' here, not {quoted(self.measure)}. For "
                "another, call add_similarity_edges(G, measure=...) and then use 'edges'."
            )
        if not isinstance(self.resolution, Real) or not 0 < self.resolution < np.inf:
            raise InputError(f"resolution must be a number above 0, not {self.resolution!r}.")
        if n_clusters is not None:
            check_cluster_count(n_clusters, size)
            if self.resolution != 1:
                raise InputError(
                    f"Give {COUNT_OPTION} or {option('resolution')}, not both: each sets the count."
                )
        if size and (n_clusters or 1) * self.min_size > size:
            raise InputError(
                f"Cannot make {counted(n_clusters or 1, 'cluster')} of at least {self.min_size:,} "
                f"pages from {counted(size, 'page')}. Lower {either('min_size', '--min-size')}."
            )

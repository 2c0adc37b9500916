"""The parts of a similarity graph that no edge joins."""

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components

from ... import _tuning as tuning
from .merging import renumbered
from .null_model import NullModel
from .runs import Runs

_WHOLE_GRAPH = 0.99


def with_whole_islands(
    runner: Runs,
    null_model: NullModel,
    labels: np.ndarray,
    runs: list[np.ndarray],
    threads: int | None,
) -> tuple[np.ndarray, list[np.ndarray]]:
    """Where the graph falls into real parts with no edge between, keep whole those of one topic.

    One scale cannot suit a huge island and a small one. The pieces of an island stand only if some
    of them beat a shuffled copy of that island alone.
    """
    island_of = connected_components(runner.graph, directed=False)[1].astype(np.int64)
    islands = runner.described(island_of, [island_of])
    largest, n_real = islands.sizes.argmax(), np.bincount(island_of, labels >= 0)
    has_pieces = pd.Series(labels).groupby(island_of).nunique().to_numpy() > 1
    # An island that is all but the whole graph has had its test.
    has_pieces[largest] &= islands.volumes[largest] < _WHOLE_GRAPH
    is_broken = (islands.sizes >= tuning.LEAST_TOPIC) & (has_pieces | (n_real == 0))
    if np.sum(islands.sizes >= tuning.LEAST_TOPIC) < 2 or not is_broken.any():
        return labels, runs
    is_real = null_model.is_beaten_alone_by(islands)
    is_real[largest] = np.delete(is_real, largest).any()
    parents = np.where((is_real & is_broken)[island_of], island_of, -1)
    if parents.max() < 0:
        return labels, runs
    pieces = Runs.of(null_model.graph.weights, parents, 0, 1).described(labels, runs)
    inner = NullModel(null_model.graph, parents, tuning.SAMPLE, threads).is_beaten_by(pieces, 2)
    is_whole = (parents >= 0) & ~np.isin(parents, parents[inner[pieces.labels]])
    labels, *runs = (np.where(is_whole, own.max() + 1 + parents, own) for own in (labels, *runs))
    return renumbered(labels), runs

"""Carrying earlier topics over to a graph that has more pages.

The graph is divided afresh, and that division is only evidence. An earlier page moves, and a topic
splits or merges, where new pages have arrived and nearly all resampled runs call for it.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ... import _tuning as tuning
from ..._support.matrices import balanced, indicator, row_shares, rows_by_label
from ..._support.top import best_entries
from .divide import Division
from .runs import within

_VOTING_ROUNDS = 4


class Earlier(NamedTuple):
    """What an earlier result says of each page, or of each node of a graph."""

    labels: np.ndarray  # its topic, or -1
    is_new: np.ndarray
    is_pinned: np.ndarray  # it must stay where it is
    is_named: np.ndarray  # for each topic: the user named it, so it must not end in a merge


def continued_groups(
    weights: sparse.csr_array, division: Division, earlier: Earlier, least: float
) -> tuple[np.ndarray, np.ndarray]:
    """Return each node's topic or -1, and for each earlier topic the one that it is now part of.

    Added topics, of `least` nodes or more, get the numbers after the earlier ones.
    """
    graph, k = balanced(weights), len(earlier.is_named)
    # Each topic's community in each run, and how often each node is in that of its own topic.
    homes = np.array([_homes(earlier.labels, k, run) for run in division.runs])
    stays = np.mean(
        [run == h[earlier.labels] for run, h in zip(division.runs, homes, strict=True)], 0
    )
    is_loose = ~earlier.is_pinned & ((earlier.labels < 0) | (stays <= tuning.SELDOM))
    labels = _with_added_topics(graph, division, earlier, is_loose, least)

    is_near_new = earlier.is_new | (row_shares(graph) @ earlier.is_new >= tuning.LEAST_GROWTH)
    is_free = is_loose & is_near_new & ((labels < k) | earlier.is_new)
    voted = _voted(graph, division.labels, np.where(is_free & (labels < k), -1, labels), is_free)
    labels = np.where(voted >= 0, voted, labels)
    merged_into = _merged_into(labels, homes[:, :k], earlier)
    return np.concatenate([merged_into, np.arange(k, labels.max(initial=0) + 1), [-1]])[
        labels
    ], merged_into


def _homes(labels: np.ndarray, k: int, groups: np.ndarray) -> np.ndarray:
    """Return the group that holds most of each topic, or -1, and a last -1 for no topic."""
    shared = indicator(labels, k) @ indicator(groups, groups.max(initial=0) + 1).T
    topics, best = best_entries(sparse.csr_array(shared), 1).nonzero()
    homes = np.full(k + 1, -1)
    homes[topics] = best
    return homes


def _has_grown(is_new: np.ndarray) -> bool:
    return is_new.sum() >= max(tuning.LEAST_GROWTH * len(is_new), 2)


def _with_added_topics(
    graph: sparse.csr_array,
    division: Division,
    earlier: Earlier,
    is_loose: np.ndarray,
    least: float,
) -> np.ndarray:
    """Add a topic for each stable group that continues none, and for new pages that keep apart."""
    groups, labels, k = division.labels, earlier.labels.copy(), len(earlier.is_named)
    is_successor = np.isin(groups, _homes(labels, k, groups))
    candidates = np.where(is_loose & ((labels < 0) | ~is_successor), groups, -1)
    stability, count = division.stability(groups), k
    staying = rows_by_label(np.where((candidates < 0) & (labels >= 0), groups, -1), len(stability))
    for rows, others, own in zip(
        rows_by_label(candidates, len(stability)), staying, stability, strict=True
    ):
        if len(rows) >= least and _has_grown(earlier.is_new[rows]):
            is_alone = not is_successor[rows[0]] and len(others) <= tuning.SELDOM * len(rows)
            is_apart = earlier.is_new[rows].mean() > 0.5 and _are_apart(graph, rows, others)
            if is_apart or (is_alone and own >= tuning.STABLE):
                labels[rows], count = count, count + 1
    return labels


def _are_apart(graph: sparse.csr_array, rows: np.ndarray, others: np.ndarray) -> bool:
    """Tell whether two sets of nodes keep apart, by Newman's assortativity.

    That is 0 if they mingle at random, and 1 if no edge joins them.
    """
    across = graph[rows][:, others].sum()
    first, second = (graph[own][:, own].sum() + across for own in (rows, others))
    return bool(across * (first + second) <= (1 - tuning.APART) * first * second)


def _voted(
    graph: sparse.csr_array, groups: np.ndarray, labels: np.ndarray, is_free: np.ndarray
) -> np.ndarray:
    """Give free nodes the topic of most of their neighbours, above all of those in their group."""
    rows, labels = np.flatnonzero(is_free), labels.copy()
    near = row_shares((within(graph, groups) + tuning.OUTSIDE_VOTE * graph)[rows])
    # A node that is in no group that beats chance needs a majority.
    needed = np.where(groups[rows] < 0, 0.5, 0)
    for _ in range(_VOTING_ROUNDS):
        votes = sparse.csr_array(near @ indicator(labels, labels.max(initial=0) + 1).T)
        best = best_entries(votes, 1).tocoo()
        wins = best.data > needed[best.row]
        labels[rows[best.row[wins]]] = best.col[wins]
    return labels


def _merged_into(labels: np.ndarray, homes: np.ndarray, earlier: Earlier) -> np.ndarray:
    """Join each topic to a larger one that nearly all runs put it with, if either has grown."""
    members, merged_into = (
        rows_by_label(labels, len(earlier.is_named)),
        np.arange(len(earlier.is_named)),
    )
    has_grown = np.array([_has_grown(earlier.is_new[rows]) for rows in members], bool)
    is_open = ~(earlier.is_named | np.array([earlier.is_pinned[r].any() for r in members], bool))
    is_open &= homes[0] >= 0
    for topic in np.argsort([-len(rows) for rows in members], kind="stable"):
        if is_open[topic]:
            is_open[topic] = False
            is_joined = is_open & ((homes != homes[:, [topic]]).mean(axis=0) < tuning.SELDOM)
            is_joined &= has_grown | has_grown[topic]
            merged_into[is_joined], is_open[is_joined] = topic, False
    return merged_into

"""Weigh: how far each signal beats chance, and one neighbour graph from them all."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from .. import _tuning as tuning
from .._features.content import shares_of
from .._features.link_signal import LinkSignal
from .._features.stacked import Features
from .._features.vector_signals import VectorSignal
from .._links.louvain import louvain
from .._links.modularity import modularity
from .._support.matrices import indicator, lowest
from .._support.parallel import map_threads
from .communities import neighbor_graph
from .signals import Signals


class Trust(NamedTuple):
    """Each signal's share, its factor in a similarity, and whether any of them beats chance."""

    shares: dict[str, float]
    factors: dict[str, float]
    beats_chance: bool


class Weighed(NamedTuple):
    """Signals, their trust, and the similarities and neighbours among a sample of their rows."""

    signals: Signals
    trust: Trust
    rows: np.ndarray
    similarities: np.ndarray
    graph: sparse.csr_array


class _Verdict(NamedTuple):
    """One signal on the sample that is tested."""

    graph: sparse.csr_array
    labels: np.ndarray
    contrast: float
    lead: float  # in modularity, over chance
    beats_chance: bool


def weigh(
    signals: Signals,
    given: Mapping[str, float],
    threads: int | None,
    limit: int,
    required: Any = (),
) -> Weighed:
    """Link each of up to `limit` rows, and of those `required`, to its nearest others.

    The similarity of two rows is Σ share × dot product / contrast over the signals, so that equal
    shares have an equal say whatever the scale of their products.
    """
    trust = judge(signals, given, threads, min(limit, tuning.SAMPLE // 2))
    rows = np.union1d(lowest(signals.ranks, limit), required).astype(np.int64)
    similarities = np.zeros((len(rows), len(rows)), np.float32)
    for name, factor in trust.factors.items():
        vectors = signals.by_name[name].vectors[rows] * np.float32(factor**0.5)
        similarities += signals.similarities(name, vectors, rows)
    return Weighed(signals, trust, rows, similarities, neighbor_graph(similarities)[0])


def judge(
    signals: Signals,
    given: Mapping[str, float],
    threads: int | None,
    limit: int = tuning.SAMPLE // 2,
) -> Trust:
    """Trust each signal by the square of its lead over a null model of the same pages.

    The lead is Q - Q₀, where Q is the modularity (Newman and Girvan 2004) of the communities among
    its nearest neighbours, and Q₀ the same with its tokens shuffled or its links rewired. That is
    the gap statistic (Tibshirani, Walther and Hastie 2001), with modularity for dispersion.
    """
    rows = lowest(signals.ranks, min(limit, signals.n_embedded))

    def test(name: str) -> _Verdict:
        # The user's seed must not decide whether there are topics.
        return _test(signals, name, rows, np.random.default_rng(0))

    found = map_threads(test, list(signals.by_name), "Signals", threads)
    verdicts = dict(zip(signals.by_name, found, strict=True))
    leads = _confirmed_leads(verdicts)
    merits = {
        name: (leads[name] + tuning.PRIOR_LEAD) ** 2
        * (tuning.VECTOR_MERIT if isinstance(signal, VectorSignal) else 1)
        for name, signal in signals.by_name.items()
    }
    if "semantic" in merits and not verdicts["semantic"].beats_chance:
        # The model finds any two strings somewhat alike, which would split a plain group.
        merits["semantic"] *= not any(verdict.beats_chance for verdict in verdicts.values())
    shares = shares_of(merits, given)
    factors = {
        name: share / max(verdicts[name].contrast, tuning.LEAST_SIMILARITY)
        for name, share in shares.items()
        if share
    }
    factors = {name: factor / sum(factors.values()) for name, factor in factors.items()}
    return Trust(shares, factors, any(verdicts[name].beats_chance for name in factors))


def weighed_features(signals: Signals, threads: int | None) -> Features:
    """Return rows whose dot products are the similarities that `weigh` would find."""
    factors = judge(signals, {}, threads).factors
    vectors = {name: signals.by_name[name].vectors for name in factors}
    return Features.stacked(vectors, factors, signals.size)


def _test(signals: Signals, name: str, rows: np.ndarray, rng: np.random.Generator) -> _Verdict:
    """Compare one signal on some rows with the best of its shuffled copies."""
    signal = signals.by_name[name]
    shuffles = range(min(math.ceil(tuning.SAMPLE / 2 / len(rows)), tuning.TRIAL_RUNS))
    if isinstance(signal, LinkSignal):
        # A sample holds few of the links, so they are tested whole.
        vectors, nulls = signal.vectors[rows], [signal.rewired(rng) for _ in shuffles]
    else:
        own = signal.take(rows)
        copies = (signals.similarities(name, own.shuffled(rng), rows) for _ in shuffles)
        vectors, nulls = own.vectors, [neighbor_graph(copy)[0] for copy in copies]
    similarities = signals.similarities(name, vectors, rows)
    graph, contrast = neighbor_graph(similarities)
    labels = louvain(graph, 1.0, rng)
    found, measure, margin = (graph, labels), _modularity, tuning.MARGIN
    if isinstance(signal, LinkSignal):
        found, measure = (signal.either_way, signal.communities[0]), _modularity_of_topics
    if isinstance(signal, VectorSignal):
        margin = max(tuning.VECTOR_MARGIN, max(int(vectors.any(axis=1).sum()), 1) ** -0.5)
    lead = measure(*found) - max(measure(null, louvain(null, 1.0, rng)) for null in nulls)
    if lead <= margin and _gap(similarities, labels) > tuning.PLAIN_GAP:
        return _Verdict(graph, labels, contrast, max(lead, margin), True)
    return _Verdict(graph, labels, contrast, lead, lead > margin)


def _modularity(graph: sparse.csr_array, labels: np.ndarray) -> float:
    return float(np.nan_to_num(modularity(graph, labels)))


def _modularity_of_topics(graph: sparse.csr_array, labels: np.ndarray) -> float:
    """Give no credit for the scraps that rewiring makes of pages with one link each."""
    is_topic = np.bincount(labels + 1)[labels + 1] >= tuning.LEAST_SUBTOPIC
    return _modularity(graph, np.where(is_topic, labels, len(labels) + np.arange(len(labels))))


def _gap(similarities: np.ndarray, labels: np.ndarray) -> float:
    """Return the mean cosine of a row with the others of its group, less that with all outside."""
    lengths = np.sqrt(np.maximum(similarities.diagonal(), 1e-12))
    members, rows = indicator(labels, labels.max() + 1), np.arange(len(labels))
    cosines = similarities / lengths / lengths[:, None]
    np.fill_diagonal(cosines, 0)
    inside, sizes = (members @ cosines)[labels, rows], np.bincount(labels)[labels]
    outside = np.maximum(cosines.sum(axis=0) - inside, 0) / np.maximum(len(labels) - sizes, 1)
    return float(np.mean(inside / np.maximum(sizes - 1, 1) - outside)) if labels.max() else 0.0


def _confirmed_leads(verdicts: Mapping[str, _Verdict]) -> dict[str, float]:
    """Judge URLs, and the model that reads them, by the strongest signal that is neither.

    A site's sections show there too and a hosting platform does not, though both lead alike.
    """
    leads = {name: max(verdict.lead, 0) for name, verdict in verdicts.items()}
    witnesses = [name for name in verdicts if name not in ("url", "semantic", "embedding")]
    # Words tell something even where they form no groups, and links then do not.
    witnesses = [name for name in witnesses if name != "links" or verdicts[name].beats_chance]
    if witnesses:
        graph = verdicts[max(witnesses, key=leads.__getitem__)].graph
        for name in leads.keys() & {"url", "semantic"}:
            found = _modularity(graph, verdicts[name].labels)
            confirmed = tuning.CONFIRMED * found if name == "url" else min(found, leads[name])
            leads[name] = max(confirmed, tuning.UNCONFIRMED * leads[name])
    return leads

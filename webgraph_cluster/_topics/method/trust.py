"""Learning from the data how far to trust each signal.

A topic shows in more than one signal, and a platform or a locale folder does not. So a signal
is trusted as far as others confirm its communities. It must also give much the same clusters
however its pages are reweighted, which noise and small cliques do not.
"""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ... import _tuning as tuning
from ..._features.link_signal import link_vectors
from ..._features.stacked import Features
from ..._links.modularity import modularity
from ..._support.matrices import sample_rows, scale_columns, scale_rows
from ..._support.parallel import map_threads
from .ensemble import agreement, one_partition
from .neighbors import Neighborhoods, communities, mutual, neighborhoods

# These repeat a page's name, and so agree whether or not that tells its topic.
_NAMING = ("url", "title", "anchors")
_STRUCTURE = ("url", "links")
# These are made from the words, and so confirm nothing while there is any other witness.
_DERIVED = ("embedding", "semantic")


class Verdict(NamedTuple):
    """Each signal's trust and contrast, and the share of each URL term that others confirm."""

    trust: dict[str, float]
    contrast: dict[str, float]
    confirmation: np.ndarray | None
    whole_url_contrast: float = 1.0


def judge(
    parts: Mapping[str, Features], links: sparse.csr_array, seed: int, threads: int | None
) -> Verdict:
    """Judge two or more signals. `links` are those that the signal of that name came from."""
    rng = np.random.default_rng(seed)
    rows = sample_rows(links.shape[0], tuning.TRUST_SAMPLE, rng)
    found = map_threads(
        lambda part: neighborhoods(part.take(rows)), list(parts.values()), "Signals", threads
    )
    graphs = dict(zip(parts, found, strict=True))
    near = {name: graph.near for name, graph in graphs.items()}
    if "links" in near:
        near["links"] = near["links"] + mutual(links.maximum(links.T)[rows][:, rows])
    whole_urls, confirmation = graphs.get("url"), None
    if "url" in parts and parts["url"].terms.nnz:
        witnesses = [near[name] / (near[name].sum() or 1) for name in _witnesses("url", parts)]
        terms = parts["url"].terms[rows]
        confirmation = _term_confirmation(terms, sum(witnesses[1:], witnesses[0]))
        graphs["url"] = neighborhoods(Features.of(scale_columns(terms, confirmation)))
    confirmed = _confirmed(graphs, near, rng)
    trust = {
        name: confirmed[name] ** tuning.CONFIRMATION_POWER
        * _stability(part, links if name == "links" else None, rng, threads)
        ** tuning.STABILITY_POWER
        for name, part in parts.items()
    }
    contrast = {name: max(graph.contrast, tuning.LEAST_CONTRAST) for name, graph in graphs.items()}
    whole_url_contrast = max(whole_urls.contrast, tuning.LEAST_CONTRAST) if whole_urls else 1.0
    if confirmation is not None:
        contrast["url"] = graphs["url"].contrast or 1e-6
        left = contrast["url"] / whole_url_contrast
        least = tuning.LEAST_URL_TRUST * left**0.5 * max(trust.values())
        trust["url"] = max(tuning.URL_TRUST * left * trust["url"], least)
    return Verdict(trust, contrast, confirmation, whole_url_contrast)


def _confirmed(
    graphs: Mapping[str, Neighborhoods],
    near: Mapping[str, sparse.csr_array],
    rng: np.random.Generator,
) -> dict[str, float]:
    """Return the best modularity that each signal's communities have in another's neighbours."""
    confirmed = dict.fromkeys(graphs, tuning.LEAST_CONFIRMED)
    for name, graph in graphs.items():
        labels = communities(graph.wide, 1.0, rng)
        for witness in _witnesses(name, graphs):
            cohesion = np.nan_to_num(modularity(near[witness], labels))
            # Words that bear out another signal's communities are borne out themselves.
            for both in {name, witness} - ({witness} & set(_STRUCTURE)):
                confirmed[both] = max(confirmed[both], cohesion)
    return confirmed


def _witnesses(name: str, signals: Collection[str]) -> list[str]:
    """Return the other signals that are most independent of one."""
    others = [other for other in signals if other != name]
    first_hand = [other for other in others if other not in _DERIVED] or others
    return [o for o in first_hand if not (name in _NAMING and o in _NAMING)] or first_hand


def _term_confirmation(terms: sparse.csr_array, near: sparse.csr_array) -> np.ndarray:
    """Return how far each term's pages are one another's neighbours in `near`, from 0 to 1."""
    held = terms.sign()
    shares = scale_rows(near, 1 / np.maximum(near.sum(axis=1), 1e-30))
    has_neighbors = (np.diff(near.indptr) > 0).astype(np.float32)
    n_judged = has_neighbors @ held
    chance = shares.sum(axis=0) @ held / max(has_neighbors.sum(), 1)
    excess = (shares @ held).multiply(held).sum(axis=0) - n_judged * chance
    # The pages of a rare term cannot fill one another's neighbourhoods.
    room = np.minimum((held.sum(axis=0) - 1) / tuning.NEAR_NEIGHBORS, 1)
    possible = n_judged * np.maximum(room - chance, 1e-3)
    usual = max(excess.sum() / (possible.sum() or 1), tuning.LEAST_CONFIRMED)
    shrunk = (excess + tuning.TERM_PRIOR * usual) / (possible + tuning.TERM_PRIOR)
    return np.clip(shrunk, 2 * tuning.LEAST_CONFIRMED, 1).astype(np.float64).round(3)


def _stability(
    features: Features,
    links: sparse.csr_array | None,
    rng: np.random.Generator,
    threads: int | None,
) -> float:
    """Return the agreement of a signal's own partitions, at a coarse count and a fine one."""
    filled = features.filled_rows()
    rows = filled[sample_rows(len(filled), tuning.TRUST_SAMPLE, rng)]
    counts = [k for k in {3, max(round(len(rows) ** (1 / 3)), 2)} if k < len(rows)]
    sample = features.take(rows)

    def run(seed: int) -> list[np.ndarray]:
        own = sample
        if links is not None:
            # Communities agree with themselves, so they are found afresh from most of the links.
            own_rng, kept = np.random.default_rng(seed), links.copy()
            kept.data *= own_rng.random(kept.nnz) < tuning.KEPT_LINKS
            kept.eliminate_zeros()
            own = Features.of(link_vectors(kept, own_rng)).take(rows)
        return [one_partition(own, k, seed, 2) for k in counts]

    if not counts:
        return 0.0
    seeds = rng.integers(2**31, size=tuning.TRUST_RUNS).tolist()
    by_count = zip(*map_threads(run, seeds, "Signals", threads), strict=True)
    return max(float(np.mean(list(map(agreement, by_count)))), 0.0)

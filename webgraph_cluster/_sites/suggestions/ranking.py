"""Learning what makes a link on one site, by hiding some of its links."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from ..._support.matrices import sample_rows
from ..._support.parallel import blocks, map_threads, progress
from .candidates import CandidateFinder, Candidates, Likeness

SOURCES_PER_BLOCK = 256

_HIDDEN_SHARE = 0.1
_PLAIN_SHARE = 0.3
# Links are hidden afresh until this many have been among the candidates.
_ENOUGH_LINKS, _MOST_ROUNDS = 600, 3
# With fewer there is nothing to learn from.
_LEAST_LINKS = 50
_SOURCES = 3_000
_UNLINKED_PAIRS = 20_000

Ranker = Callable[[Candidates], np.ndarray]


def learn_ranker(
    likeness: Likeness,
    links: sparse.csr_array,
    template: sparse.csr_array,
    seed: int,
    threads: int | None,
) -> Ranker:
    """Return what scores candidates from 0 to 1. Call both inside `reproducible`."""
    from sklearn.ensemble import HistGradientBoostingClassifier

    rng, examples = np.random.default_rng(seed), []  # type: ignore[var-annotated]
    for _ in progress(range(_MOST_ROUNDS if links.nnz >= _LEAST_LINKS else 0), "Learning"):
        if sum(is_link.sum() for _, is_link in examples) < _ENOUGH_LINKS:
            examples += _examples(likeness, links, template, rng, threads)
    if sum(is_link.sum() for _, is_link in examples) < _LEAST_LINKS:
        return lambda candidates: plain_scores(likeness, candidates)
    table, is_link = (np.concatenate(part) for part in zip(*examples, strict=True))
    kept = is_link | (rng.random(len(table)) < _UNLINKED_PAIRS / len(table))
    model = HistGradientBoostingClassifier(
        max_iter=60, max_leaf_nodes=8, l2_regularization=5, early_stopping=False, random_state=0
    ).fit(table[kept], is_link[kept])

    def scores(candidates: Candidates) -> np.ndarray:
        # A model of the site's own links neglects the pages that lack links, so it is mixed with a
        # score that is not learned.
        learned = model.predict_proba(_table(candidates))[:, 1]
        return (1 - _PLAIN_SHARE) * learned + _PLAIN_SHARE * plain_scores(likeness, candidates)

    return scores


def _examples(
    likeness: Likeness,
    links: sparse.csr_array,
    template: sparse.csr_array,
    rng: np.random.Generator,
    threads: int | None,
) -> list[tuple[np.ndarray, np.ndarray]]:
    """Hide some linked pairs. Return candidates' evidence, and which of them were hidden links."""
    pairs = sparse.triu(links.maximum(links.T), format="csr").sorted_indices()
    pairs.data *= rng.random(pairs.nnz) < _HIDDEN_SHARE
    hidden = sparse.csr_array(links.multiply(pairs + pairs.T))
    finder = CandidateFinder(likeness, links - hidden, template)
    sources = np.flatnonzero(hidden.sum(axis=1))
    sources = sources[sample_rows(len(sources), _SOURCES, rng)]
    parts = [sources[block] for block in blocks(len(sources), SOURCES_PER_BLOCK)]
    return [
        (_table(found), hidden[found.sources, found.targets] > 0)
        for found in map_threads(finder.of, parts, "Learning from links", threads)
        if len(found.sources)
    ]


def _table(candidates: Candidates) -> np.ndarray:
    return np.column_stack(list(candidates.evidence.values())).astype(np.float32)


def plain_scores(likeness: Likeness, candidates: Candidates) -> np.ndarray:
    """Return the mean of the pages' likeness, the mention of the title, and shared neighbours."""
    evidence = candidates.evidence
    parts = [np.maximum(evidence[name], 0) for name in likeness.vectors]
    parts += [evidence["mention"] ** 2, 1 - np.exp(-evidence["shared neighbours"])]
    return np.mean(parts, axis=0)

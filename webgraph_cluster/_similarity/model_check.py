"""Whether the sentence model finds more in some pages than in their words, shuffled.

It groups any real words by their meaning, so pages of random words beat random vectors too.
"""

import numpy as np

from .. import _tuning as tuning
from .._features.sentence_model import embed_passages, load_model, passages_of
from .._features.shuffling import random_vectors
from .._features.vector_signals import VectorSignal, center
from .._graph.pages import Pages
from .._links.modularity import modularity
from .._support.matrices import balanced, unit
from .combined import Combined
from .signals import Signals

# The model reads about this many words again, which takes a second or two.
_WORDS = 6_000
_MOST_PAGES = 1_000
_NO_BREAK_SPACE = "\xa0"


def model_beats_shuffled_words(pages: Pages, model: str, threads: int | None) -> bool:
    """Compare the modularity of a sample's neighbours with that of copies with shuffled words.

    A page of one word would only trade places with another, so it gets a random vector.
    """
    split, rng = load_model(model).split, np.random.default_rng(0)
    sample = pages.take(np.argsort(pages.sample_keys, kind="stable")[:_MOST_PAGES])
    # The words that a URL runs together stay together.
    passages = passages_of(sample, lambda word: split(word).replace(" ", _NO_BREAK_SPACE))
    words = [passage.split(" ") for passage in passages if passage]
    words = words[: np.searchsorted(np.cumsum(list(map(len, words))), _WORDS) + 1]
    if len(words) < 2:
        return False
    lengths = np.array(list(map(len, words)))
    is_shuffled = lengths > 1

    def embedded(lists: list) -> np.ndarray:
        texts = [" ".join(own).replace(_NO_BREAK_SPACE, " ") for own in lists]
        return unit(embed_passages(texts, model, threads))

    found = embedded(words)
    mean = found.mean(axis=0)
    found, by_chance = center(found, mean), []
    pool = np.array([word for own in words if len(own) > 1 for word in own], object)
    for _ in range(min(max(_WORDS // lengths.sum(), 1), tuning.TRIAL_RUNS)):
        copy = random_vectors(found, np.zeros(len(found), np.int64), rng)
        shuffled = embedded(np.split(rng.permutation(pool), lengths[is_shuffled].cumsum())[:-1])
        copy[is_shuffled] = center(shuffled, mean)
        by_chance.append(_modularity(copy, rng))
    # Between two such copies, modularity differs by about a third of this.
    return bool(_modularity(found, rng) - np.mean(by_chance) > len(found) ** -0.5)


def _modularity(vectors: np.ndarray, rng: np.random.Generator) -> float:
    from .._links.louvain import louvain

    signals = Signals({"semantic": VectorSignal(vectors)}, np.zeros(len(vectors)), None)
    graph = balanced(Combined.of_one(signals, "semantic").neighbors(1))
    return max(modularity(graph, louvain(graph, 1.0, rng)) for _ in range(2))

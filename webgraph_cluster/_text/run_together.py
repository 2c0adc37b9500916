"""Splitting words that are run together, as in ``bbcgoodfood``."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache


def word_splitter(known: Sequence[str]) -> Callable[[str], str]:
    """Return a function that puts spaces between the likeliest words.

    `known` has the commonest first, so by Zipf's law the word of rank r has a chance of about
    1 / (10 r). A stretch that is no known word costs as much as the rarest, and its letters too.
    """
    ranked = [word for word in known if len(word) > 1 and word.isascii()]
    costs = {word: math.log(10 * rank) for rank, word in enumerate(ranked, 1)}
    # Nearly every pair of letters is some abbreviation, so only the commonest count as words.
    costs = {w: cost for w, cost in costs.items() if len(w) > 2 or math.exp(cost) < len(ranked) / 8}
    unknown = math.log(10 * len(ranked) + 1)

    @lru_cache(maxsize=65_536)
    def split(run: str) -> str:
        if run in costs or not costs or not run.isascii():
            return run
        best: list[tuple[float, tuple[str, ...]]] = [(0.0, ())]
        for end in range(1, len(run) + 1):
            endings = ((*best[start], run[start:end]) for start in range(end))
            best.append(
                min(
                    (cost + costs.get(word, unknown + 2.5 * len(word)), (*words, word))
                    for cost, words, word in endings
                )
            )
        return " ".join(best[-1][1])

    return split

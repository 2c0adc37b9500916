"""URL-Sim as the first paper states it. The kernels give the same scores faster."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from difflib import SequenceMatcher
from math import isfinite, prod, sqrt

from .._graph.arrays import require_url
from .._support.errors import InputError, check_count, counted, warn
from .._urls.levels import url_levels

MAX_SEGMENT_LENGTH = 255
# Time grows with the square of a URL's length. Sitemaps allow no longer URL than this.
MAX_COMPARED_LENGTH = 2_048

# The segments of one URL, each with a weight for every place where it stands.
Weights = Mapping[str, list[float]]


@dataclass(frozen=True)
class URLSim:
    """The URL-Sim measure of Deepak and Khemani [1]_, with its settings.

    Every segment of one URL is matched with every segment of the other. A pair adds the mean
    of their weights, each scaled by the share of the segment that their longest common
    substring covers. Pass an instance wherever ``measure=`` is taken, or call it on two URLs.

    Parameters
    ----------
    level_weights : sequence of float
        The weight shared out in the host, then in each level of the path. Deeper levels get 0.
    stop_words : collection of str
        Segments that are dropped wherever they stand, in any letter case.
    reverse_host : bool
        Give the end of the host the most weight.
    case_sensitive : bool
        Keep the letter case of paths.
    normalize : bool
        Divide by the geometric mean of the two URLs' scores with themselves. The result is 1
        for equal URLs, and can slightly exceed 1 for others.
    min_match : int
        The length of the shortest common substring that counts.

    References
    ----------
    .. [1] Deepak P and D. Khemani, "Unsupervised Learning from URL Corpora", section 5.1.

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> round(wc.URLSim()("www.kerala.gov.in", "www.newkerala.com"), 4)
    5.9722
    >>> round(wc.URLSim(min_match=3)("www.kerala.gov.in", "www.newkerala.com"), 4)
    4.1667
    """

    _: KW_ONLY
    level_weights: Sequence[float] = (10, 8, 6, 4, 2)
    stop_words: Collection[str] = ("com", "net", "www")
    reverse_host: bool = True
    case_sensitive: bool = False
    normalize: bool = False
    min_match: int = 1

    def __post_init__(self) -> None:
        check_count("min_match", self.min_match)
        weights = tuple(self.level_weights)
        if not any(weights) or not all(isfinite(weight) and weight >= 0 for weight in weights):
            raise InputError(f"level_weights must be 0 or more, and not all 0; got {weights}.")
        given = [self.stop_words] if isinstance(self.stop_words, str) else self.stop_words
        object.__setattr__(self, "level_weights", weights)
        object.__setattr__(self, "stop_words", tuple(sorted({word.lower() for word in given})))

    def __call__(self, a: str, b: str) -> float:
        """Return the similarity of two URLs."""
        first, second = (weighted_segments(require_url(url), self) for url in (a, b))
        score = pair_score(first, second, self.min_match)
        if not self.normalize or not score:
            return score
        own_scores = (pair_score(url, url, self.min_match) or 1 for url in (first, second))
        return score / sqrt(prod(own_scores))


def pair_score(first: Weights, second: Weights, min_match: int) -> float:
    """Return the score of the paper's Figure 1, which matches every segment with every other."""
    score = 0.0
    for a, weights_a in first.items():
        for b, weights_b in second.items():
            common = SequenceMatcher(None, a, b, autojunk=False).find_longest_match().size
            if common >= min_match:
                # Each occurrence of one segment meets each occurrence of the other.
                covered_a = common / len(a) * sum(weights_a) * len(weights_b)
                covered_b = common / len(b) * sum(weights_b) * len(weights_a)
                score += (covered_a + covered_b) / 2
    return score


def weighted_segments(url: str, settings: URLSim) -> Weights:
    """Share out each level's weight by the paper's Equation 1: n parts to the first of n."""
    weights = defaultdict(list)
    (levels,) = compared_levels([url], settings)
    for depth, level in enumerate(levels):
        total = settings.level_weights[depth] if depth < len(settings.level_weights) else 0
        parts = len(level) * (len(level) + 1) / 2
        for rank, segment in enumerate(level):
            weights[segment].append(total * (len(level) - rank) / parts)
    return weights


def segment_levels(url: str, settings: URLSim) -> list[list[str]]:
    """Return the segments that count in each level, the most telling first."""
    dropped = settings.stop_words
    if settings.case_sensitive:
        levels = [[s for s in level if s.lower() not in dropped] for level in url_levels(url)]
    else:
        levels = [[s for s in level if s not in dropped] for level in url_levels(url, lower=True)]
    if levels and settings.reverse_host:
        levels[0].reverse()
    return levels


def compared_levels(urls: Sequence[str], settings: URLSim) -> Iterator[list[list[str]]]:
    """Yield each URL's levels, cut to the lengths that are compared, and say so if any was cut."""
    n_cut = 0
    for url in urls:
        whole = segment_levels(url, settings)
        levels = _shortened(whole) if len(url) > MAX_SEGMENT_LENGTH else whole
        n_cut += levels != whole
        yield levels
    if n_cut:
        warn(
            f"URL-Sim reads only the first {MAX_SEGMENT_LENGTH} characters of a segment, and "
            f"{MAX_COMPARED_LENGTH:,} of a URL, which shortens {counted(n_cut, 'URL')} here."
        )


def _shortened(levels: list[list[str]]) -> list[list[str]]:
    kept: list[list[str]] = [[] for _ in levels]
    length = 0
    for depth, level in enumerate(levels):
        for segment in level:
            length += min(len(segment), MAX_SEGMENT_LENGTH)
            if length <= MAX_COMPARED_LENGTH:
                kept[depth].append(segment[:MAX_SEGMENT_LENGTH])
    return kept

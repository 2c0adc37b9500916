"""URL-Sim's settings, and URLs as weighted segments."""

from collections.abc import Collection, Sequence
from dataclasses import KW_ONLY, dataclass
from math import isfinite

from .._support.errors import InputError, check_count
from .._urls.levels import url_levels

MAX_SEGMENT_LENGTH = 255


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
        from .._similarity.pairs import url_sim

        return url_sim(a, b, measure=self)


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

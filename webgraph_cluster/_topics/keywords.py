"""The words that a set of pages is about."""

import heapq
from collections.abc import Mapping

import networkx as nx

from .._features.page_words import PageWords
from .._features.tfidf import document_frequency, inverse_document_frequency
from .._graph.pages import Pages
from .._similarity.choose import MeasureName
from .._support.errors import InputError, check_count
from .._support.matrices import unit_rows
from .._urlsim.definition import URLSim
from .naming.tokens import Tokens
from .naming.wording import wordings


def keywords(
    G: nx.Graph,
    *,
    top: int | None = 10,
    min_length: int = 2,
    measure: MeasureName = "urlsim",
    threads: int | None = None,
) -> list[tuple[str, float]]:
    """Return the keywords of a corpus, by default as in Figure 2 of Deepak and Khemani [1]_.

    What each pair of segments adds to the URL-Sim of two different URLs is credited to their
    longest common substring (the first in code-point order), so a keyword may be part of a word.

    Parameters
    ----------
    G : networkx graph or view
    top : int or None
        The most keywords to return; None returns all.
    min_length : int
        The fewest characters in a keyword.
    measure : {"urlsim", "text", "combined"} or URLSim
        ``"text"`` gives whole words of titles and text, by their summed TF-IDF.
        ``"combined"`` adds the words of URLs.
    threads : int, optional
        By default, one for each core.

    Returns
    -------
    list of (str, float)
        Keywords and scores, best first.

    References
    ----------
    .. [1] Deepak P and D. Khemani, "Unsupervised Learning from URL Corpora", section 5.2.

    See Also
    --------
    keyword_accuracy, plot_keywords

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> G = wc.from_pages(["www.kerala.gov.in", "www.newkerala.com", "keralatourism.org"])
    >>> [word for word, score in wc.keywords(G, top=1)]
    ['kerala']
    """
    check_count("min_length", min_length)
    if top is not None:
        check_count("top", top)
    pages = Pages.of(G, links=False)
    scores: Mapping[str, float]
    # Pages with no URLs have only their words.
    if measure in ("text", "combined") or (
        measure == "urlsim" and any(pages.headings) and not any(pages.urls)
    ):
        scores = _word_scores(pages, with_urls=measure == "combined")
    elif measure == "urlsim" or isinstance(measure, URLSim):
        from .._urlsim.substring_scores import substring_scores

        pages.require_urls("URL-Sim")
        settings = measure if isinstance(measure, URLSim) else URLSim()
        scores = substring_scores(pages.urls, settings, min_length, threads)
    else:
        raise InputError(
            f"Keywords come from 'urlsim', 'text', 'combined' or a URLSim(...), not {measure!r}."
        )
    found = [item for item in scores.items() if len(item[0]) >= min_length]
    return heapq.nsmallest(top or len(found), found, key=lambda item: (-round(item[1], 9), item[0]))


def _word_scores(pages: Pages, *, with_urls: bool) -> dict[str, float]:
    """Return each whole word's TF-IDF, summed over the pages."""
    said = wordings(pages, whole_text=True)
    said = said if with_urls else [page._replace(folders="", slug="") for page in said]
    tokens = Tokens(said, PageWords(pages).spoken)
    found = tokens.word_prominences()
    found.data *= inverse_document_frequency(document_frequency(found), len(pages), "one")[
        found.indices
    ]
    scores = zip(tokens.words, unit_rows(found).sum(axis=0).tolist(), strict=True)
    return {word: score for word, score in scores if score}

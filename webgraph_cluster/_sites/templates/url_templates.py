"""A site's page types, as a clustering."""

import networkx as nx

from ..._features.page_words import PageWords
from ..._graph.pages import Pages
from ..._io.source_rows import URL_AS_TYPED
from ..._results.clustering import Clustering
from ..._results.regexes import first_matches
from ..._results.summary import Summary
from ..._support.errors import InputError, check_count, option
from ..._topics.model.fitting import fit_rules
from ..._topics.summaries import summarize
from .type_regexes import learn_rules, with_any_origin, with_home_page


def url_templates(G: nx.Graph, *, min_size: int = 3) -> Clustering:
    """Find the types of page on a site, such as products and posts, from the grammar of its URLs.

    Each type has a readable pattern, and a regular expression that both Python and RE2 accept.
    A page's type is the first in the table whose expression it matches, for `assign` too. So
    types come largest first, except that a narrow one comes before a wide one that covers it.

    Parameters
    ----------
    G : networkx graph or view
    min_size : int
        The fewest pages of a type. A type also needs one page in 2,000. The home page is a type
        of its own.

    Returns
    -------
    Clustering
        Named by the patterns, with ``regex`` and ``path_regex`` in its ``to_frame()``. One-off
        pages form the last set, ``(unplaced)``.

    See Also
    --------
    cluster_graph, audit

    Examples
    --------
    >>> import webgraph_cluster as wc
    >>> posts = [f"a.org/blog/2024/0{n}/post{n}" for n in range(1, 5)]
    >>> products = [f"a.org/{'shop/' * n}thing-p{n}" for n in range(6)]
    >>> wc.url_templates(wc.from_pages([*posts, *products, "a.org/contact"])).names
    ['/**/*-p{n}', '/blog/{year}/{n}/*', '(unplaced)']
    """
    check_count("min_size", min_size, 2)
    pages = Pages.of(G)
    if pages.nodes and not pages.urls[0] and str(pages.nodes[0]).startswith("/"):
        raise InputError(f"These pages are bare paths. Read them with {option('base_url')}.")
    pages.require_urls("url_templates")
    rules, labels = with_home_page(*learn_rules(pages.urls, min_size), pages.urls)
    patterns = _distinct([rule.pattern for rule in rules])
    regexes = [rule.regex for rule in rules]
    typed = [G.nodes[node].get(URL_AS_TYPED) for node in pages.nodes]
    rows = [row for row, url in enumerate(typed) if isinstance(url, str) and labels[row] >= 0]
    if (first_matches(regexes, [typed[row] for row in rows]) != labels[rows]).any():
        regexes = list(map(with_any_origin, regexes))
    fit = fit_rules(pages, labels, regexes, patterns)
    blanks = [Summary(pattern, color=number) for number, pattern in enumerate(patterns)]
    summaries, _ = summarize(PageWords(pages), fit.placement, fit.model, blanks, range(len(blanks)))
    parameters = {"min_size": int(min_size)}
    return Clustering(
        pages.nodes, fit.placement, summaries, fit.model, "url_templates", parameters, {}
    )


def _distinct(patterns: list[str]) -> list[str]:
    """Number patterns that read alike, as ``%2A`` and ``*`` do."""
    repeats = [patterns[:place].count(pattern) for place, pattern in enumerate(patterns)]
    return [f"{p} ({n + 1})" if n else p for p, n in zip(patterns, repeats, strict=True)]

"""Splitting all URLs at once gives the segments of the plain definition."""

import warnings
from itertools import chain

from hypothesis import given
from hypothesis import strategies as st

import webgraph_cluster as wc
from webgraph_cluster._urls.identity import canonical_url
from webgraph_cluster._urlsim.definition import compared_levels
from webgraph_cluster._urlsim.segments import _numbered_segments

HOSTS = ["a.org", "www.b-c.com", "www.com", "bücher.de", "a.org:8080", "[::1]"]
PIECES = ["/", "/", "-", "?", "Net", "com", "ab", "É", "%2F", "%20", "1", "İ", "x" * 260]
URLS = st.tuples(st.sampled_from(HOSTS), st.lists(st.sampled_from(PIECES), max_size=8)).map(
    lambda parts: canonical_url(f"http://{parts[0]}/{''.join(parts[1])}")
)


@given(st.lists(URLS | st.just(""), max_size=6), st.booleans(), st.booleans())
def test_segments_levels_and_depths(urls, reverse_host, case_sensitive):
    settings = wc.URLSim(reverse_host=reverse_host, case_sensitive=case_sensitive)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", wc.WebgraphWarning)
        by_url = list(compared_levels(urls, settings))
        vocabulary, columns, sizes, depths = _numbered_segments(urls, settings)
    levels = list(chain(*by_url))
    assert [vocabulary[column] for column in columns] == list(chain(*levels))
    assert vocabulary == list(dict.fromkeys(chain(*levels)))
    assert (sizes.tolist(), depths.tolist()) == (list(map(len, levels)), list(map(len, by_url)))

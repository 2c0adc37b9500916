"""The shortcuts that large crawls take give what the plain ways do."""

from functools import partial

import networkx as nx
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import webgraph_cluster as wc
from benchmarks.read_speed import site_pages, write_folder, write_warc
from webgraph_cluster._io.crawls import parsing
from webgraph_cluster._io.crawls.link_targets import LinkTargets
from webgraph_cluster._urls.identity import canonical_url, resolve

PIECES = ["/", "//", "../", "./", "a", "b/", "?p=2", "#top", "#/route", "https://", "http:", "%2e"]
PIECES += [" ", "\\", "c.org", ":", "é"]
HREFS = st.lists(st.sampled_from(PIECES), max_size=5).map("".join)
BASES = st.tuples(
    st.sampled_from(["https://a.org/", "http://a.org/", "https://b.org/"]),
    st.sampled_from(["", "x", "x/", "x/y", "x/y/", "x/z/?q=1", "w/y/page"]),
).map("".join)


@given(st.lists(BASES, min_size=2, max_size=6), st.lists(HREFS, max_size=12))
def test_remembered_targets_are_those_resolved_afresh(bases, hrefs):
    def pages(urls):
        return [canonical_url(url) for url in urls]

    targets = LinkTargets()
    for base in bases:
        found = targets.of(hrefs, base, partial(resolve, base))
        assert pages(found) == pages(resolve(base, href) for href in hrefs)


@pytest.mark.parametrize(
    ("write", "name"), [(write_folder, "example.com"), (write_warc, "a.warc.gz")]
)
def test_several_processes_read_what_one_does(tmp_path, monkeypatch, write, name):
    write(tmp_path / name, site_pages(60))
    alone = wc.read(tmp_path / name, threads=1)
    monkeypatch.setattr(parsing, "_TASK_BYTES", 30_000)
    monkeypatch.setattr(parsing, "_TASKS_AT_ONCE", 8)
    monkeypatch.setattr(parsing, "_LEAST_SHARED_TASKS", 2)
    shared = wc.read(tmp_path / name, threads=2)
    assert sum("text" in page for page in shared.nodes.values()) == 60
    assert nx.utils.graphs_equal(alone, shared)


def test_links_added_by_column_equal_those_added_by_row():
    rows = [("a.org/1", "a.org/2", "one", 2), ("a.org/2", "a.org/1", None, 1)] * 2
    rows += [("a.org/1", "a.org/2", "other", None)]
    links = pd.DataFrame(rows, columns=["source", "target", "anchor", "weight"])
    by_column, by_row = wc.read(links), wc.read(links.assign(kind="link"))
    assert list(by_column.edges(data=True)) == list(by_row.edges(data=True))
    assert by_column.edges["http://a.org/1", "http://a.org/2", "link"]["count"] == 3

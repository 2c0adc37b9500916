import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import webgraph_cluster as wc

from . import samples
from .samples import SITE, by_label, site


def first(G, topic, count=2):
    return sorted(page for page in G if f"/{topic}/" in page)[:count]


def test_clusters_grow_from_their_examples_and_bear_their_names(shop):
    groups = wc.cluster(shop, 3, examples={t.title(): first(shop, t) for t in samples.TOPICS})
    assert groups.names == ["Boots", "Recipes", "Tents"]
    assert set(groups) == by_label(shop)


@pytest.mark.parametrize("count", [3, None])
def test_topics_that_the_examples_miss_are_found(shop, count):
    groups = wc.cluster(shop, count, examples={"Shelter": first(shop, "tents", 1)[0]})
    assert set(groups) == by_label(shop)
    assert groups.names[2] == "Shelter"


def test_examples_may_join_topics(shop):
    examples = {"Gear": first(shop, "boots") + first(shop, "tents"), "Food": first(shop, "recipes")}
    groups = wc.cluster(shop, examples=examples)
    assert (groups.names, [len(group) for group in groups]) == (["Gear", "Food"], [24, 12])


@settings(max_examples=20)
@given(
    st.dictionaries(st.integers(0, 37), st.sampled_from("abc"), min_size=1, max_size=8),
    st.sampled_from([None, 3, 4, 6]),
    st.sampled_from([1, 5]),
)
def test_examples_stay_wherever_they_were_put(rows, count, min_size):
    G = samples.shop()
    wc.add_pages(G, [f"{SITE}/qqq", f"{SITE}/zzz"])
    examples = {sorted(G)[row]: name for row, name in rows.items()}
    groups = wc.cluster(G, count, examples=examples, min_size=min_size)
    assert {page: groups.names[groups.membership[page]] for page in examples} == examples
    sizes = [len(group) for group in groups if group != groups.unplaced]
    assert min(sizes) >= min_size
    assert len(sizes) == (count or len(sizes))


@pytest.mark.parametrize(
    ("count", "examples", "message"),
    [
        (1, {"x": ["/a"], "y": ["/b"]}, "2 clusters, and n_clusters is 1"),
        (3, {"x": ["/a", "/b"]}, "Too few pages"),
        (None, {"x": ["/a"], "y": ["/a"]}, "/a' is in two clusters"),
        (None, {"x": ["/a", "/gone"]}, "/gone' is not in this graph"),
        (None, {"x": ["/a"], "y": []}, "'y' no page"),
    ],
)
def test_bad_examples(count, examples, message):
    examples = {name: [SITE + path for path in paths] for name, paths in examples.items()}
    with pytest.raises(wc.InputError, match=message):
        wc.cluster(site("/a", "/b", "/c"), count, examples=examples)

import io
import re

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.colors import to_hex

import webgraph_cluster as wc
from webgraph_cluster._plotting.colors import cluster_colors, color

from .samples import SITE, site

PLOTS = {
    "dendrogram": lambda G, **options: wc.plot_dendrogram(G, n_clusters=min(len(G), 2), **options),
    "cluster tree": lambda G, **options: wc.plot_dendrogram(G, wc.cluster(G), **options),
    "graph": wc.plot_graph,
    "graph of clusters": lambda G, **options: wc.plot_graph(G, max_pages=0, **options),
    "keywords": wc.plot_keywords,
    "cluster keywords": lambda G, **options: wc.plot_keywords(wc.cluster(G), **options),
    "purity": wc.plot_purity,
}


def leaves(ax):
    return [text.get_text() for text in ax.get_yticklabels()]


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def of_type(ax, kind):
    return [item for item in ax.collections if isinstance(item, kind)]


@pytest.mark.filterwarnings("ignore:Glyph", "ignore:Matplotlib currently")
@pytest.mark.parametrize("size", [1, 2, 4])
@pytest.mark.parametrize("name", PLOTS)
def test_any_text_draws_on_given_axes_with_no_global_change(name, size):
    paths = ["/?$filter=x&$top=1", "/_a_b^{/$x", "/日本語/हिन्दी", "/日本語/$\\frac$"][:size]
    G = wc.from_pages(
        {"url": SITE + path, "label": "_$a_{$" + path, "title": path} for path in paths
    )
    ax, before = plt.subplots()[1], dict(mpl.rcParams)
    assert PLOTS[name](G.subgraph(G), ax=ax) is ax
    ax.figure.savefig(io.BytesIO())
    assert dict(mpl.rcParams) == before


def test_a_large_tied_tree_is_truncated_and_its_counts_add_up():
    ax = wc.plot_dendrogram(wc.average_link(site(*(f"/p?id={n}" for n in range(1, 1501)))))
    assert len(leaves(ax)) <= 50
    assert (
        sum(int(re.search(r"([\d,]+)\)$", leaf)[1].replace(",", "")) for leaf in leaves(ax)) == 1500
    )


def test_heights_the_cut_and_the_strip(shop):
    tree = wc.average_link(shop, measure="combined")
    ax = wc.plot_dendrogram(tree, n_clusters=3, G=shop)
    heights = {segment[-1][0] for segment in of_type(ax, LineCollection)[0].get_segments()}
    assert heights == set(tree.similarities)
    assert tree.similarities[-2] < ax.lines[0].get_xdata()[0] < tree.similarities[-3]
    assert legend(ax)[-3:] == ["label: boots", "label: recipes", "label: tents"]


def test_one_colour_a_cluster_everywhere(shop, tmp_path):
    tree = wc.average_link(shop, measure="combined")
    groups = tree.cut(3)
    colors = cluster_colors(groups)
    ax = wc.plot_dendrogram(tree, n_clusters=3)
    tips = of_type(ax, PathCollection)[0]
    for (_, row), shade in zip(tips.get_offsets(), tips.get_facecolors(), strict=True):
        assert to_hex(shade) == colors[groups.membership[SITE + leaves(ax)[int(row)]]]
    dots = of_type(wc.plot_graph(shop, groups), PathCollection)
    assert [to_hex(item.get_facecolor()[0]) for item in dots] == colors
    assert [
        to_hex(bars[0].get_facecolor()) for bars in wc.plot_keywords(groups).containers
    ] == colors
    wc.write_report(shop, groups, tmp_path / "report.html")
    assert re.findall(r"border-top-color: (#\w+)", (tmp_path / "report.html").read_text()) == colors
    assert len(set(map(color, range(100)))) == 100


def test_the_graph_shows_authority_names_and_kinds_of_edge(shop):
    wc.add_similarity_edges(shop, k=2)
    groups = wc.cluster(shop, 3)
    ax = wc.plot_graph(shop, groups)
    assert legend(ax) == ["link", "similarity"]
    assert {text.get_text().replace("\n", " ") for text in ax.texts} == set(groups.names)
    assert np.ptp(np.concatenate([dots.get_sizes() for dots in of_type(ax, PathCollection)])) > 0
    assert len(wc.plot_graph(shop, groups, max_pages=10).patches) == 3


def test_purity_by_merges_and_by_clusters(shop):
    curve = wc.purity_curve(shop, wc.average_link(shop))
    ax = wc.plot_purity({"_first": curve})
    np.testing.assert_array_equal(ax.lines[0].get_xydata().T, [range(36), curve.purity])
    assert ax.lines[1].get_ydata()[0] == pytest.approx(1 / 3)
    assert [line.get_xdata()[0] for line in ax.lines[2:]] == pytest.approx([10.8, 18])
    assert legend(ax)[0] == "_first"
    flat = {"tree": curve, "default": [wc.cluster(shop, k) for k in (1, 3)], "pairs": {2: 0.5}}
    ax = wc.plot_purity(flat, G=shop)
    np.testing.assert_allclose(ax.lines[1].get_xydata(), [[1, 1 / 3], [3, 1]])
    assert ax.get_xlabel() == "clusters left"
    with pytest.raises(wc.InputError, match="G="):
        wc.plot_purity(flat)


def test_tables_in_jupyter_escape_users_text():
    G = wc.from_pages([{"url": "<b>x</b>", "text": "cat"}, {"url": "<b>y</b>", "text": "cat"}])
    assert "&lt;b&gt;" in wc.cluster(G, 1)._repr_html_()

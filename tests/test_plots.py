import io
import re
import warnings
from functools import partial
from itertools import combinations

import matplotlib as mpl
import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.bezier import BezierSegment
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.colors import to_hex
from matplotlib.font_manager import findfont
from matplotlib.patches import Circle, FancyArrowPatch
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist, pdist

import webgraph_cluster as wc
from webgraph_cluster._plotting.colors import GREY, cluster_colors, color
from webgraph_cluster._plotting.ring import Ring

from .samples import SITE, site

PLOTS = {
    "dendrogram": lambda G, **options: wc.plot_dendrogram(G, n_clusters=min(len(G), 2), **options),
    "cluster tree": lambda G, **options: wc.plot_dendrogram(G, wc.cluster(G), **options),
    "graph": wc.plot_graph,
    "graph of clusters": lambda G, **options: wc.plot_graph(G, max_pages=0, **options),
    "map": wc.plot_map,
    "map by label": lambda G, **options: wc.plot_map(G, color="label", **options),
    "topic tree": lambda G, **options: wc.plot_dendrogram(wc.topic_tree(G), G=G, **options),
    "keywords": wc.plot_keywords,
    "cluster keywords": lambda G, **options: wc.plot_keywords(wc.cluster(G), **options),
    "purity": wc.plot_purity,
}


def leaves(ax):
    return [text.get_text() for text in ax.get_yticklabels()]


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def captions(ax):
    return [text.get_text().replace("\n", " ") for text in ax.texts]


def overlap(texts):
    boxes = [text.get_window_extent() for text in texts if text.get_text()]
    return any(a.overlaps(b) for a, b in combinations(boxes, 2))


def of_type(ax, kind):
    return [item for item in ax.collections if isinstance(item, kind)]


def patches(ax, kind):
    return [item for item in ax.patches if isinstance(item, kind)]


@pytest.mark.filterwarnings("ignore:Glyph", "ignore:Matplotlib currently")
@pytest.mark.parametrize("size", [1, 2, 4])
@pytest.mark.parametrize("name", PLOTS)
def test_any_text_draws_on_given_axes_with_no_global_change(name, size):
    paths = ["/?$filter=x&$top=1", "/_a_b^{/$x", "/日本語/हिन्दी", "/日本語/$\\frac$"][:size]
    G = wc.from_pages(
        {"url": SITE + path, "label": "_$a_{$" + path[:4], "title": path} for path in paths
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
    rows = {text.get_position()[1]: text.get_text() for text in ax.texts}
    assert [rows[row] for row in range(36)] == [leaf.split("/")[1] for leaf in leaves(ax)]
    # Only clusters have colours, so none can mean two things.
    assert all(len(set(bar.get_facecolor()[:3])) == 1 for bar in ax.patches)


def test_one_colour_a_cluster_everywhere(shop, tmp_path):
    tree = wc.average_link(shop, measure="combined")
    groups = tree.cut(3)
    colors = cluster_colors(groups)
    ax = wc.plot_dendrogram(tree, n_clusters=3)
    tips = of_type(ax, PathCollection)[0]
    for (_, row), shade in zip(tips.get_offsets(), tips.get_facecolors(), strict=True):
        assert to_hex(shade) == colors[groups.membership[SITE + leaves(ax)[int(row)]]]
    for plot in (wc.plot_graph, wc.plot_map):
        (dots,) = of_type(plot(shop, groups), PathCollection)
        shades = [colors[groups.membership[page]] for page in sorted(shop)]
        assert list(map(to_hex, dots.get_facecolor())) == shades
    assert [
        to_hex(bars[0].get_facecolor()) for bars in wc.plot_keywords(groups).containers
    ] == colors
    wc.write_report(shop, groups, tmp_path / "report.html")
    assert re.findall(r'"color":"(#\w+)"', (tmp_path / "report.html").read_text()) == colors
    assert len(set(map(color, range(100)))) == 100


def test_the_graph_shows_authority_names_and_kinds_of_edge(shop):
    wc.add_similarity_edges(shop, k=2)
    groups = wc.cluster(shop, 3)
    ax = wc.plot_graph(shop, groups)
    assert legend(ax) == ["link", "similarity"]
    assert captions(ax)[:3] == groups.names
    hubs, authorities = wc.hits(shop)
    for role, scores in (("hub", hubs), ("authority", authorities)):
        assert f"{role}: {shop.nodes[max(scores, key=scores.get)]['title']}" in captions(ax)
    assert np.ptp(np.concatenate([dots.get_sizes() for dots in of_type(ax, PathCollection)])) > 0
    ax = wc.plot_graph(shop, groups, max_pages=10)
    assert len(patches(ax, Circle)) == 3
    assert shop.nodes[max(hubs, key=hubs.get)]["title"] in " ".join(captions(ax))


def test_arrows_point_along_the_links_and_match_their_scale():
    counts = {(0, 1): 60, (1, 0): 10, (1, 2): 20}
    G = nx.empty_graph(300, nx.DiGraph)
    G.add_edges_from((100 * a + n, 100 * b + n) for a, b in counts for n in range(counts[a, b]))
    ax = wc.plot_graph(G, {page: "ABC"[page // 100] for page in G}, max_pages=0)
    ax.figure.canvas.draw()
    rows = {text.get_text(): text.get_position() for text in ax.texts}
    names = KDTree([rows[f"{name} (100)"] for name in "ABC"])
    circles = KDTree([circle.center for circle in patches(ax, Circle)])
    widths = {}
    for arrow in patches(ax, FancyArrowPatch):
        line, head = arrow.get_path().to_polygons(closed_only=False)
        ends = circles.data[circles.query([line[0], head.mean(axis=0)])[1]]
        widths[tuple(names.query(ends)[1].tolist())] = arrow.get_linewidth()
    assert legend(ax) == ["10 links", "20 links", "50 links"]
    per_link = ax.get_legend().get_lines()[-1].get_linewidth() / 50
    assert widths == pytest.approx({pair: count * per_link for pair, count in counts.items()})


@given(st.integers(0, 10**6), st.integers(2, 60), st.floats(0, 3))
def test_no_path_of_the_ring_enters_a_circle(seed, count, skew):
    rng = np.random.default_rng(seed)
    ties = rng.integers(3, size=(count, count)) * (1 - np.eye(count))
    ring = Ring.of(np.ceil(rng.lognormal(2, skew, count)), ties + ties.T)
    pairs = rng.permutation(np.argwhere(1 - np.eye(count)))[:100]
    steps = np.linspace(0, 1, 40)
    for pair, path in zip(pairs, ring.paths(pairs, rng.random(len(pairs)) + 0.1), strict=True):
        points = np.vstack([BezierSegment(part)(steps) for part in (path[:2], path[1:5], path[4:])])
        gaps = cdist(points, ring.centers) - ring.radii
        assert gaps.min() > -1e-9
        assert gaps[[0, -1], pair] == pytest.approx(0, abs=1e-9)
    assert (pdist(ring.centers) > pdist(ring.radii[:, None], lambda a, b: a[0] + b[0])).all()


@pytest.mark.parametrize("max_pages", [0, 100])
def test_similarity_edges_are_never_drawn_as_links(max_pages):
    G = nx.Graph(nx.planted_partition_graph(2, 20, 0.6, 0.05, 0).edges)
    nx.set_edge_attributes(G, {edge: {"kind": "urlsim", "weight": 0.5} for edge in G.edges})
    entries = legend(wc.plot_graph(G, wc.cluster(G, 2), max_pages=max_pages))
    assert entries
    assert all("similarity" in entry for entry in entries)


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


@pytest.fixture(scope="module")
def chapters():
    G = wc.load_dataset("postgres")
    return G, wc.from_partition(G, "label")


def dots_of(G, groups):
    return of_type(wc.plot_map(G, groups), PathCollection)[0]


def share_alike(points, labels):
    """Return the share of each dot's ten nearest that bear its label."""
    nearest = KDTree(points).query(points, 11)[1][:, 1:]
    return (np.array(labels)[nearest] == np.array(labels)[:, None]).mean()


def test_the_map_never_sees_the_clusters(chapters):
    G, pages = chapters[0], sorted(chapters[0])
    real = wc.cluster(G, semantic=False)
    labels = [real.membership[page] for page in pages]
    shuffled = np.random.default_rng(0).permutation(labels).tolist()
    random = wc.from_partition(G, dict(zip(pages, shuffled, strict=True)), weights=real.weights)
    points = dots_of(G, real).get_offsets()
    np.testing.assert_array_equal(dots_of(G, random).get_offsets(), points)
    assert share_alike(points, labels) > 0.75
    assert share_alike(points, shuffled) < 0.2


def test_a_random_graph_has_no_islands():
    G = nx.gnm_random_graph(600, 3000, seed=0)
    groups = wc.from_partition(G, nx.community.louvain_communities(G, seed=0))
    points = dots_of(G, groups).get_offsets()
    assert share_alike(points, [groups.membership[page] for page in sorted(G, key=str)]) < 0.4


def test_pages_with_no_evidence_stand_apart_in_grey():
    G = nx.convert_node_labels_to_integers(nx.planted_partition_graph(2, 30, 0.4, 0.01, 0), 10)
    G.add_nodes_from(range(70, 90))
    groups = wc.from_partition(G, {page: (page - 10) // 30 for page in G})
    dots = dots_of(G, groups)
    assert dots.get_offsets()[60:, 0].min() > dots.get_offsets()[:60, 0].max()
    assert set(map(to_hex, dots.get_facecolor()[60:])) == {GREY}
    assert "(no evidence)" in captions(dots.axes)
    G.add_edges_from((70, page) for page in range(10, 20))
    assert to_hex(dots_of(G, groups).get_facecolor()[60]) != GREY


@pytest.mark.parametrize("plot", [wc.plot_map, wc.plot_graph, partial(wc.plot_graph, max_pages=0)])
def test_every_name_is_written_clear_of_the_others_or_counted(chapters, plot):
    ax = plot(*chapters)
    ax.figure.canvas.draw()
    for name in chapters[1].names:
        assert any(text.replace(" ", "").startswith(name.replace(" ", "")) for text in captions(ax))
    assert not overlap(ax.texts)
    small = plot(*chapters, ax=plt.subplots(figsize=(2, 1.5))[1])
    assert any(re.search(r"\d+ (smaller clusters|names)$", text) for text in captions(small))


def test_the_map_in_the_colours_of_a_column(shop):
    for number, page in enumerate(sorted(shop)):
        shop.nodes[page]["clicks"] = number**3
    ax = wc.plot_map(shop, "label", color="clicks")
    assert sorted(of_type(ax, PathCollection)[1].get_array()) == [n**3 for n in range(36)]
    assert legend(wc.plot_map(shop, [set(shop)], color="label")) == ["boots", "recipes", "tents"]
    with pytest.raises(wc.InputError, match="'clicks'"):
        wc.plot_map(shop, "label", color="Clicks")


def test_a_tree_of_clusters_has_only_those_in_the_view(shop):
    view = shop.subgraph(sorted(shop)[:20])
    ax = wc.plot_dendrogram(view, wc.from_partition(shop, "label"))
    assert leaves(ax) == ["boots (12)", "recipes (8)"]


@pytest.mark.parametrize("x", ["merges", "clusters"])
def test_purity_reads_in_one_column_and_in_grey(chapters, x):
    G = chapters[0]
    curves = {m: wc.purity_curve(G, wc.average_link(G, measure=m)) for m in ("urlsim", "text")}
    ax = wc.plot_purity(curves, x=x, ax=plt.subplots(figsize=(3.5, 3), layout="constrained")[1])
    ax.figure.canvas.draw()
    assert ax.get_legend().get_window_extent().y1 < ax.xaxis.label.get_window_extent().y0
    assert not overlap(ax.get_xticklabels())
    assert len({(line.get_linestyle(), line.get_marker()) for line in ax.lines[:2]}) == 2
    assert all((marks.get_offsets()[:, 1] < 0).all() for marks in ax.collections)
    assert not wc.plot_purity(curves, mistakes=False).collections


def test_keyword_headings_are_wrapped_and_not_cut(shop):
    name = "waterproof leather boots, hiking and riding"
    ax = wc.plot_keywords(wc.cluster(shop, 3).rename({0: name}))
    assert f"{name} (12)" in captions(ax)


def test_a_script_gets_a_font_or_a_warning(monkeypatch):
    # matplotlib's own STIX fonts have this letter, and its default font does not.
    stix = findfont("STIXGeneral")
    monkeypatch.setattr("webgraph_cluster._plotting.fonts._installed", lambda: [str(stix)])
    with warnings.catch_warnings(action="error"):
        wc.plot_keywords([("の", 1.0)]).figure.savefig(io.BytesIO())
    with pytest.warns(wc.WebgraphWarning, match="No installed font has the letters '本'"):
        wc.plot_keywords([("本", 1.0)])

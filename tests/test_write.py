import csv
import json
import re

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import webgraph_cluster as wc

from .samples import SITE, urls

FORMS = ["gexf", "graphml", "csv", "tsv", "tsv.gz", "graphml.gz"]
texts = st.text(st.sampled_from("ab é日=+-@'\",;#%<&\n\t1"), min_size=1).map(str.strip).filter(bool)


def contents(G):
    return dict(G.nodes(data=True)), {edge[:3]: edge[3] for edge in G.edges(keys=True, data=True)}


@pytest.mark.parametrize("form", FORMS)
def test_results_and_both_kinds_of_edge_come_back(shop, tmp_path, form):
    wc.add_similarity_edges(shop, k=2)
    extra = {
        "tags": ["a", 1],
        "note": None,
        "id": "007",
        "embedding": np.ones(2),
        "title": "a\x0bb",
    }
    wc.add_pages(shop, [{"url": f"{SITE}/alone", **extra}])
    groups = wc.cluster(shop, 3)
    wc.write_graph(shop, tmp_path / f"graph.{form}", groups)
    G = wc.read(tmp_path / f"graph.{form}")
    assert contents(G)[1] == contents(shop)[1]
    assert dict(G.nodes(data="cluster")) == groups.membership
    assert dict(G.nodes(data="authority")) == pytest.approx(wc.hits(shop)[1], abs=1e-8)
    assert dict(G.nodes(data="label")) == dict(shop.nodes(data="label"))
    alone = G.nodes[f"{SITE}/alone"]
    assert [alone.get(name) for name in extra] == [["a", 1], None, "007", [1, 1], "a b"]


@given(
    st.lists(
        st.fixed_dictionaries({"url": urls, "title": texts, "clicks": st.integers(-9, 10**6)}),
        min_size=1,
        max_size=5,
    ),
    st.lists(st.tuples(urls, urls, st.fixed_dictionaries({"anchor": texts})), max_size=4),
    st.sampled_from(FORMS),
)
def test_write_then_read(tmp_path_factory, pages, links, form):
    G, path = wc.from_pages(pages, links), tmp_path_factory.mktemp("graph") / f"graph.{form}"
    wc.write_graph(G, path)
    assert contents(wc.read(path)) == contents(G)


@pytest.mark.parametrize("form", FORMS[:4])
def test_a_plain_graph_of_ids(tmp_path, form):
    wc.write_graph(nx.path_graph(3), tmp_path / f"graph.{form}")
    assert set(wc.read(tmp_path / f"graph.{form}").edges()) == {
        ("0", "1"),
        ("1", "0"),
        ("1", "2"),
        ("2", "1"),
    }


def test_tables_keep_spellings_and_columns_and_sum_clicks(tmp_path):
    typed = [
        "HTTPS://Example.com/boots/caf%C3%A9#x",
        f"{SITE}/boots/2",
        f"{SITE}/tents/3",
        f"{SITE}/tents/4",
    ]
    table = pd.DataFrame(
        {"url": typed, "Clicks": [1, 2, 3, 4], "Position": -1.5, "cluster": "mine"}
    )
    G = wc.read(table.assign(title=["=1+1", "@a", "-b", "+c"]))
    wc.write_tables(G, wc.cluster(G, 2), tmp_path)
    with (tmp_path / "pages.csv").open(encoding="utf-8-sig") as file:
        rows = {row["url"]: row for row in csv.DictReader(file)}
    assert [rows[url]["title"] for url in typed] == ["'=1+1", "'@a", "'-b", "'+c"]
    assert {(row["Position"], row["cluster_original"]) for row in rows.values()} == {
        ("-1.5", "mine")
    }
    clusters = pd.read_csv(tmp_path / "clusters.csv")
    assert clusters["Clicks"].tolist() == [3, 7]
    assert "Position" not in clusters
    assert dict(wc.read(tmp_path / "pages.csv").nodes(data="title")) == dict(G.nodes(data="title"))


@pytest.mark.parametrize("name", ["graph.gexf", "graph.csv", "saved.json", "report.html"])
def test_a_failed_write_leaves_the_old_file_whole(shop, write, monkeypatch, name):
    path, groups = write("old", name), wc.cluster(shop, 3)
    writers = {
        "saved.json": lambda: groups.save(path),
        "report.html": lambda: wc.write_report(shop, groups, path),
    }

    def no_room(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("shutil.copymode", no_room)
    with pytest.raises(wc.InputError, match="No space left"):
        writers.get(name, lambda: wc.write_graph(shop, path))()
    assert [(file.name, file.read_text()) for file in path.parent.iterdir()] == [(name, "old")]


def test_a_graphs_own_files_are_never_overwritten(write):
    path = write(f"url,text\n{SITE}/a,boots\n", "pages.csv")
    G = wc.read(path)
    writers = [
        lambda: wc.write_tables(G.subgraph(G), [set(G)], path.parent),
        lambda: wc.write_graph(G, path),
        lambda: wc.write_report(G, [set(G)], path),
    ]
    for writer in writers:
        with pytest.raises(wc.InputError, match="is an input"):
            writer()
    assert "boots" in path.read_text()


def test_a_workbook_keeps_text_as_text(tmp_path):
    wc.write_csv(pd.DataFrame({"=a": ["=1+1", "b\x01"], "n": [1.5, None]}), tmp_path / "t.xlsx")
    cells = [cell for row in openpyxl.load_workbook(tmp_path / "t.xlsx").active for cell in row]
    assert [cell.value for cell in cells] == ["=a", "n", "=1+1", 1.5, "b ", None]
    assert "f" not in {cell.data_type for cell in cells}


def test_no_file_or_message_holds_a_password(write, tmp_path):
    secret = "https://bob:SECRET@example.com"
    record = {"url": f"{SITE}/a", "redirect_urls": [f"{secret}/old"], "meta": {"via": [secret]}}
    assert "SECRET" not in str(wc.read(write(json.dumps(record))).nodes(data=True))
    G = nx.DiGraph([(f"{secret}/boots/1", f"{secret}/boots/2"), (f"{secret}/tents/3", "ids")])
    nx.set_node_attributes(G, [secret], "seen")
    nx.set_node_attributes(G, f"See {secret}", "title")
    groups, folder = wc.cluster(G, 2), tmp_path / "out"
    wc.write_tables(G, groups, folder)
    wc.write_graph(G, folder / "graph.gexf", groups)
    wc.write_report(G, groups, folder / "report.html")
    groups.save(folder / "clustering.json")
    for file in folder.iterdir():
        assert "secret" not in re.sub('base64,[^"]*', "", file.read_text()).lower()
    assert wc.assign(G, wc.Clustering.load(folder / "clustering.json")) == groups
    with pytest.warns(wc.WebgraphWarning) as caught:
        wc.read(write(f"Crawl of {secret}/ in March\nurl,title\n{SITE}/a,A\n", "titled.csv"))
    assert "SECRET" not in f"{caught[0].message} {groups._repr_html_()}"


def test_gephi_gets_the_map_and_titles_and_keeps_its_own_layout(shop, tmp_path):
    groups, path = wc.cluster(shop, 3), tmp_path / "site.gexf"
    wc.write_graph(shop, path, groups)
    pages = [page for _, page in sorted(nx.read_gexf(path).nodes(data=True))]
    assert [page["label"] for page in pages] == [shop.nodes[n]["title"] for n in sorted(shop)]
    assert len({(page["cluster"], str(page["viz"]["color"])) for page in pages}) == 3
    points = np.array([[page["viz"]["position"][axis] for axis in "xy"] for page in pages])
    dots = wc.plot_map(shop, groups).collections[0].get_offsets()
    np.testing.assert_allclose(points / abs(points).max(), dots, atol=1e-3)
    assert "networkx_key" not in path.read_text("utf-8")

    back = wc.read(path)
    assert dict(back.nodes(data="label")) == dict(shop.nodes(data="label"))
    back.nodes[min(back)]["viz"]["position"]["x"] = 12.5
    for clustering in (None, groups):
        wc.write_graph(back, tmp_path / "again.gexf", clustering)
        again = nx.read_gexf(tmp_path / "again.gexf")
        assert dict(again.nodes(data="viz")) == dict(back.nodes(data="viz"))


@pytest.mark.parametrize("form", ["gexf", "graphml"])
def test_no_column_is_one_that_gephi_takes_for_another(tmp_path, form):
    own = {"Label": "a", "size": "XL", "color": "red", "x": True, "y": -np.inf, "Y": 1, "viz": "v"}
    G, path = nx.MultiDiGraph(), tmp_path / f"site.{form}"
    G.add_nodes_from("ab", **own)
    G.add_edge("a", "b", "link", anchor="one", Anchor="two", ANCHOR="three", Weight="heavy")
    wc.write_graph(G, path)
    text = path.read_text("utf-8")
    names = re.findall(r'(?:title|attr.name)="(.*?)"', text.lower())
    assert len(set(names)) == len(names)
    assert not {"label", "weight", *(["size", "color", "x", "y"] * (form == "graphml"))} & {*names}
    assert re.search(r'[">]true["<].*[">]-INF["<]', text)
    back = wc.read(path)
    assert back.nodes["a"] == own
    assert back.edges["a", "b", "link"].items() >= G.edges["a", "b", "link"].items()

import gzip
import json

import networkx as nx
import pytest

import webgraph_cluster as wc

from .samples import SITE

A, B, C = (f"{SITE}/{name}" for name in "abc")
PAGE = """<!doctype html><title> Boots &amp; more </title><base href="/shop/">
<script>var hidden</script><nav><a href="/">Home</a></nav>
<article><header><h1>Café</h1></header><p>Water<b>proof</b></p>\
<p><a rel="nofollow" href="tents">Tents</a>
<a href="a.png">photo</a></p></article><div class="footer">Legal</div>"""


def sitemap(root, *urls):
    entry = "url" if root == "urlset" else "sitemap"
    return f"<{root}>" + "".join(f"<{entry}><loc>{u}</loc></{entry}>" for u in urls) + f"</{root}>"


def test_title_text_and_links_of_built_docs(write):
    folder = write(PAGE, "build/docs/index.html").parents[1]
    with pytest.raises(wc.InputError, match="base_url="):
        wc.read(folder)
    G = wc.read(folder, base_url=f"{SITE}/v1")
    assert G.nodes[f"{SITE}/v1/docs/"] == {
        "h1": "Café",
        "title": "Boots & more",
        "text": "Café Waterproof Tents photo",
    }
    assert {b: (d["anchor"], d["nofollow"], d["position"]) for _, b, d in G.edges(data=True)} == {
        f"{SITE}/": ("Home", False, "Navigation"),
        f"{SITE}/shop/tents": ("Tents", True, "Content"),
    }


def test_a_page_declares_its_own_encoding(write):
    page = '<html><meta charset="windows-1251"><title>Привет, мир</title>'.encode("cp1251")
    assert (
        wc.read(write(page, "example.com/index.html").parent).nodes[f"{SITE}/"]["title"]
        == "Привет, мир"
    )


def test_huge_pages_and_files_outside_the_folder_are_skipped(write):
    folder = write(PAGE, "example.com/a.html").parent
    write(b"<html>" + b"x" * 2**25, "example.com/huge.html")
    (folder / "outside.html").symlink_to(write(PAGE, "secret.html"))
    with pytest.warns(wc.WebgraphWarning, match="out of the folder: 1.*over 32 MiB: 1"):
        assert [n for n, title in wc.read(folder).nodes(data="title") if title] == [f"{A}.html"]


def test_warc_bodies_are_decoded_and_links_resolved(inputs):
    G = wc.read(inputs / "warc/crawl.warc.gz")
    assert G.nodes[f"{SITE}/shop/"]["title"] == "Shop"
    assert set(G[f"{SITE}/blog/knots/"]) == {f"{SITE}/shop/", "https://example.org/social"}


def test_a_warc_that_is_cut_off_says_so(inputs, write):
    data = gzip.decompress((inputs / "warc/crawl.warc.gz").read_bytes())
    with pytest.warns(wc.WebgraphWarning, match="cut off"):
        wc.read(write(data[: data.index(b"<title>Knots")], "cut.warc"))


@pytest.mark.parametrize("form", ["lines", "array"])
def test_scrapy_records(write, form):
    records = [
        {"url": A, "title": ["Boots"], "links": ["/b", {"url": C, "text": "see"}], "status": 200},
        {"url": f"{SITE}/gone", "status": 404},
    ]
    text = (
        "\n\n".join(map(json.dumps, records)) if form == "lines" else json.dumps(records, indent=1)
    )
    G = wc.read(write(text, "items.json"))
    assert set(G.edges(data="text")) == {(A, B, None), (A, C, "see")}
    assert len(G) == 3


def test_broken_json_names_its_line(write):
    good = json.dumps({"url": A})
    with pytest.raises(wc.InputError, match="line 2: is not valid JSON"):
        wc.read(write(f"{good}\n{{oops\n{good}\n"))
    with pytest.warns(wc.WebgraphWarning, match="cut off: 1"):
        assert list(wc.read(write(f"{good}\n{good[:9]}"))) == [A]


def test_an_index_warns_of_missing_children(inputs):
    with pytest.warns(
        wc.WebgraphWarning, match=r"missing from the folder: 1 .*sitemap-missing\.xml"
    ):
        wc.read(inputs / "sitemap/sitemap_index.xml")


def test_an_index_reads_nothing_outside_its_folder_and_survives_loops(write):
    outside = write(sitemap("urlset", B), "outside.xml")
    write(sitemap("urlset", A), "maps/inside.xml")
    listed = ["inside.xml", "index.xml", "../outside.xml", "..%2Foutside.xml", outside, "link.xml"]
    index = write(sitemap("sitemapindex", *listed), "maps/index.xml")
    (index.parent / "link.xml").symlink_to(outside)
    assert list(wc.read(index)) == [A]


def test_nesting_has_a_limit(write):
    paths = [write(sitemap("sitemapindex", f"{n + 1}.xml"), f"{n}.xml") for n in range(12)]
    with pytest.raises(wc.InputError, match="nested more than 8"):
        wc.read(paths[0])


@pytest.mark.parametrize("root", ["urlset", "gexf", "graphml"])
def test_entities_are_not_expanded(write, root):
    with pytest.raises(wc.InputError, match="entities"):
        wc.read(
            write(f'<!DOCTYPE x [<!ENTITY e "{A}">]><{root}><url><loc>&e;</loc></url></{root}>')
        )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            "<urlset>\n<url><loc>https://a.org/?a&b</loc></url></urlset>",
            "line 2: is not well-formed",
        ),
        ("<urlset></urlset>", "holds no pages"),
        ("<kml></kml>", "root <kml>"),
        ("<gexf><graph>", "not a valid GEXF"),
        ("graph [ node [", "not a valid GML"),
    ],
)
def test_bad_documents(write, content, message):
    with pytest.raises(wc.InputError, match=message):
        wc.read(write(content))


@pytest.mark.parametrize(
    "writer", [nx.write_gexf, nx.write_graphml, nx.write_gml, nx.write_pajek, nx.write_edgelist]
)
def test_files_that_networkx_writes(tmp_path, writer):
    writer(nx.DiGraph([(A, B), (B, C)]), tmp_path / "graph")
    assert set(wc.read(tmp_path / "graph").edges()) == {(A, B), (B, C)}


def test_the_political_blogs_in_their_original_format(corpora):
    G = wc.read(corpora / "full/polblogs.gml")
    assert len(G) == 1489
    assert "value" in G.nodes["http://dailykos.com/"]

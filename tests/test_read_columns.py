"""Which columns are the pages, and files whose lines hold more than they seem to."""

import json
import re
import zipfile
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import re2

import webgraph_cluster as wc
from webgraph_cluster._cli.main import main

REPORTED = Path(__file__).parent / "data" / "reported"
SHOP = "https://shop.example.com"
A, B, C = (f"{SHOP}/{name}" for name in "abc")
TITLES = {
    "https://a.example.com/dome": "Dome tents",
    "https://b.example.org/boots": "Winter boots",
    "https://c.example.net/stove": "Gas stoves",
    "https://c.example.net/pans": "Light pans",
    "https://a.example.com/tarp": "Tarps",
}


def read(name, **options):
    return wc.read(REPORTED / name, **options)


def test_a_pages_picture_is_no_link():
    G = read("page_with_image.jsonl")
    assert (len(G), G.number_of_edges()) == (6, 0)
    assert all(page["title"] and page["text"] for page in G.nodes.values())
    assert G.graph["columns"] == "page_with_image.jsonl: pages in 'source'"


@pytest.mark.parametrize(
    "content",
    [
        f"Artikel,Vorschau\n{A},https://cdn.example.com/1.jpg\n{B},https://cdn.example.com/1.jpg\n",
        f"{A}\thttps://cdn.example.com/1.png\n{B}\thttps://cdn.example.com/2.png\n",
        f"thumbnail,source\nhttps://cdn.example.com/1,{A}\nhttps://cdn.example.com/2,{B}\n",
        "Herkunft;Ziel-Pfad;Anzahl\nhttps://x.org/;/a;3\nhttps://y.org/;/b;4\n",
        "referrer,path\nhttps://x.org/1,/a\nhttps://x.org/2,/b\n",
        f"Artikel,Rubrik\n{A},/herren/schuhe\n{B},/herren/schuhe\n",
    ],
)
def test_the_pages_are_found_beside_other_addresses(write, content):
    G = wc.read(write(content), base_url=SHOP)
    assert (set(G), G.number_of_edges()) == ({A, B}, 0)


@pytest.mark.parametrize(
    "content",
    [
        f"source,seller\n{A},https://x.org/\n{B},https://x.org/\n",
        f"Artikel,Datei\n{A},/srv/1\n{B},/srv/2\n",
    ],
)
def test_two_readings_are_refused_with_both_named(write, content):
    first, second = content.partition("\n")[0].split(",")
    with pytest.raises(wc.InputError, match=f"'{first}', '{second}'.*url_column="):
        wc.read(write(content), base_url=SHOP)


def test_the_command_says_which_columns_it_took(write, capsys):
    assert main(["keywords", str(write(f"from,to\n{A},{B}\n"))]) == 0
    assert "input.csv: links from 'from' to 'to'" in capsys.readouterr().err


def test_reports_of_paths():
    assert read("second_dimension.csv", base_url=SHOP).nodes[f"{SHOP}/tents/dome"]["Views"] == 340
    assert read("stacked_reports.csv", base_url=SHOP).nodes[f"{SHOP}/tents/dome"]["Views"] == 300
    folded = read("traffic_names.csv", base_url=SHOP, fold=True)
    assert folded.nodes[f"{SHOP}/tentes/dome"]["Vues"] == 500
    assert "https://blog.example.com/stiefel/winter" in read("host_and_path.csv")
    paths = ("/", "/tents/", "/boots/", "/basket/", "//basket/")
    assert set(read("double_slash.csv", base_url=SHOP)) == {SHOP + path for path in paths}


def test_markup_in_a_column_of_text_decides_no_topic():
    G = read("html_in_text.csv")
    for corpus in (
        G,
        wc.from_pages(
            pd.read_csv(REPORTED / "html_in_text.csv").rename(
                columns={"Permalink": "url", "Content": "text"}
            )
        ),
    ):
        assert not any("<" in text or "nbsp" in text for _, text in corpus.nodes(data="text"))
    assert wc.purity(G, wc.cluster(G, 3, semantic=False)) == 1


def test_plain_text_that_speaks_of_a_tag_is_kept():
    texts = ["Close it with </p>.", *["Plain words."] * 12]
    G = wc.from_pages({"url": f"{A}/{n}", "text": text} for n, text in enumerate(texts))
    assert G.nodes[f"{A}/0"]["text"] == texts[0]


def test_httrack_pages_have_their_own_urls():
    G = read("httrack/shop.example.com")
    others = {SHOP + path for path in ("/about", "/item.php?id=7", "/item.php?id=8")}
    assert set(G) == {f"{SHOP}/", *others}
    assert set(G[f"{SHOP}/"]) == others


@pytest.mark.parametrize("name", ["bookmarks_html.html", "bookmarks_json.json"])
def test_bookmarks(name):
    G = read(name)
    assert dict(G.nodes(data="title")) == TITLES
    page = G.nodes["https://c.example.net/pans"]
    assert page["folder"].endswith("Camping")
    assert 1_750_000_000 < page["date"] <= 1_770_000_000


@pytest.mark.parametrize(
    "line",
    ["{u} | {t}", "{u} {t}", "{t} - {u}", "- [{t}]({u})", "{u}\t{t}", "{t}: {u}", "{u} — {t}"],
)
def test_a_list_of_urls_with_titles(write, line):
    G = wc.read(write("\n".join(line.format(u=u, t=t) for u, t in TITLES.items()), "tabs.txt"))
    assert dict(G.nodes(data="title")) == TITLES


def test_a_title_may_hold_the_mark_that_sets_it_off():
    G = read("url_then_title.txt")
    assert set(G) == set(TITLES)
    assert G.nodes["https://a.example.com/dome"]["title"] == "Dome tents | Trail Shop"


def test_spaces_in_file_names_make_no_titles(write):
    G = wc.read(write(f"{A}/Annual report - 2020.pdf\n{A}/My Files/notes\n{A}/New York\n"))
    assert f"{A}/Annual%20report%20-%202020.pdf" in G
    assert not any(title for _, title in G.nodes(data="title"))


def test_several_urls_in_a_cell(write):
    assert len(read("urls_in_cell.csv")) == 4
    with pytest.raises(wc.InputError, match="line 3: a cell of 'url' has several URLs"):
        wc.read(write(f'url,clicks\n{A},1\n"{B},{C}",2\n'))
    archived = f"https://web.archive.org/web/2015/{A}"
    assert list(wc.read(write(archived))) == [archived]


def test_an_archives_index_in_each_form(write):
    header, *rows = json.loads((REPORTED / "cdx.json").read_text())
    records = [dict(zip(("url", "mime", "status"), row[2:], strict=False)) for row in rows]
    forms = [
        REPORTED / "cdx.json",
        write(" CDX N b a m s k S\n" + "\n".join(map(" ".join, rows)), "index.cdx"),
        write(
            "\n".join(f"{r[0]} {r[1]} {json.dumps(d)}" for r, d in zip(rows, records, strict=True)),
            "index.cdxj",
        ),
        write(json.dumps([header, *rows, [*rows[3][:3], *rows[4][3:]]]), "revisited.json"),
    ]
    for form in forms:
        assert set(wc.read(form)) == {
            f"http://example.com/{p}" for p in ("tents", "boots", "stoves")
        }


@pytest.mark.parametrize("delimiter", [" ", "\t", ","])
@pytest.mark.parametrize("nodes", [(A, B, C), ("1", "2", "3")])
def test_what_networkx_writes_keeps_its_attributes(tmp_path, delimiter, nodes):
    a, b, c = nodes
    links = [
        (a, b, {"weight": np.float64(2.5), "anchor": "Boots, tents"}),
        (a, c, {"weight": 40}),
        (b, c, {}),
    ]
    nx.write_edgelist(nx.DiGraph(links), tmp_path / "links.txt", delimiter=delimiter)
    G = wc.read_edgelist(tmp_path / "links.txt")
    assert [w for *_, w in sorted(G.edges(data="weight"))] == [2.5, 40, None]
    assert G[a][b]["link"]["anchor"] == "Boots, tents"


@pytest.mark.parametrize("header", ["source,target,weight\n", "# a comment\n"])
def test_one_bad_weight_is_refused_by_its_line(write, header):
    with pytest.raises(wc.InputError, match="line 4: the weight '4o' is no number"):
        wc.read(write(f"{header}{A},{B},3\n\n{A},{C},4o\n{B},{C},5\n"))


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ((REPORTED / "access_log.log").read_text(), "access log"),
        ("#Software: IIS\n#Fields: date time cs-uri-stem\n2026-01-01 10:00:00 /a\n", "access log"),
        ("nodedef>name VARCHAR\na\nb\nedgedef>node1,node2\na,b\n", "GDF"),
        ("%%MatrixMarket matrix coordinate pattern symmetric\n3 3 2\n2 1\n3 1\n", "MatrixMarket"),
        ("digraph site {\na -> b\n}\n", "DOT"),
    ],
)
def test_rare_formats_are_refused_by_name(write, content, name):
    with pytest.raises(wc.InputError, match=name):
        wc.read(write(content))


@pytest.mark.parametrize("value", [f"+{SHOP}/tents", f"{SHOP}/tents", "+/tents/"])
def test_search_consoles_filters_are_no_pages(tmp_path, value):
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
        archive.writestr("Pages.csv", f"Top pages,Clicks\n{A},3\n")
        archive.writestr(
            "Filters.csv", f"Filter,Value\nSearch type,Web\nDate,Last 3 months\nPage,{value}\n"
        )
    assert list(wc.read(tmp_path / "export.zip")) == [A]


@pytest.mark.parametrize(
    ("later", "earlier"),
    [
        ("2/1/26 - 2/28/26", "1/1/26 - 1/31/26"),
        ("1/1/26 - 1/31/26", "12/1/25 - 12/31/25"),
        ("01.01.26 - 31.01.26", "01.12.25 - 31.12.25"),
        ("Last 28 days", "Previous 28 days"),
    ],
)
def test_two_ranges_are_sorted_by_the_later(write, later, earlier):
    for first, second in ((later, earlier), (earlier, later)):
        G = wc.read(write(f"Top pages,{first} Clicks,{second} Clicks\n{A},3,4\n"))
        assert G.graph["traffic_column"] == f"{later} Clicks"


def test_a_crawlers_refresh_is_a_redirect_and_follow_is_read(write):
    pages = write(f"Address,Status Code,Redirect URL\n{A},200,\n{B},200,{C}\n{C},200,{C}\n")
    links = write(f"Source,Destination,Follow\n{A},{B},false\n{C},{A},true\n", "links.csv")
    G = wc.read(pages, links)
    assert set(G.edges(data="nofollow")) == {(A, C, True), (C, A, False)}
    assert json.loads(G.graph["redirects"]) == {B: C}


@pytest.mark.parametrize(
    ("name", "words"),
    [("soft_hyphen.csv", {"versicherung", "fahrrad"}), ("turkish_i.csv", {"ihracat"})],
)
def test_a_word_is_one_keyword_however_it_is_set(name, words):
    found = [word for own in wc.cluster(read(name), 2).keywords for word, _ in own]
    assert words <= set(found)
    assert sum(word.endswith("hracat") for word in found) <= 1


def test_scikit_learns_noise_is_unplaced(shop):
    labels = dict(zip(sorted(shop), np.arange(len(shop)) % 3 - 1, strict=True))
    groups = wc.from_partition(shop, labels)
    assert groups.unplaced == {page for page, label in labels.items() if label < 0}


def test_display_names_are_no_truth_and_come_back_as_labels(shop, tmp_path):
    nx.set_node_attributes(shop, {page: f"Page {n}" for n, page in enumerate(shop)}, "label")
    groups = wc.cluster(shop, 3)
    assert "purity" not in wc.evaluate(shop, groups)
    with pytest.raises(wc.InputError, match="display name"):
        wc.purity(shop, groups)
    wc.write_graph(shop, tmp_path / "site.gexf")
    for back in (nx.read_gexf(tmp_path / "site.gexf"), wc.read(tmp_path / "site.gexf")):
        assert dict(back.nodes(data="label")) == dict(shop.nodes(data="label"))


def test_networkx_writes_what_was_read(inputs, tmp_path):
    G = wc.read(*sorted((inputs / "screamingfrog").iterdir()))
    wc.add_pages(G, [], [(A, B, {"anchor": "Boots"}), (A, B, {"anchor": "Shoes"})])
    nx.write_graphml(G, tmp_path / "site.graphml")
    assert nx.read_graphml(tmp_path / "site.graphml").graph["skipped"] == G.graph["skipped"]


@pytest.mark.parametrize(
    ("origin", "folder"),
    [
        ("https://xn--e1afmkfd.xn--p1ai", "%d0%ba%d0%b0%d1%82"),
        ("https://пример.рф", "кат"),
        ("https://Example.com:443", "my%20files%2c"),
        ("example.com", "my files"),
    ],
)
def test_page_types_match_urls_as_typed_and_their_paths(origin, folder):
    paths = [f"/{top}/item-{name}" for top in (folder, "blog") for name in "abcdefghijkl"]
    types = wc.url_templates(wc.from_pages(origin + path for path in paths))
    table = types.to_frame()
    assert table["size"].tolist() == [12, 12]
    for engine in (re, re2):
        for column, texts in (("regex", [origin + p for p in paths]), ("path_regex", paths)):
            counts = [sum(bool(engine.match(r, text)) for text in texts) for r in table[column]]
            assert counts == [12, 12]


@pytest.mark.parametrize(
    "content",
    [
        f"# Shop\n\n- [Best tents]({A}): dry, and light\n- [Best boots]({B}): warm\n",
        f"1. [Best tents]({A})\n2. [Best boots]({B})\n",
        f"{A}\u3000Best tents\n{B}\u3000Best boots\n",
        json.dumps([{"link": A, "title": {"rendered": "Best tents"}}, {"link": B}]),
        json.dumps(
            {"data": [{"metadata": {"sourceURL": u, "title": "Best tents"}} for u in (A, B)]}
        ),
        f'<!DOCTYPE html><title>Pocket Export</title><a href="{A}">Best tents<a href="{B}">',
    ],
)
def test_titles_in_other_tools_lists(write, content):
    G = wc.read(write(content))
    assert (set(G), G.nodes[A]["title"]) == ({A, B}, "Best tents")


@pytest.mark.parametrize("header", ["", "Nombre de host,Ruta de página,Vistas\n"])
@pytest.mark.parametrize("base_url", [None, SHOP])
def test_one_path_on_two_hosts_is_two_pages(write, header, base_url):
    G = wc.read(
        write(f"{header}shop.example.com,/a,30\nblog.example.com,/a,20\n"), base_url=base_url
    )
    assert set(G) == {A, "https://blog.example.com/a"}


def test_fields_after_a_url_are_no_part_of_it(write):
    index = f"{A} 20200101000000 200 text/html\n{B} 20200101000000 404 text/html\n"
    assert list(wc.read(write(index))) == [A]
    with pytest.raises(wc.InputError, match="several URLs"):
        wc.read(write('Page,Views\n/z,1\n"/a, /b",3\n'), base_url=SHOP)


def test_saved_pages_lose_what_the_saver_added(write):
    write("<html></html>", "m/shop.example.com/item.php?id=7.html")
    single = f"<!DOCTYPE html><html><!--\n Page saved with SingleFile \n url: {A} \n--></html>"
    assert set(wc.read(write(single, "m/a page.html").parent)) == {A, f"{SHOP}/item.php?id=7"}


def test_a_column_of_pictures_is_not_the_pages_whatever_its_heading(write):
    rows = [f"{n},https://cdn.example.com/{n}.jpg,{SHOP}/{n}" for n in "abc"]
    assert set(wc.read(write("\n".join(["name,URL,Product page", *rows])))) == {A, B, C}


def test_empty_ids_are_no_repeats_and_status_0_is_no_error(write):
    G = wc.read(write(f"url,id,Status Code\n{A},,200\n{B},,200\n{C},,0\n"))
    assert [reason[:18] for reason in json.loads(G.graph["skipped"])] == ["URLs with status 0"]


def test_a_table_whose_only_urls_are_its_pictures_is_refused(write):
    rows = [f"{n},{n} tent,<p>A tent</p>,https://cdn.example.com/{n}.jpg?v=1" for n in "abc"]
    with pytest.raises(wc.InputError, match="pictures in 'Image Src'"):
        wc.read(write("\n".join(["Handle,Title,Body (HTML),Image Src", *rows])))

"""Files in the shapes that real tools write, each standing for a kind that is easily misread."""

import csv
import json
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import brotli
import networkx as nx
import pandas as pd
import pytest
from xopen import xopen

import webgraph_cluster as wc

from .samples import SITE

FAULTS = Path(__file__).parent / "data" / "faults"
SHOP = "https://shop.example.com"
A, B, C = (f"{SITE}/{name}" for name in "abc")
# Those that are refused, each with words of its message. All others must be read.
REFUSED = {
    "search_console_Countries.csv": "no URLs were found in 'Country'",
    "host_counts.txt": "no URLs were found",
    "wat.warc": "give the WARC or WET file",
    "out.konect_bip": "bipartite",
}

with (FAULTS / "expected.csv").open(encoding="utf-8") as expected:
    EXPECTED = list(csv.DictReader(expected))


def read(*names, **options):
    return wc.read(*(FAULTS / name for name in names), **options)


def total(G, name):
    return sum(value for _, value in G.nodes(data=name) if isinstance(value, int | float))


@pytest.mark.parametrize("case", EXPECTED, ids=lambda case: case["file"])
def test_expected_pages_and_links(case):
    if case["file"] in REFUSED:
        assert case["may_refuse"] == "1"
        with pytest.raises(wc.InputError, match=f"{case['file']}.*{REFUSED[case['file']]}"):
            read(case["file"])
        return
    G = read(case["file"])
    assert len(G) == int(case["pages"] or len(G)) > 0
    assert G.number_of_edges() == int(case["links"] or G.number_of_edges())
    pages = [G.nodes[case["page"]]] if case["page"] else G.nodes.values()
    if case["attribute"]:
        assert case["value"] in [str(page.get(case["attribute"])) for page in pages]


def test_wrappers_never_hide_the_content():
    texts = [text for _, text in sorted(read("wrapper_class").nodes(data="text"))]
    assert [text.split()[-1] for text in texts] == ["b", "soup.", "two."]


def test_titles_in_the_charset_of_their_header():
    G, records = read("charset_header.warc"), (FAULTS / "charset_header.warc").read_bytes()
    found = re.findall(rb"charset=([\w-]+).*?<title>(.*?)</title>", records, re.DOTALL)
    assert len(found) == 8
    for charset, title in found:
        assert G.nodes[f"{SITE}/{charset.decode()}"]["title"] == title.decode(charset.decode())


def test_refreshes_are_redirects_and_robots_may_follow_nothing():
    assert list(read("refresh").edges(data="count")) == [(f"{A}.html", f"{SITE}/new.html", 3)]
    assert [flag for *_, flag in read("robots_nofollow").edges(data="nofollow")] == [True, True]


@pytest.mark.parametrize("coding", ["gzip", "zstd", "br", "stored plain", "compress"])
def test_bodies_are_decoded_or_counted(write, coding):
    page = b"<!doctype html><title>Boots</title>"
    if coding in ("gzip", "zstd"):
        path = write(b"", "body." + {"gzip": "gz", "zstd": "zst"}[coding])
        with xopen(path, "wb", threads=0) as file:
            file.write(page)
    body = {"br": brotli.compress(page), "stored plain": page, "compress": b"\x1f\x9d\x90"}.get(
        coding
    ) or path.read_bytes()
    header = "gzip" if coding == "stored plain" else coding.upper()
    response = f"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Encoding: {header}\r\n\r\n"
    record = f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: {A}\r\n"
    record += f"Content-Length: {len(response) + len(body)}\r\n\r\n{response}"
    path = write(record.encode() + body + b"\r\n\r\n", "crawl.warc")
    if coding == "compress":
        with pytest.raises(wc.InputError, match="cannot be decoded: 1"):
            wc.read(path)
    else:
        assert wc.read(path).nodes[A]["title"] == "Boots"


def test_one_cell_that_is_no_number_does_not_stop_the_totals(tmp_path):
    for source in (FAULTS / "dirty_clicks.csv", pd.read_csv(FAULTS / "dirty_clicks.csv")):
        with pytest.warns(wc.WebgraphWarning, match="no number.*: 1 .*'<10'"):
            G = wc.read(source)
        wc.write_tables(G, [set(G)], tmp_path)
        assert pd.read_csv(tmp_path / "clusters.csv")["clicks"].tolist() == [157]


def test_embeddings_and_versions(write):
    assert dict(read("embeddings.csv").nodes(data="embedding")) == {A: [0.1, 0.2], B: [0.3, 0.4]}
    G = wc.read(write(f"url,release\n{A},1.10\n{B},1.1\n"))
    assert dict(G.nodes(data="release")) == {A: "1.10", B: "1.1"}


def test_a_workbooks_numbers_are_not_read_again(tmp_path):
    pd.DataFrame({"url": [A, B], "Revenue": [1.234, 5]}).to_excel(tmp_path / "a.xlsx", index=False)
    assert total(wc.read(tmp_path / "a.xlsx"), "Revenue") == pytest.approx(6.234)


@pytest.mark.parametrize(
    "table",
    [
        "Device,Clicks,Impressions\nMobile,3,40\nDesktop,1,20\n",
        "Date,Clicks,Impressions\n20260102,3,40\n20260101,1,20\n",
        "Laite,Klikkaukset\nMobiili,3\nTabletti,1\n",
        "Top queries,Clicks\nexample.com,3\nhiking boots,1\n",
    ],
)
def test_reports_of_other_things_are_no_graphs(write, table):
    with pytest.raises(wc.InputError, match="no URLs were found"):
        wc.read(write(table))


def test_summary_rows_are_no_pages_and_bare_paths_join_nothing():
    with pytest.warns(wc.WebgraphWarning, match=r"no page: 2 .*\(not set\)"):
        G = read("analytics.csv", base_url=SHOP)
    assert dict(G.nodes(data="Sessions")) == {f"{SHOP}/boots/a": 40, f"{SHOP}/tents/c": 30}
    with pytest.warns(wc.WebgraphWarning, match=r"Nothing joined.*analytics\.csv.*base_url="):
        read("analytics.csv", "dead_urls_crawl.csv")
    with pytest.warns(wc.WebgraphWarning, match="Nothing joined.*fold=True"):
        wc.read([A], ["http://www.example.com/a/"])


@pytest.mark.parametrize("order", [1, -1])
def test_two_periods_add_up(order):
    names = ["clicks_january.csv", "clicks_february.csv"][::order]
    with pytest.warns(
        wc.WebgraphWarning, match="'Clicks'.*february.csv and .*january.csv were added"
    ):
        assert total(read(*names), "Clicks") == 1_037
    assert total(read(names[0], names[0]), "Clicks") == total(read(names[0]), "Clicks")


@pytest.mark.parametrize("order", [1, -1])
def test_dead_urls_stay_dead_and_their_clicks_are_accounted_for(order):
    with pytest.warns(wc.WebgraphWarning, match="Clicks of URLs that are no pages: 500"):
        G = read(*["dead_urls_crawl.csv", "dead_urls_clicks.csv"][::order])
    assert len(G) == 4
    assert G.nodes[f"{SHOP}/boots/a"]["Clicks"] == 910
    assert G.nodes[f"{SHOP}/boots/a"]["title"] == "Boots A"


def test_a_page_that_one_crawl_fetched_outlives_an_error_in_another(write):
    G = wc.read(write(f"url,status\n{A},503\n{B},200\n"), write(f"url,status\n{A},200\n", "b.csv"))
    assert set(G) == {A, B}


def test_crawled_pages_only():
    with pytest.warns(wc.WebgraphWarning, match="1 of the pages were never crawled.*crawled_only"):
        assert len(read("external_links.csv")) == 6
    G = read("external_links.csv", crawled_only=True)
    assert (len(G), G.number_of_edges()) == (5, 4)
    assert all(page.startswith(SHOP) for page in G)


@pytest.mark.parametrize(
    ("during", "count"),
    [((2016, 2016), 1), ((2015, 2015), 2), (("2016-03", None), 1), ((None, 2014), 0)],
)
def test_links_keep_all_their_dates(during, count, tmp_path):
    G = read("dated_links.csv")
    wc.write_graph(G, tmp_path / "graph.gexf")
    for graph in (G, wc.read(tmp_path / "graph.gexf")):
        assert wc.link_view(graph, during=during).number_of_edges() == count


@pytest.mark.parametrize(
    "date",
    [
        20160331,
        "2016-03-31",
        "2016-03-31T23:00:00Z",
        20160331120000,
        1459425600,
        201603,
        pd.Timestamp("2016-03-31"),
    ],
)
def test_dates_in_any_form(date):
    G = wc.from_pages([], [(A, B, {"Date": date})])
    shown = [
        wc.link_view(G, during=(p, p)).number_of_edges() for p in (2016, "2016-03-31", "2016-04")
    ]
    assert shown == [1, 1, 0]


def test_dates_that_cannot_be_compared():
    for attributes, message in (({"date": "01/02/2024"}, "year first"), ({}, "needs dated links")):
        with pytest.raises(wc.InputError, match=message):
            wc.link_view(wc.from_pages([], [(A, B, attributes)]), during=(2024, 2024))


def test_archives_unleashed_files():
    link = read("aut_domaingraph.csv")["http://birds.org/"]["http://hiking.net/"]["link"]
    assert (link["weight"], link["times"]) == (21, "20240101\n20240201")
    assert read("aut_webpages.csv").nodes[f"{SITE}/maps"]["text"].startswith("All about maps")
    link = read("aut_webgraph_quotes.csv")[f"{SITE}/"][f"{SITE}/boots"]["link"]
    assert link["anchor"] == 'The "best", cheapest boots'


def test_hyphe_and_pajek():
    assert "https://twitter.com/birdclub" in (G := read("hyphe_full.csv"))
    assert len(G) == 4
    assert set(read("pajek_no_labels.net").edges()) == set(zip("1234", "2341", strict=True))


def test_undirected_snap_files(write):
    assert wc.read(write("# Undirected graph: a.txt\n# FromNodeId\tToNodeId\n1\t2\n")).has_edge(
        "2", "1"
    )


def test_every_anchor_text_is_kept(write):
    rows = f"Source,Destination,Alt Text,Anchor\n{A},{B},,Boots\n{A},{B},A boot,\n{A},{C},,More\n"
    G = wc.read(write(rows))
    assert G[A][B]["link"]["anchors"] == "A boot\nBoots"
    assert G[A][C]["link"]["anchor"] == G[A][C]["link"]["Anchor"] == "More"


@pytest.mark.parametrize("order", [1, -1])
def test_rolled_up_hosts_keep_the_text_of_all_their_pages(write, order):
    pages = pd.DataFrame({"url": ["http://a.org/1", "https://a.org/2"], "text": ["boots", "tents"]})
    G = wc.read(pages[::order], write("a.org b.org\n"), roll_up="host")
    assert dict(G.nodes(data="text")) == {"https://a.org/": "boots\ntents", "https://b.org/": None}


def test_routes_of_a_single_page_app_are_pages():
    routes = [f"{SITE}/#/{view}" for view in ("boots", "tents", "maps")]
    assert list(wc.read(routes)) == routes


@pytest.mark.parametrize(
    ("document", "n_links"),
    [
        ({"data": {"results": [{"url": A}, {"url": B}]}, "tags": ["x"]}, 0),
        ({"url": SITE, "pages": [A, B]}, 0),
        ({"rows": [{"keys": [A], "clicks": 1}, {"keys": [B], "clicks": 2}]}, 0),
        ({A: [B], B: []}, 1),
        ({"url": A, "links": [B], "images": [{"url": C}]}, 1),
        ({"nodes": [{"name": A}, {"name": B}], "links": [{"source": 0, "target": 1}]}, 1),
        ({"directed": False, "nodes": [{"id": A}], "edges": [{"source": A, "target": B}]}, 2),
        (
            {
                "elements": {
                    "nodes": [{"data": {"id": A}}],
                    "edges": [{"data": {"source": A, "target": B}}],
                }
            },
            1,
        ),
    ],
)
def test_json_in_any_wrapping(write, document, n_links):
    G = wc.read(write(json.dumps(document)))
    assert (set(G), G.number_of_edges()) == ({A, B}, n_links)


def test_records_that_each_bring_a_new_key_are_kept_whole(write):
    records = [{"url": f"{SITE}/{n}", f"key{n}": n} for n in range(3_000)]
    for G in (wc.read(write("\n".join(map(json.dumps, records)))), wc.from_pages(records)):
        assert all(G.nodes[f"{SITE}/{n}"] == {f"key{n}": n} for n in range(3_000))


def test_atom(write):
    entry = f'<title>Boots</title><link rel="edit" href="{B}"/><link href="{A}"/>'
    entry += '<summary type="html">&lt;p&gt;Leather&lt;/p&gt;</summary>'
    feed = (
        f'<feed xmlns="http://www.w3.org/2005/Atom"><link href="{C}"/><entry>{entry}</entry></feed>'
    )
    assert dict(wc.read(write(feed)).nodes(data=True)) == {A: {"title": "Boots", "text": "Leather"}}


def test_skipped_is_there_on_clean_input():
    assert read("ranks.csv").graph["skipped"] == wc.from_pages([A]).graph["skipped"] == ""


def test_threads_may_read_long_fields_at_once(write):
    path = write("url,text\n" + "".join(f"{SITE}/{n},{'x' * 140_000}\n" for n in range(20)))
    before = csv.field_size_limit()
    with ThreadPoolExecutor(4) as pool:
        assert list(map(len, pool.map(wc.read, [path] * 16))) == [20] * 16
    assert csv.field_size_limit() == before


def test_real_exports_reconcile_with_their_own_totals(corpora):
    periods = sorted((corpora / "exports").glob("leather_search_console_*"))
    with pytest.raises(wc.InputError, match="do not say for which days"):
        wc.read(*periods)
    tables = [pd.read_csv(file).assign(Period=file.name) for file in periods]
    G = wc.read(*tables)
    for name in ("Clicks", "Impressions"):
        assert total(G, name) == sum(table[name].sum() for table in tables)
    for file in (corpora / "exports").glob("*_internal_all.csv.gz"):
        G = wc.read(file)
        assert len(G) + sum(json.loads(G.graph["skipped"] or "{}").values()) == len(
            pd.read_csv(file, dtype=str)
        )
    file = corpora / "exports/agency_all_inlinks.csv.gz"
    G = wc.read(file)
    dropped = sum(
        n for reason, n in json.loads(G.graph["skipped"] or "{}").items() if "links" in reason
    )
    assert G.number_of_edges() + dropped == len(pd.read_csv(file, skiprows=1))


@pytest.mark.parametrize("orient", ["columns", "split", "records", "table"])
def test_json_as_pandas_writes_it(write, orient):
    text = pd.DataFrame({"url": [A, B], "clicks": [1, 2]}).to_json(orient=orient)
    assert dict(wc.read(write(text)).nodes(data="clicks")) == {A: 1, B: 2}


def test_adjacency_json_and_lists_of_links_in_a_cell(write):
    graph = nx.DiGraph([(A, B), (A, C)])
    tables = [f'url,links\n{A},"{cell}"\n' for cell in (f"{B},{C}", [B, C], "/b,/c")]
    for text in (json.dumps(nx.adjacency_data(graph)), *tables):
        assert set(wc.read(write(text)).edges()) == set(graph.edges)


def test_analytics_with_hosts_and_a_grand_total(write):
    text = "# A report\nHostname,Page path and screen class,Views\n,,9,Grand total\n"
    G = wc.read(write(text + "example.com,/a,4\nshop.example.com,/a,5\n"))
    assert dict(G.nodes(data="Views")) == {A: 4, f"{SHOP}/a": 5}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 2\n2 3\n3 1 5\n4 1 6\n", "line 1: has 2 fields"),
        ("Top queries,Clicks\nexample.com,7\n", "no URLs were found"),
        (f";{A};{B}\n{A};0;1\n{B};1;0\n", "adjacency matrix"),
        ("Page path,Views\n/a,10\n\n# next\nSource,Users\ngoogle.com,3\n", "second table"),
        ("Page path,Views\n/a,10\n/b,5\n\nLanding page,Sessions\n/a,3\n", "second table"),
        (json.dumps([{"url": [A, B]}]), "not one address each"),
    ],
)
def test_what_would_be_misread_is_refused(write, text, message):
    with pytest.raises(wc.InputError, match=message):
        wc.read(write(text), base_url=SITE if "path" in text else None)


def test_the_most_exact_date_counts(write):
    G = wc.read(write("source,target,year,date\na,b,2015,2015-03-01\nb,c,2015,2015-09-01\n"))
    assert list(wc.link_view(G, during=("2015-01", "2015-04")).edges()) == [("a", "b")]
    assert wc.link_view(wc.read(write("1 2 1082040961\n")), during=(2004, 2004)).has_edge("1", "2")
    with pytest.raises(wc.InputError, match="plain numbers"):
        wc.link_view(wc.read(write("source,target,time\na,b,42064\n")), during=(2015, 2015))


def test_a_password_that_breaks_its_url_is_not_printed():
    with pytest.warns(wc.WebgraphWarning) as caught:
        wc.from_pages([A, B, "https://bob:SECRET#1@example.com/"])
    assert "SECRET" not in str(caught[0].message)


def test_rolling_up_leaves_out_the_clicks_of_errors():
    G = read("dead_urls_crawl.csv", "dead_urls_clicks.csv", roll_up="host")
    assert total(G, "Clicks") == 915

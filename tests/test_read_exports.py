"""Exports of other tools: their dates, and what they say is no page."""

from pathlib import Path

import pytest

import webgraph_cluster as wc
from webgraph_cluster._sites.indexability import indexability

REPORTED = Path(__file__).parent / "data" / "reported"
SHOP, ASH, ELM = "https://shop.example", "https://ash.example/", "https://elm.example/"


def periods(G, freq):
    table = wc.timeline(G, [set(G)], freq=freq).dropna(subset="period")
    return dict(zip(map(str, table["period"]), table["pages"], strict=True))


@pytest.mark.parametrize("name", ["with_hour", "year_after_zone", "year_first", "excel_serial"])
def test_dated_tables(name):
    G = wc.read(REPORTED / f"date_{name}.csv")
    assert periods(G, "M") == {"2023-01": 2, "2023-02": 2, "2023-03": 2}


def test_captures_date_pages_and_links(tmp_path):
    archive = (REPORTED / "warc_dates.warc").read_bytes()
    G = wc.read(REPORTED / "warc_dates.warc")
    assert periods(G, "M") == {"2023-01": 2, "2023-02": 2, "2023-03": 2}
    shown = wc.link_view(G, during=("2023-02", "2023-02")).edges()
    assert sorted(source for source, _ in shown) == [f"{SHOP}/note/2", f"{SHOP}/note/3"]
    (tmp_path / "twice.warc").write_bytes(archive + archive.replace(b"Date: 2023", b"Date: 2024"))
    twice = wc.read(tmp_path / "twice.warc")
    assert periods(twice, "Y") == {"2023": 6, "2024": 6}
    assert list(wc.link_view(twice, during=(2024, 2024)).edges()) == list(G.edges())


@pytest.mark.parametrize("name", ["timestamps", "intervals"])
def test_dated_gexf(name, tmp_path):
    G = wc.read(REPORTED / f"gexf_{name}.gexf")
    wc.write_graph(G, tmp_path / "again.gexf")
    for graph in (G, wc.read(tmp_path / "again.gexf")):
        assert list(wc.link_view(graph, during=(2016, 2016)).edges()) == [(ASH, ELM)]


@pytest.mark.parametrize(
    ("form", "timing", "years"),
    [
        ("double", 'start="2015.0" end="2017.0">', [2015, 2016, 2017]),
        ("date", 'start="2017-03-01">', [2017, 2018]),
        ("date", 'end="2015-03-01">', [2014, 2015]),
        ("dateTime", 'timestamp="2016-03-01T10:00:00.000Z">', [2016]),
        ("double", 'timestamps="&lt;[2015.0, 2017.0]&gt;">', [2015, 2017]),
        ("double", 'intervals="&lt;[2014.0, 2015.0]; [2018.0, Infinity]&gt;">', [2014, 2015, 2018]),
        ("integer", '><spells><spell end="2014"/><spell start="2018"/></spells>', [2014, 2018]),
    ],
)
def test_each_way_that_gexf_gives_times(write, form, timing, years):
    G = wc.read(
        write(
            f'<gexf xmlns="http://gexf.net/1.3"><graph mode="dynamic" timeformat="{form}"><nodes>'
            f'<node id="a" {timing}</node><node id="b" start="2014-01-01" end="2018"/></nodes>'
            f'<edges><edge source="a" target="b" {timing}</edge></edges></graph></gexf>'
        )
    )
    every = range(2014, 2019)
    assert [y for y in every if wc.link_view(G, during=(y, y)).number_of_edges()] == years
    assert periods(G, "Y") == {str(year): 1 + (year in years) for year in every}


def test_gexf_with_lists_of_numbers():
    G = wc.read(REPORTED / "gexf_number_lists.gexf")
    assert (len(G), G.number_of_edges(), G.nodes[ASH]["scores"]) == (3, 2, "[0.1, 0.5]")


def test_only_what_wordpress_published_is_a_page():
    with pytest.warns(wc.WebgraphWarning, match="WordPress"):
        G = wc.read(REPORTED / "wordpress_export.xml")
    assert sorted(G) == [f"{SHOP}/boots/", f"{SHOP}/tents/"]


@pytest.mark.parametrize(
    ("heading", "hidden", "shown"),
    [("Noindex", "Yes", "No"), ("Noindex", "1", "0"), ("Indexable", "No", "Yes")],
)
def test_indexability_as_yes_and_no(write, heading, hidden, shown):
    G = wc.read(write(f"url,{heading}\n{ASH},{hidden}\n{ELM},{shown}\n"))
    assert [indexability(G, page) for page in (ASH, ELM)] == ["not indexable", "indexable"]


def test_a_page_that_is_not_indexed_is_no_duplicate(write):
    path = REPORTED / "noindex_yes_no.csv"
    graphs = wc.read(path), wc.read(write(path.read_text().replace("Yes", "No")))
    found = [wc.audit(G).duplicates for G in graphs]
    assert [table.empty for table in found] == [True, False]

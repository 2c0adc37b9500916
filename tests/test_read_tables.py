import bz2
import csv
import gzip
import io
import json
import lzma
from pathlib import Path

import networkx as nx
import openpyxl
import pandas as pd
import pytest

import webgraph_cluster as wc
from webgraph_cluster._io.tables import delimited

from .samples import SITE

A, B, C = (f"{SITE}/{name}" for name in "abc")

with (Path(__file__).parent / "data" / "inputs" / "expected.csv").open() as expected:
    EXPECTED = list(csv.DictReader(expected))


@pytest.mark.parametrize("case", EXPECTED, ids=lambda case: case["files"])
def test_users_files(inputs, case):
    for order in (1, -1):
        G = wc.read(*(inputs / name for name in case["files"].split()[::order]))
        assert (len(G), G.number_of_edges()) == (int(case["pages"]), int(case["links"]))


def test_exports_join_and_keep_their_columns(inputs):
    names = [
        "screamingfrog/all_inlinks.csv",
        "screamingfrog/internal_all.csv",
        "search_console/Pages.csv",
    ]
    with pytest.warns(wc.WebgraphWarning) as caught:
        G = wc.read(*(inputs / name for name in names))
    assert len(caught) == 1
    assert (
        json.loads(G.graph["skipped"] or "{}")["redirects"]
        == json.loads(G.graph["skipped"] or "{}")["error responses"]
        == 1
    )
    boots = G.nodes[f"{SITE}/shop/boots/"]
    assert (boots["title"], boots["Clicks"], boots["Position"]) == ('Boots, "waterproof"', 62, 6.25)
    content = nx.subgraph_view(G, filter_edge=lambda *e: G.edges[e]["Link Position"] == "Content")
    assert (len(nx.DiGraph(content.edges())), content.number_of_edges()) == (4, 3)


def test_what_other_exports_say_of_pages(inputs):
    backlinks = wc.read(inputs / "backlinks/ahrefs_backlinks.csv")
    assert backlinks.nodes["https://blog.example.org/rando"]["title"] == "Randonnée"
    assert [a for a, _, nofollow in backlinks.edges(data="Nofollow") if nofollow] == [
        "https://example.net/t/1"
    ]
    hosts = wc.read(*(inputs / "commoncrawl").iterdir())
    assert hosts.has_edge("http://example.com/", "http://blog.example.com/")
    assert set(wc.read(inputs / "edgelists/snap_web.txt")) == {"0", "5", "7", "11", "42", "900"}


@pytest.mark.parametrize("reader", [wc.read, wc.read_edgelist])
@pytest.mark.parametrize("separator", ["\t", ",", ";", " ", ", ", "   ", "|"])
@pytest.mark.parametrize(
    "head",
    ["", "source_target", "FROM_TO", "Links of March\n\nsource_target", "# note", "lähde_kohde"],
)
def test_edge_lists_however_they_are_saved(write, reader, separator, head):
    text = "\n".join([head, f"{A}#top_{B}", "", f"{B}_{C}#faq", f"{C}_{A}", ""]).replace(
        "_", separator
    )
    G = reader(write("\ufeff" + text.replace("\n", "\r\n")))
    assert set(G.edges()) == {(A, B), (B, C), (C, A)}
    assert len(G) == 3


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress])
def test_compression(write, compress):
    assert list(wc.read_edgelist(write(compress(b"1 2\n"), "links")).edges()) == [("1", "2")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("title", ["Café", "Größe – “gut”", "niño €5"])
def test_encodings(write, encoding, title):
    assert wc.read(write(f"url,title\n{A},{title}\n".encode(encoding))).nodes[A]["title"] == title


def test_another_encoding_by_name(write):
    path = write(f"url,title\n{A},Привет\n".encode("cp1251"))
    assert wc.read(path, encoding="cp1251").nodes[A]["title"] == "Привет"


@pytest.mark.parametrize(
    "lines",
    [
        [f"{A}?ids=1,2", f"{B}?ids=3,4"],
        [f"{A}/0,,1,00.html", f"{B}/0,,2,00.html"],
        [f"{A},x", B, f"{C};jsessionid=1"],
        [f"{A}/my file.html", f"{B}/your file.html"],
        [f"{A}?ids=1,2"],
        [f"{A}?to={B},{C}", f"{B}?to={A}"],
    ],
)
@pytest.mark.parametrize("head", ["", "url\n", "My list of pages\n"])
def test_url_lists_are_not_cut_at_their_own_punctuation(write, lines, head):
    assert set(wc.read(write(head + "\n".join(lines)))) == set(wc.from_pages(lines))


def test_pages_join_by_url_or_by_id(write):
    links = write("007 NA\nNA null\n", "links.txt")
    G = wc.read_edgelist(links, pages=write("id,title,label\n007,Bond,1\nNA,None,2\n"))
    assert dict(G.nodes(data=True)) == {
        "007": {"title": "Bond", "label": "1"},
        "NA": {"title": "None", "label": "2"},
        "null": {},
    }
    G = wc.read_edgelist(links, pages=pd.DataFrame({"id": ["007", "NA", "null"], "url": [A, B, C]}))
    assert set(G.edges()) == {(A, B), (B, C)}


@pytest.mark.parametrize(
    ("name", "cells", "values"),
    [
        ("Clicks", ["1,234", "5"], [1234, 5]),
        ("Klicks", ["1.234", "5"], [1234, 5]),
        ("Position", ["3,1", "12"], [3.1, 12]),
        ("Position", ["1.234", "n/a"], [1.234, None]),
        ("Size", ["1 234,5", "-2"], [1234.5, -2]),
        ("Clicks", ["１２０", "5"], [120, 5]),
        ("Code", ["007", "12"], ["007", "12"]),
        ("Product ID", ["7", "12"], ["7", "12"]),
        ("Big", ["12345678901234567890", "1"], ["12345678901234567890", "1"]),
        ("Follow", ["TRUE", "false"], [True, False]),
    ],
)
def test_numbers_stay_numbers_and_ids_stay_text(write, name, cells, values):
    G = wc.read(write(f"url\t{name}\n{A}\t{cells[0]}\n{B}\t{cells[1]}\n"))
    assert [G.nodes[page].get(name) for page in (A, B)] == values


def test_cells_that_look_like_comments_or_quotes_are_data(write):
    G = wc.read(write(f'title\turl\n#1 boots\t{A}\n"Best" tents\t{B}\n"Unclosed\t{C}\n'))
    assert dict(G.nodes(data="title")) == {A: "#1 boots", B: '"Best" tents', C: '"Unclosed'}


def test_older_and_translated_exports(write):
    pages = "Intern - Alle\nOsoite;Sisältö;Tilakoodi\n"
    pages += f"{A};text/html;200\n{B};text/css;200\n{C};text/html;404\n"
    assert list(wc.read(write(pages))) == [A]
    links = f'"All Inlinks"\nType,Source,Destination\nHREF,{A},{B}\nIMG,{A},{C}\n'
    assert list(wc.read(write(links)).edges()) == [(A, B)]
    links = f"Tyyppi,Lähde,Kohde,Tilakoodi\nHyperlink,{A},{B},200\nKuva,{A},{C},200\n"
    assert list(wc.read(write(links)).edges()) == [(A, B)]


def test_links_follow_redirects_and_do_not_revive_errors(write):
    pages = write(
        f"Address,Status Code,Redirect URL\n{A},200,\n{SITE}/old,301,{B}\n{C},404,\n", "p.csv"
    )
    links = write(f"{A},{SITE}/old\n{A},{C}\n")
    assert list(wc.read(links, pages).edges()) == [(A, B)]
    assert len(wc.read(links, pages, keep_non_pages=True)) == 3


def test_ambiguous_columns_are_listed_with_the_option_that_settles_them(write):
    path = write(f"before,after,mirror\n{A},{B},{C}\n")
    with pytest.raises(wc.InputError, match=r"'before', 'after', 'mirror'.*url_column="):
        wc.read(path)
    assert list(wc.read(path, url_column="After")) == [B]
    assert list(wc.read(path, source_column="mirror", target_column=0).edges()) == [(C, A)]
    with pytest.raises(wc.InputError, match="no column 'adress'"):
        wc.read(write(f"url\n{A}\n"), url_column="adress")


def test_paths_need_a_base_url(write):
    path = write("Page path,Views\n/a,3\n/b,4\n")
    with pytest.raises(wc.InputError, match="base_url="):
        wc.read(path)
    assert dict(wc.read(path, base_url=SITE).nodes(data="Views")) == {A: 3, B: 4}


def test_workbooks(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Query", "Clicks"], ["hiking boots", 3]):
        book.active.append(row)
    sheet = book.create_sheet("Pages")
    for row in (["March"], [], ["Top pages", "Clicks", "Position"], [A, 3, 1.5], [B, 4]):
        sheet.append(row)
    book.save(tmp_path / "export.xlsx")
    with pytest.warns(wc.WebgraphWarning, match="sheets with no pages: 1"):
        G = wc.read(tmp_path / "export.xlsx")
    assert dict(G.nodes(data=True)) == {A: {"Clicks": 3, "Position": 1.5}, B: {"Clicks": 4}}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("\n# only a note\n", "is empty"),
        ("source,target\n", "is empty"),
        (f"{A}\t{B}\n{B}\t{C}\n\n{C}\n", "line 4: has 1 field where the table has 2"),
        (f"{A}\n{A}\t{B}\n{B}\t{C}\n", "line 1: has 1 field"),
        ("1 2\n2 3\n3 4 5\n", "line 3: has 3 fields"),
        ("x\n1 2\n2 3\n3\n", "line 4: has 1 field"),
        (f"source,target\n{A},{B}\n{A},{B},{C}\n", "line 3: has 3 fields"),
        (f'source,target,anchor\n{A},{B},"open\n{B},{C},x\n', "line 2: .*never closed"),
        (f"{A}\n{B}\n", "needs two columns"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0", "not (a )?text"),
        (gzip.compress(b"1 2\n" * 999, mtime=0)[:-9], "cannot be read"),
    ],
)
def test_bad_edge_lists(write, content, message):
    with pytest.raises(wc.InputError, match=rf"input\.csv.*{message}"):
        wc.read_edgelist(write(content))


def test_missing_files_and_addresses(tmp_path):
    with pytest.raises(wc.InputError, match=r"gone\.csv: no such file"):
        wc.read(tmp_path / "gone.csv")
    with pytest.raises(wc.InputError, match="nothing is ever fetched"):
        wc.read("https://example.invalid/sitemap.xml")


def test_limits(write, monkeypatch):
    huge = "data:image/png;base64," + "A" * 2_000_000
    with pytest.warns(wc.WebgraphWarning, match="URLs over 32,768 characters: 1"):
        assert list(wc.read(write(f'source,target\n{A},"{huge}"\n{A},{B}\n')).edges()) == [(A, B)]
    assert len(wc.read(write(f"url,text\n{A},{'word ' * 100_000}\n")).nodes[A]["text"]) > 400_000
    with pytest.raises(wc.InputError, match="line 2: field larger"):
        wc.read(write(f"url,text\n{A},{'x' * (2**24 + 1)}\n"))


@pytest.mark.parametrize("separator", ["\t", " "])
@pytest.mark.parametrize("comment", ["# made-up links", "# source target", "% the urls"])
def test_a_comment_with_a_word_for_each_column_is_no_header(tmp_path, separator, comment):
    rows = [("http://a.org/1", "http://a.org/2", "5"), ("http://a.org/2", "http://a.org/3", "7")]
    path = tmp_path / "links.txt"
    path.write_text("\n".join([comment, *map(separator.join, rows)]))
    assert list(wc.read(path).edges(data="weight")) == [(a, b, int(w)) for a, b, w in rows]


@pytest.mark.parametrize("block_length", [1, 2, 3, 7, 4_096])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_lines_with_quotes_are_found_whole_wherever_a_block_ends(monkeypatch, block_length, end):
    monkeypatch.setattr(delimited, "_BLOCK_LENGTH", block_length)
    text = end.join(["a,b", '"c",d', "", "e,f", 'g,"h', 'i"', "j,k", '"'])
    stream = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")
    expected = [line for line in text.splitlines(keepends=True) if '"' in line]
    assert list(delimited._lines_with_quotes(stream)) == expected

"""Traffic counts once, adds up over periods, and is otherwise kept apart or refused."""

import json
import zipfile
from itertools import permutations
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import webgraph_cluster as wc
from webgraph_cluster._cli.main import main
from webgraph_cluster._io.metrics import traffic_column

from .samples import SITE

DATA = Path(__file__).parent / "data" / "traffic"
A, B, C = (f"{SITE}/{name}" for name in "abc")
HEADER = "Top pages,Clicks,Impressions,CTR,Position\n"
JANUARY = f"{A},300,1000,30%,2\n{B},60,600,10%,5\n"
FEBRUARY = f"{A},100,3000,3.33%,6\n{B},60,600,10%,5\n{C},7,70,10%,9\n"


@pytest.fixture
def january(write):
    return write(HEADER + JANUARY, "january.csv")


@pytest.fixture
def february(write):
    return write(HEADER + FEBRUARY, "february.csv")


def read(*sources, **options):
    """Read the sources in every order, which must not matter."""
    first, *others = (wc.read(*order, **options) for order in permutations(sources))
    for other in others:
        assert dict(other.nodes(data=True)) == dict(first.nodes(data=True))
        assert other.graph.get("notes") == first.graph.get("notes")
    return first


def column(G, name):
    return {page: value for page, value in G.nodes(data=name) if value is not None}


def report(segment, month, rows):
    dates = f"# Start date: 2026{month}01\n# End date: 2026{month}28\n"
    return f"# \n# {segment}\n{dates}Page path,Views\n{rows}\n"


def test_what_repeats_whole_counts_once(write, january):
    for sources in (
        [january, write(HEADER + JANUARY, "copy.csv")],
        [january, pd.read_csv(january)],
        [write(2 * (HEADER + JANUARY), "twice.csv")],
        [write(HEADER + 2 * JANUARY, "rows_twice.csv")],
    ):
        G = read(*sources)
        assert column(G, "Clicks") == {A: 300, B: 60}
        assert column(G, "Position") == {A: 2, B: 5}
        assert "notes" not in G.graph
        assert any("counted once" in reason for reason in json.loads(G.graph["skipped"] or "{}"))


def test_periods_add_up_and_rates_are_weighted_again(write, january, february):
    copy = write(HEADER + JANUARY, "more.csv")
    rows = (f"{m},{r}\n" for m, t in enumerate((JANUARY, FEBRUARY), 1) for r in t.splitlines())
    for sources in (
        [january, february],
        [january, february, copy],
        [write(f"Month,{HEADER}{''.join(rows)}", "rows.csv")],
        [write(HEADER + JANUARY, "2026-01.csv"), write(HEADER + FEBRUARY, "2026-02.csv")],
    ):
        G = read(*sources)
        assert column(G, "Clicks") == {A: 400, B: 120, C: 7}
        assert column(G, "CTR") == {A: "10%", B: "10%", C: "10%"}
        assert column(G, "Position") == {A: 5, B: 5, C: 9}
    assert read(january, february).graph["notes"].splitlines() == [
        "'Clicks' and 'Impressions' of february.csv and january.csv were added up as different "
        "periods."
    ]


@pytest.mark.parametrize(
    ("first", "second", "both"), [(0.3, 0.033, 0.1), (30, 3.33, 10), ("30 %", "3,33 %", "10%")]
)
def test_a_rate_keeps_its_scale(first, second, both):
    rows = [(300, 1000, first), (100, 3000, second)]
    sources = ([{"url": A, "week": c, "clicks": c, "impressions": i, "ctr": r}] for c, i, r in rows)
    assert read(*sources).nodes[A]["ctr"] == both


def test_each_range_of_a_comparison_has_its_own_weights(write):
    names = [f"{when} {n}" for n in ("Impressions", "Position") for when in ("Last", "Previous")]
    G = wc.read(write(f"Page,{','.join(names)}\n{A},1,3,2,2\n{A}/,3,1,6,6\n"), fold=True)
    assert [page[name] for page in G.nodes.values() for name in names] == [4, 4, 5, 3]


def test_a_copy_doubles_no_traffic_of_redirects_or_dead_urls(write):
    rows = f"{A},10,100,10%,2\n{B},30,300,10%,6\n{C},5,50,10%,1\n"
    crawl = f"Address,Status Code,Redirect URL,Clicks\n{A},200,,10\n{B},301,{A},30\n{C},404,,5\n"
    G = read(write(crawl, "crawl.csv"), *(write(HEADER + rows, n) for n in ("a.csv", "b.csv")))
    assert [G.nodes[A][name] for name in ("Clicks", "Impressions", "Position")] == [40, 400, 5]
    assert (
        json.loads(G.graph["skipped"] or "{}")["Clicks moved from redirects to their destinations"]
        == 30
    )
    assert json.loads(G.graph["skipped"] or "{}")["Clicks of URLs that are no pages"] == 5


def test_one_heading_from_two_kinds_of_source(write):
    console = write(f"上位のページ,クリック数,表示回数\n{A},30,1000\n", "console.csv")
    analytics = write("ページパスとスクリーン クラス,表示回数\n/a,200\n/b,50\n", "ga4.csv")
    G = read(console, analytics, base_url=SITE)
    assert column(G, "表示回数") == {A: 1000}
    assert column(G, "表示回数 (from ga4.csv)") == {A: 200, B: 50}
    assert "Kept apart" in G.graph["notes"]


def test_a_crawl_with_other_clicks_is_kept_apart(write, january):
    G = read(january, write(f"Address,Status Code,Clicks\n{A},200,9\n", "rate-per-page.csv"))
    assert column(G, "Clicks") == {A: 300, B: 60}
    assert traffic_column(G) == "Clicks"
    assert wc.compare(G, G, [{A, B}])["Clicks (from rate-per-page.csv)_after"].tolist() == [9]


def test_sections_repeat_the_impressions_of_their_page(write):
    rows = f"{A},90,1000,9%,2\n{A}#x,10,800,1.25%,7\n{B}#x,1,40,2.5%,3\n{B}#y,1,50,2%,4\n"
    G = wc.read(write(HEADER + rows))
    names = ("Clicks", "Impressions", "CTR", "Position")
    assert [G.nodes[A][name] for name in names] == [100, 1000, "10%", 2]
    assert [G.nodes[B][name] for name in names] == [2, 50, "4%", 4]
    assert wc.read(write(f"url,表示回数\n{A},5\n{A}#x,3\n")).nodes[A]["表示回数"] == 8


def test_segments_of_one_period_never_add_up(write):
    G = wc.read(DATA / "stacked_reports.csv", base_url=SITE)
    page = G.nodes[f"{SITE}/tents/dome"]
    assert (page["Views"], page["Views (from stacked_reports.csv Mobile traffic)"]) == (300, 200)
    everyone = write(report("All Users", "02", "/a,300"), "all.csv")
    for sources in (
        [everyone, write(report("Mobile", "02", "/a,200"), "mobile.csv")],
        [write("Page path,Segment,Views\n/a,Mobile,200\n/a,All Users,300\n", "column.csv")],
        [write("Page path,Views\n/a,300\n\nMobile\nPage path,Views\n/a,200\n", "titled.csv")],
    ):
        page = read(*sources, base_url=SITE).nodes[A]
        assert (page.pop("Views"), [page[n] for n in page if "Views" in n]) == (300, [200])


def test_dates_tell_periods_even_with_equal_figures(write):
    stacked = report("All Users", "01", "/a,300") + report("All Users", "02", "/a,300")
    G = wc.read(write(stacked), base_url=SITE)
    assert G.nodes[A]["Views"] == 600
    assert "2026-01-01 to 2026-02-28" in G.graph["notes"]


@pytest.mark.parametrize(("month", "clicks"), [("01", None), ("02", 400)])
def test_the_dates_in_search_consoles_archive(tmp_path, month, clicks):
    for name, rows, days in (("a.zip", JANUARY, "01"), ("b.zip", f"{A},100,200,50%,1\n", month)):
        with zipfile.ZipFile(tmp_path / name, "w") as archive:
            archive.writestr("Pages.csv", HEADER + rows)
            archive.writestr("Dates.csv", f"Date,Clicks\n2026-{days}-01,1\n2026-{days}-28,2\n")
    if clicks:
        assert read(tmp_path / "a.zip", tmp_path / "b.zip").nodes[A]["Clicks"] == clicks
    else:
        with pytest.raises(wc.InputError, match=r"a\.zip.*b\.zip.*same days"):
            wc.read(tmp_path / "a.zip", tmp_path / "b.zip")


def total(G, name="Clicks"):
    return sum(column(G, name).values())


@pytest.mark.parametrize("rows", [FEBRUARY, JANUARY.splitlines()[0], JANUARY.replace("300", "301")])
@pytest.mark.parametrize("name", ["b.csv", "export-2026-03-01.csv", "february.csv"])
def test_undated_exports_of_the_same_pages_are_refused(write, rows, name):
    with pytest.raises(wc.InputError, match=f"a.csv and {name} both.*files' names"):
        wc.read(write(HEADER + JANUARY, "a.csv"), write(HEADER + rows, name))


def test_rows_of_one_export_add_up_and_a_note_says_so(write):
    G = wc.read(write(HEADER + JANUARY + FEBRUARY))
    assert column(G, "Clicks") == {A: 400, B: 120, C: 7}
    assert "nothing tells some rows apart" in G.graph["notes"]


def test_a_written_table_adds_nothing_to_its_sources(january, february):
    wc.write_tables(wc.read(january, february), [{A, B, C}], january.parent / "out")
    assert total(wc.read(january, february, january.parent / "out" / "pages.csv")) == 527


@pytest.mark.parametrize("months", [("2026-01", "2026-02"), ("January", "February"), (1, 2)])
def test_equal_months_are_no_copies(write, months):
    assert (
        total(read(*(write(f"Page,Month,Clicks\n{A},{m},5\n", f"{m}.csv") for m in months))) == 10
    )


def test_a_remark_above_a_table_is_no_segment(write):
    files = (
        write(f"# Sent on day {n}\nPage,Month,Clicks\n{A},{n},5\n", f"{n}.csv") for n in (1, 2)
    )
    assert total(read(*files)) == 10


def test_a_comparison_in_one_file_is_no_second_period(write):
    banner = "# ------\n# Pages\n# ------\n"
    now = report("All Users", "02", "/a,300")
    earlier = report("All Users", "02", "/a,500").replace("2026", "2025")
    for text in (now + earlier, banner + now + earlier):
        G = wc.read(write(text), base_url=SITE)
        assert sorted(G.nodes[A].values(), key=str) == [300, 500]
        assert G.nodes[A]["Views"] == 300
        assert json.loads(G.graph["traffic"])[0]["start"] == "2026-02-01"
    assert total(wc.read(write(banner + now + banner + earlier), base_url=SITE), "Views") == 800


@pytest.mark.parametrize("amounts", [("$1,200.50", "$300.00"), ("1.200,50 €", "300,00 €")])
def test_revenue_with_its_currency(write, amounts):
    text = 'Page,Device,Revenue\n{0},mobile,"{1}"\n{0},desktop,"{2}"\n'
    assert total(wc.read(write(text.format(A, *amounts))), "Revenue") == 1500.5
    with pytest.raises(wc.InputError, match="Convert them"):
        wc.read(write(text.format(A, amounts[0], "£3")))


def test_search_consoles_bulk_export(write):
    page = wc.read(DATA / "bigquery_position.csv").nodes["https://shop.example/boots"]
    assert [page[n] for n in ("clicks", "sum_position", "position")] == [6, 160, 5]
    assert (page["top_query"], page["top_query_position"]) == ("hiking boots", 4)
    header, row = (DATA / "bigquery_position.csv").read_text("utf-8").splitlines(True)[:2]
    assert total(wc.read(write(header + row + row)), "clicks") == 4


@pytest.mark.parametrize(
    "name", ["search_api_keys.json", "search_api_keys_csv.csv", "bing_page_stats.json"]
)
def test_the_answers_of_search_engines_apis(name):
    table = wc.read_traffic(DATA / name)
    clicks = {"https://shop.example/boots": 4, "https://shop.example/tents": 2}
    assert table.groupby("url")["clicks"].sum().to_dict() == clicks
    G = wc.read(DATA / name)
    assert column(G, G.graph["traffic_column"]) == clicks
    if "bing" in name:
        assert (table["start"][0], table["position"][0]) == (pd.Timestamp("2024-05-10"), 4)
    else:
        assert table["query"].tolist() == ["hiking boots", "winter boots", "dome tent"]


def test_users_do_not_add_up_across_events(write):
    rows = ["page_view,mobile,90,40", "scroll,mobile,30,20", "page_view,desktop,10,5"]
    text = "Page,Event name,Device,Event count,Total users\n" + "".join(f"{A},{r}\n" for r in rows)
    G = wc.read(write(text))
    assert (total(G, "Event count"), total(G, "Total users")) == (130, 45)


@pytest.mark.parametrize(
    "header",
    [
        "Keyword,Position,Previous position,Search Volume,URL,Traffic",
        "Keyword,Current position,Previous position,Volume,Current URL,Organic traffic",
    ],
)
def test_a_rank_tracker_gives_a_page_its_best_keyword(write, header):
    keyword, position, _, volume, _, traffic = header.split(",")
    path = write(f"{header}\nshoes,92,90,9000,{A},1\nacme,1,2,500,{A},400\n")
    page = wc.read(path).nodes[A]
    table = wc.read_traffic(path)
    assert table[["position", "previous_position"]].to_numpy().tolist() == [[92, 90], [1, 2]]
    assert [page[n] for n in (keyword, position, volume, traffic)] == ["acme", 1, 500, 401]
    assert (page["top_query"], page["top_query_position"]) == ("acme", 1)
    assert page["queries"] == '{"acme": 400, "shoes": 1}'


def test_records_of_equal_days_add_up_and_part_of_a_graph_adds_nothing(january):
    G = wc.from_pages({"url": A, "date": f"2026-01-0{day}", "clicks": 5} for day in (1, 2))
    assert total(G, "clicks") == 10
    table = pd.read_csv(january)
    assert total(read(table, wc.read(table).subgraph([A]))) == 360


def test_queries_beside_the_table_of_pages(write, january):
    rows = f"{A},boots,5,10,2\n{A},tents,5,90,8\n{B},tents,1,5,3\n"
    queries = write("Page,Query,Clicks,Impressions,Position\n" + rows, "queries.csv")
    G = read(january, queries)
    assert column(G, "Clicks") == {A: 300, B: 60}
    assert column(G, "top_query_position") == {A: 8, B: 3}
    table = wc.read_traffic(january, queries)
    assert table.groupby("is_apart")["clicks"].sum().tolist() == [360, 11]


def test_assets_are_no_pages_and_a_full_export_is_cut(write):
    rows = "".join(f"{SITE}/{n}{'.jpg' * (n < 3)},2,9,22%,1\n" for n in range(1_000))
    path = write(HEADER + rows, "pages_2026-01-01_2026-03-31.csv")
    G = wc.read(path)
    assert (len(G), len(wc.read_traffic(path)), total(G)) == (997, 997, 1_994)
    days = {"start": "2026-01-01", "end": "2026-03-31"}
    assert json.loads(G.graph["traffic"]) == [
        {"source": path.name, **days, "rows": 1_000, "is_cut": True, "asset_clicks": 6}
    ]
    assert len(wc.read(path, keep_non_pages=True)) == 1_000
    assert "traffic" not in wc.read([A]).graph


def test_the_long_table_has_plain_headings(write):
    header = "Seite,Datum,Source,Klicks,Impressionen,CTR,Position\n"
    table = wc.read_traffic(write(f"{header}{A}#x,2026-01-05,web,3,30,10%,2\n", "de.csv"))
    day = pd.Timestamp("2026-01-05")
    assert table.pop("query").isna().all()
    assert table.to_dict("records") == [
        {"url": A, "start": day, "end": day, "source_original": "web", "source": "de.csv"}
        | {"clicks": 3, "impressions": 30, "ctr": 0.1, "position": 2}
    ]
    with pytest.raises(wc.InputError, match="other traffic"):
        wc.read_traffic([A])


@pytest.mark.parametrize("date", ["2026-01-0{}", "2026010{}", "Jan {} 2026"])
@pytest.mark.parametrize(("second", "clicks"), [({2: 200, 3: 200}, 600), ({3: 200}, 600)])
def test_a_day_in_two_files_counts_once(write, date, second, clicks):
    files = (
        "".join(f"{A},{date.format(d)},{n}\n" for d, n in days.items())
        for days in ({1: 200, 2: 200}, second)
    )
    G = read(*(write("Page,Date,Clicks\n" + rows, f"{n}.csv") for n, rows in enumerate(files)))
    assert total(G) == clicks


def test_a_total_stands_for_its_parts(write):
    rows = f"{A},Total,10\n{A},mobile,6\n{A},desktop,4\n{B},mobile,1\n{B},desktop,2\n"
    header = "Page,Device category,Clicks\n"
    assert column(wc.read(write(header + rows)), "Clicks") == {A: 10, B: 3}
    assert total(wc.read(write("Page,Query,Clicks\n" + rows))) == 23
    with pytest.raises(wc.InputError, match="either the totals or their parts"):
        wc.read(write(header + rows.replace("Total,10", "Total,7")))


def test_notes_reach_the_summary_and_the_report(january, february, tmp_path):
    assert main(["audit", str(january), str(february), "-o", str(tmp_path / "out")]) == 0
    for name in ("summary.txt", "report.html"):
        assert "added up as different periods" in (tmp_path / "out" / name).read_text("utf-8")


def test_a_second_dimension_adds_up(write):
    G = wc.read(DATA / "second_dimension.csv", base_url=SITE)
    assert sorted(column(G, "Views").values()) == [100, 200, 340]
    assert (G.nodes[f"{SITE}/tents/dome"]["Views"], "notes" in G.graph) == (340, False)
    assert wc.read(write(f"Page,Query,Clicks\n{A},x,5\n{A},y,5\n")).nodes[A]["Clicks"] == 10
    rows = [{"url": A, "query": "x", "clicks": 1}, {"url": A, "query": "y", "clicks": 5}]
    assert (
        wc.read(rows).nodes[A]
        == wc.read(rows[::-1]).nodes[A]
        == {"query": "y", "clicks": 6, "top_query": "y", "queries": '{"y": 5, "x": 1}'}
    )
    with pytest.raises(wc.InputError, match="base_url"):
        wc.read(DATA / "second_dimension.csv")


def test_reports_in_other_languages():
    G = wc.read(DATA / "traffic_names.csv", base_url=SITE, fold=True)
    assert sorted(column(G, "Vues").values()) == [100, 500]
    assert sorted(column(G, "Utilisateurs actifs").values()) == [60, 250]
    G = wc.read(DATA / "host_and_path.csv")
    assert (len(G), G.nodes["https://blog.example.com/stiefel/winter"]["Aufrufe"]) == (3, 100)


@pytest.mark.parametrize(
    "name",
    ["Vues", "Vistas", "Aufrufe", "Aantal klikken", "點擊", "曝光", "展示", "노출", "visitors"],
)
def test_counts_by_their_headings(write, name):
    G = wc.read(write(f"url,{name}\n{A},300\n{A}/,200\n"), fold=True)
    assert list(column(G, name).values()) == [500]


@pytest.mark.parametrize(
    ("count", "ratio"),
    [
        ("Aktive Nutzer", "Aufrufe pro aktivem Nutzer"),
        ("Active users", "Views per active user"),
        ("Utilisateurs actifs", "Vues par utilisateur actif"),
        ("アクティブ ユーザー", "アクティブ ユーザーあたりのビュー"),
        ("Sessions", "Pageviews / Session"),
        ("Sessions", "Bounce rate"),
    ],
)
def test_ratios_are_weighted_and_never_summed(write, count, ratio):
    G = wc.read(write(f"url,{count},{ratio}\n{A},30,2\n{A}/,10,6\n"), fold=True)
    assert list(column(G, ratio).values()) == [3]


@pytest.mark.parametrize("name", ["Katselut", "Views per user"])
def test_figures_with_no_rule_are_all_kept(write, name):
    G = read(write(f"url,{name}\n{A},20\n", "a.csv"), write(f"url,{name}\n{A},300\n", "b.csv"))
    assert G.nodes[A] == {name: 300, f"{name} (all values)": "300; 20"}
    assert name in G.graph["notes"]


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.dictionaries(
        st.tuples(
            st.sampled_from([A, B, f"{B}/"]),
            st.sampled_from(["2026-01", "2026-02"]),
            st.sampled_from(["boots", "total", ""]),
            st.sampled_from(["mobile", "desktop"]),
        ),
        # Figures are often equal by chance. The last number is the row's file.
        st.tuples(st.integers(0, 2), st.integers(2, 3), st.integers(1, 2), st.integers(0, 3)),
        min_size=1,
    ),
    st.randoms(use_true_random=False),
)
def test_totals_are_a_plain_sum_however_a_table_is_split(tmp_path_factory, rows, random):
    names = ["Page", "Month", "Query", "Device", "Clicks", "Impressions", "Position", "file"]
    table = pd.DataFrame([(*key, *figures) for key, figures in rows.items()], columns=names)
    folder = tmp_path_factory.mktemp("split")
    for number, part in table.groupby("file"):
        for copy in range(random.randint(1, 2)):
            shuffled = part.drop(columns="file").sample(frac=1, random_state=copy)
            shuffled.to_csv(folder / f"{number}_{copy}.csv", index=False)
    files = random.sample(sorted(folder.iterdir()), len(list(folder.iterdir())))
    long = wc.read_traffic(*files).groupby("url")["clicks"].sum()
    assert long.to_dict() == table.groupby("Page")["Clicks"].sum().to_dict()
    table["Position"] *= table["Impressions"]
    sums = table.groupby(table["Page"].str.rstrip("/"))[names[4:7]].sum()
    sums["Position"] /= sums["Impressions"]
    G = wc.read(*files, fold=True)
    for name in sums:
        assert column(G, name) == pytest.approx(sums[name].to_dict())


@pytest.mark.parametrize("count", ["Clicks", "Impressions", "Views", "Hits"])
def test_a_visited_page_may_end_like_a_script(write, count):
    named_so = {f"{SITE}/tag/node.js": 5, f"{SITE}/blog/normalize.css?page=2": 3}
    rows = {A: 1, f"{SITE}/boot.jpg": 2, f"{SITE}/app.js": 0} | named_so
    path = write(f"Page,{count}\n" + "".join(f"{url},{n}\n" for url, n in rows.items()), "p.csv")
    expected = {A: 1} | ({} if count == "Hits" else named_so)
    assert dict(wc.read(path).nodes(data=count)) == expected
    assert wc.read_traffic(path)[count.lower()].sum() == sum(expected.values())


def test_a_bulk_export_gives_positions_and_no_total_of_them(tmp_path):
    G = wc.read(DATA / "bigquery_position.csv")
    assert "differ" not in G.graph["skipped"]
    wc.write_tables(G, [set(G)], tmp_path)
    [topic] = pd.read_csv(tmp_path / "clusters.csv").to_dict("records")
    assert "sum_position" not in topic
    assert topic["position"] == pytest.approx(205 / 45 + 1, abs=0.01)


@pytest.mark.parametrize("choice", ["Shown", "1"])
def test_the_audit_reads_queries_with_the_options_of_its_pages(write, tmp_path, choice):
    rows = f"{C}~{A}~boots~3~40\n{C}~{B}~boots~1~60\n"
    path = write("URL~Shown~Query~Clicks~Impressions\n" + rows, "queries.csv")
    assert wc.read_traffic(path, url_column="Shown", separator="~")["url"].tolist() == [A, B]
    options = ["--url-column", choice, "--separator", "~", "--no-semantic"]
    main(["audit", str(path), *options, "-o", str(tmp_path / "out")])
    assert pd.read_csv(tmp_path / "out" / "competing.csv")["keep"].tolist() == [A, A]


@pytest.mark.parametrize("refund", ["($5.00)", "$ (5.00)", "-$5.00"])
def test_a_refund_is_taken_off_the_revenue(write, refund):
    path = write(f'Page,Month,Revenue\n{A},2026-01,"$1,200.50"\n{A},2026-02,{refund}\n', "r.csv")
    assert column(wc.read(path), "Revenue") == {A: 1195.5}

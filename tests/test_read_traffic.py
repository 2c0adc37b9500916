"""Traffic counts once, adds up over periods, and is otherwise kept apart."""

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


def test_equal_figures_count_once(write, january):
    crawl = f"Address,Status Code,Clicks,Impressions\n{A},200,300,1000\n{B},200,60,600\n{C},200,,\n"
    wc.write_tables(wc.read(january), [{A, B}], january.parent / "out")
    for sources in (
        [january, write(crawl, "crawl.csv")],
        [january, write(HEADER + JANUARY, "copy.csv")],
        [january, write(HEADER + JANUARY.splitlines()[0], "top.csv")],
        [january, pd.read_csv(january)],
        [january, january.parent / "out" / "pages.csv"],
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
    wc.write_tables(wc.read(january, february), [{A, B, C}], january.parent / "out")
    for sources in (
        [january, february],
        [january, february, copy],
        [write(HEADER + JANUARY + HEADER + FEBRUARY, "both.csv")],
        [write(HEADER + JANUARY + FEBRUARY, "rows.csv")],
        [january, february, january.parent / "out" / "pages.csv"],
    ):
        G = read(*sources)
        assert column(G, "Clicks") == {A: 400, B: 120, C: 7}
        assert column(G, "CTR") == {A: "10%", B: "10%", C: "10%"}
        assert column(G, "Position") == {A: 5, B: 5, C: 9}
        assert [
            "added up as different periods" in note for note in G.graph["notes"].splitlines()
        ] == [True]
    assert read(january, february).graph["notes"].splitlines() == [
        "'Clicks' and 'Impressions' of february.csv and january.csv were added up as different "
        "periods."
    ]


@pytest.mark.parametrize(
    ("first", "second", "both"), [(0.3, 0.033, 0.1), (30, 3.33, 10), ("30 %", "3,33 %", "10%")]
)
def test_a_rate_keeps_its_scale(first, second, both):
    rows = [(300, 1000, first), (100, 3000, second)]
    sources = ([{"url": A, "clicks": c, "impressions": i, "ctr": r}] for c, i, r in rows)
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
        [everyone, write(report("All Users", "02", "/a,200"), "filtered.csv")],
        [write("Page path,Segment,Views\n/a,Mobile,200\n/a,All Users,300\n", "column.csv")],
        [write("Page path,Views\n/a,300\n\nMobile\nPage path,Views\n/a,200\n", "titled.csv")],
    ):
        page = read(*sources, base_url=SITE).nodes[A]
        assert (page.pop("Views"), [page[n] for n in page if "Views" in n]) == (300, [200])


def test_dates_tell_periods_even_with_equal_figures(write):
    stacked = report("All Users", "01", "/a,300") + report("All Users", "02", "/a,300")
    G = wc.read(write(stacked), base_url=SITE)
    assert G.nodes[A]["Views"] == 600
    assert "2026-02-01 to 2026-02-28" in G.graph["notes"]


@pytest.mark.parametrize(("month", "clicks"), [("01", 300), ("02", 400)])
def test_the_dates_in_search_consoles_archive(tmp_path, month, clicks):
    for name, rows, days in (("a.zip", JANUARY, "01"), ("b.zip", f"{A},100,200,50%,1\n", month)):
        with zipfile.ZipFile(tmp_path / name, "w") as archive:
            archive.writestr("Pages.csv", HEADER + rows)
            archive.writestr("Dates.csv", f"Date,Clicks\n2026-{days}-01,1\n2026-{days}-28,2\n")
    assert read(tmp_path / "a.zip", tmp_path / "b.zip").nodes[A]["Clicks"] == clicks


def month(clicks, pages=range(20)):
    """Page 1 has 5 clicks in every month."""
    return "".join(f"{SITE}/{n},{5 if n == 1 else clicks}\n" for n in pages)


def total(G, name="Clicks"):
    return sum(column(G, name).values())


# 195, 1,905 and 19,005 clicks.
MONTHS = {"a": month(10), "b": month(100, range(1, 21)), "c": month(1000, range(1, 21))}
MONTHS["e"] = MONTHS["a"].replace(",10", ",9", 1)


def pasted(write, files):
    texts = {name: "".join(map(MONTHS.get, name)) for name in files.split()}
    return [write("Page,Clicks\n" + text, f"{name}.csv") for name, text in texts.items()]


@pytest.mark.parametrize("files", ["ab a", "ab b", "ab a b", "aba", "abab", "aba b"])
def test_a_period_counts_once_wherever_it_is_pasted(write, files):
    assert total(read(*pasted(write, files))) == 2100


@pytest.mark.parametrize(
    ("files", "clicks", "apart"),
    [("a e", 195, {"e": 194}), ("a b e", 2100, {"e": 194}), ("ab bc", 20910, {"ab": 2100})],
)
def test_near_copies_are_no_periods(write, files, clicks, apart):
    G = read(*pasted(write, files))
    assert total(G) == clicks
    assert {name: total(G, f"Clicks (from {name}.csv)") for name in apart} == apart


@pytest.mark.parametrize("files", ["ae", "aae", "abca"])
def test_copies_that_cannot_be_told_from_periods_are_refused(write, files):
    with pytest.raises(wc.InputError, match="a file or a header of its own"):
        wc.read(*pasted(write, files))


@pytest.mark.parametrize("date", ["2026-01-0{}", "2026010{}", "Jan {} 2026"])
@pytest.mark.parametrize(
    ("second", "clicks"), [({2: 200, 3: 200}, 600), ({2: 150, 3: 9}, 409), ({3: 200}, 600)]
)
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


def test_notes_reach_the_summary_and_the_report(write, tmp_path):
    assert main(["audit", *map(str, pasted(write, "a b")), "-o", str(tmp_path / "out")]) == 0
    for name in ("summary.txt", "report.html"):
        assert "added up as different periods" in (tmp_path / "out" / name).read_text("utf-8")


def test_a_second_dimension_adds_up(write):
    G = wc.read(DATA / "second_dimension.csv", base_url=SITE)
    assert sorted(column(G, "Views").values()) == [100, 200, 340]
    assert (G.nodes[f"{SITE}/tents/dome"]["Views"], "notes" in G.graph) == (340, False)
    assert wc.read(write(f"Page,Query,Clicks\n{A},x,5\n{A},y,5\n")).nodes[A]["Clicks"] == 10
    rows = [{"url": A, "query": "x", "clicks": 1}, {"url": A, "query": "y", "clicks": 5}]
    assert wc.read(rows).nodes[A] == wc.read(rows[::-1]).nodes[A] == {"query": "y", "clicks": 6}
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
    st.lists(
        st.dictionaries(st.sampled_from([B, f"{B}/", C]), st.integers(1, 3)), min_size=1, max_size=3
    ),
    st.randoms(use_true_random=False),
)
def test_totals_are_those_of_the_periods_whatever_is_copied_or_shuffled(periods, random):
    # One page differs in every period, and the others are often equal by chance.
    periods = [clicks | {A: 10 + n} for n, clicks in enumerate(periods)]
    tables = [[{"url": url, "clicks": n} for url, n in clicks.items()] for clicks in periods]
    tables = [random.randint(1, 2) * rows for rows in tables for _ in range(random.randint(1, 2))]
    for items in (tables, *tables):
        random.shuffle(items)
    G = wc.read(*tables, fold=True)
    assert sum(column(G, "clicks").values()) == sum(sum(own.values()) for own in periods)
    assert ("notes" in G.graph) == (len(periods) > 1)

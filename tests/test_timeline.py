"""Topics over time."""

import datetime
from collections import Counter

import matplotlib.pyplot as plt
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import webgraph_cluster as wc
from webgraph_cluster._cli.main import main

from .samples import SITE


def dated(*dates):
    return wc.from_pages({"url": f"{SITE}/{n}", "seen": date} for n, date in enumerate(dates))


def counts(G, by="seen", **options):
    table = wc.timeline(G, [set(G)], by=by, **options)
    return dict(zip(map(str, table["period"]), table["pages"], strict=True))


@pytest.mark.parametrize(
    "date",
    [
        *("2016-03-31", "2016/03/31", "2016-03", "2016-03-31T10:00:00+02:00", "20160331"),
        *("20160331100000", 20160331100000, 1459418400, 1459418400.5, 1459418400000),
        *("Thu, 31 Mar 2016 10:00:00 GMT", "March 31, 2016", "March 2016", "31 Mar 2016"),
        *("31/03/2016", "3/31/2016 10:00", "05.03.2016"),
        *(
            "3/31/16",
            "31-Mar-16",
            "Mar-16",
            "Tue, 1 Mar 2016 00:00:00 CEST",
            "2016-03-01T00:00+01:00",
        ),
        *(datetime.date(2016, 3, 31), pd.Timestamp("2016-03-31 10:00", tz="UTC")),
    ],
)
def test_dates_as_users_have_them(date):
    assert counts(dated(date, "2016-05-01", None), freq="M") == {
        "2016-03": 1,
        "2016-05": 1,
        "NaT": 1,
    }


@pytest.mark.parametrize(
    ("dates", "periods"),
    [
        (["2016-03-01", "2016-03-20"], ["2016-03-01", "2016-03-20"]),
        (["2016-03-01", "2017-09-20"], ["2016-03", "2017-09"]),
        (["2016-03-01", "2023-09-20"], ["2016Q1", "2023Q3"]),
        (["1996-03-01", "2023-09-20"], ["1996", "2023"]),
        (["2016-03", "2016-04"], ["2016-03", "2016-04"]),
        ([2016, 2017.0], ["2016", "2017"]),
    ],
)
def test_the_period_suits_the_span_and_is_no_finer_than_the_dates(dates, periods):
    assert list(counts(dated(*dates))) == periods


@pytest.mark.parametrize(
    ("dates", "options", "cause"),
    [
        (["01/02/2024", "03/04/2024"], {}, "day or the month"),
        (["soon", "later"], {}, "no date"),
        ([3, 4], {}, "no date"),
        ([2016, 2017], {"freq": "month"}, "too rough"),
        ([2016, 2017], {"freq": "decade"}, "freq must be"),
        ([2016, 2017], {"by": "Seen"}, "'seen'"),
    ],
)
def test_refusals_name_their_cause(dates, options, cause):
    with pytest.raises(wc.InputError, match=cause):
        counts(dated(*dates), **options)


def test_a_stray_value_is_counted_as_undated():
    with pytest.warns(wc.WebgraphWarning, match="2 values of 'seen', such as 'unknown'"):
        found = counts(dated("2016", "2017", "2017", "unknown", 0))
    assert found == {"2016": 1, "2017": 2, "NaT": 2}


@pytest.mark.parametrize("heading", ["date", "timestamp", "Geteilt", "date,clicks"])
def test_a_page_counts_in_each_period_that_it_was_seen_in(write, tmp_path, heading):
    rows = [("a", "2018-01-05"), ("a", "2016-03-01"), ("a", "2016-04-01"), ("b", "2016-09-09")]
    lines = [f"{SITE}/{page},{date}" + ",1" * heading.count(",") for page, date in rows]
    G, by = wc.read(write("\n".join([f"url,{heading}", *lines]))), heading.split(",")[0]
    wc.write_graph(G, tmp_path / "site.gexf")
    for graph in (G, wc.read(tmp_path / "site.gexf")):
        assert (
            counts(graph, by, freq="Y") == counts(graph, None, freq="Y") == {"2016": 2, "2018": 1}
        )


@given(st.lists(st.tuples(st.integers(0, 2), st.sets(st.integers(2001, 2005))), max_size=9))
def test_counts_agree_with_a_plain_count(pages):
    pages = [(0, {2001}), *pages]
    G = dated(*(sorted(years) for _, years in pages))
    names = {f"{SITE}/{n}": "abc"[topic] for n, (topic, _) in enumerate(pages)}
    table = wc.timeline(G, names, by="seen")
    found = {(str(period), name): n for period, name, n in table.to_numpy()[:, :3]}
    assert found == Counter((str(y), "abc"[t]) for t, years in pages for y in years or ["NaT"])
    assert table.groupby("period")["share"].sum().tolist() == pytest.approx(
        [1] * table["period"].nunique()
    )


@pytest.fixture
def blog():
    words = {2020: "lockdown", 2021: "vaccine", 2023: "inflation"}
    return wc.from_pages(
        {"url": f"{SITE}/{topic}/{year}{n}", "title": f"{topic} {word}", "lastmod": f"{year}-06-01"}
        for topic, size in (("travel", 4), ("cooking", 2))
        for year, word in words.items()
        for n in range(size)
    )


def test_keywords_are_those_of_the_period_and_the_plot_keeps_its_gaps(blog):
    groups = wc.from_partition(blog, {page: page.split("/")[3] for page in blog})
    table = wc.timeline(blog, groups, by="lastmod", freq="year")
    assert table["keywords"].tolist()[::2] == ["lockdown", "vaccine", "inflation"]
    ax = wc.plot_timeline(table)
    assert [text.get_text() for text in ax.get_xticklabels()] == ["2020", "2021", "2022", "2023"]
    assert [bars.datavalues.tolist() for bars in ax.containers] == [[4, 4, 4], [2, 2, 2]]
    plt.close(ax.figure)


def test_the_command_writes_a_timeline_where_there_are_dates(blog, tmp_path):
    wc.write_graph(blog, tmp_path / "blog.graphml")
    command = ["cluster", str(tmp_path / "blog.graphml"), "--no-semantic", "-o", str(tmp_path)]
    assert main(command) == 0
    assert pd.read_csv(tmp_path / "timeline.csv")["pages"].sum() == len(blog)
    assert (tmp_path / "timeline.png").stat().st_size

"""Rising and falling topics, as a table and as lines."""

import io

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import webgraph_cluster as wc
from webgraph_cluster._cli.main import main
from webgraph_cluster._topics.trends import share_changes

from .samples import SITE

YEARS = [2015, 2016, 2017, 2020, 2021, 2022]
PAGES = {
    "late": [0, 0, 10, 20, 30, 40],
    "steady": [20] * 6,
    "fading": [80, 80, 70, 60, 50, 40],
}


def table_of(pages, periods=YEARS, freq="Y"):
    rows = [
        (pd.Period(str(period), freq), name, count)
        for name, counts in pages.items()
        for period, count in zip(periods, counts, strict=True)
        if count
    ]
    table = pd.DataFrame(rows, columns=["period", "name", "pages"])
    return table.assign(share=table["pages"] / table.groupby("period")["pages"].transform("sum"))


def read_back(table):
    return pd.read_csv(io.StringIO(table.to_csv(index=False)))


@pytest.fixture(scope="module")
def timeline():
    pages = [("steady", None), ("timeless", None)]
    for name, counts in PAGES.items():
        pages += [(name, year) for year in np.repeat(YEARS, counts).tolist()]
    G = wc.from_pages(
        {"url": f"{SITE}/{n}", "topic": name, "year": year} for n, (name, year) in enumerate(pages)
    )
    return wc.timeline(G, wc.from_partition(G, "topic", semantic=False), by="year")


@pytest.fixture(autouse=True)
def closed_figures():
    yield
    plt.close("all")


def test_rising_steady_falling_and_undated_topics(timeline):
    found = wc.trends(timeline)
    assert list(found) == ["name", "first", "peak", "change", "low", "high"]
    assert [list(map(str, row)) for row in found.to_numpy()[:, :3]] == [
        ["late", "2017", "2022"],
        ["steady", "2015", "2015"],
        ["timeless", "NaT", "NaT"],
        ["fading", "2015", "2015"],
    ]
    assert found["change"].tolist() == pytest.approx([0.4, 0, 0, -0.4])
    assert (found["low"] > 0).tolist() == [True, False, False, False]
    assert (found["high"] < 0).tolist() == [False, False, False, True]


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(1, 30)), min_size=2, max_size=8))
def test_the_change_is_that_of_a_line_through_the_pages(periods):
    own, other = np.array(periods).T
    if not own.any():
        return
    years = range(2000, 2000 + len(periods))
    found = wc.trends(table_of({"own": own, "other": other}, years)).set_index("name")
    ranks = pd.Series(np.repeat([*years, *years], [*own, *other])).rank()
    slope = np.polyfit(ranks, np.arange(len(ranks)) < own.sum(), 1)[0] * np.ptp(ranks)
    reach = np.ptp(own / (own + other))
    assert found["change"]["own"] == pytest.approx(np.clip(slope, -reach, reach), abs=1e-9)
    assert found.eval("-1 <= low <= change <= high <= 1").all()


@pytest.mark.parametrize("thin", [1970, 2014, 2023])
@pytest.mark.parametrize("n_years", [1, 2, 6])
@pytest.mark.parametrize("usual", [0, 1, 5, 500])
def test_one_page_in_a_thin_year_is_no_trend_and_no_peak(thin, n_years, usual):
    pages = {"own": [1, *[usual] * n_years], "other": [0, *[1000] * n_years]}
    found = wc.trends(table_of(pages, [thin, *YEARS[:n_years]]))
    assert found.eval("low < 0 < high").all()
    assert str(thin) not in map(str, found["peak"])


def test_one_period_tells_nothing():
    found = wc.trends(table_of({"a": [3], "b": [5]}, [2020]))
    assert found[["change", "low", "high"]].to_numpy().tolist() == [[0, -1, 1]] * 2


SIZES = {
    "tiny": [3] * 8,
    "three": [200] * 3,
    "even": [200] * 12,
    "growing": np.geomspace(1, 2000, 12).astype(int),
    "ragged": [1, 400, 3, 50, 900, 2, 300, 20],
}


@pytest.mark.parametrize("sizes", SIZES)
@pytest.mark.parametrize("share", [0.002, 0.03, 0.4])
@pytest.mark.parametrize("correlation", [1e-9, 0.01, 0.1])
def test_few_steady_topics_seem_to_move(sizes, share, correlation):
    rng, totals, strength = np.random.default_rng(0), np.array(SIZES[sizes]), 1 / correlation - 1
    shares = rng.beta(share * strength, (1 - share) * strength, (len(totals), 4000))
    _, low, high = share_changes(rng.binomial(totals[:, None], shares), totals)
    # Where about three periods hold most pages, they may lie on a line and hide their scatter.
    is_hidden = correlation > 1e-9 and sizes in ("three", "growing", "ragged")
    assert np.mean((low > 0) | (high < 0)) < (0.13 if is_hidden else 0.06)


def test_a_real_rise_is_found_and_bounded():
    totals, shares = np.full(12, 200), np.linspace(0.02, 0.1, 12)
    pages = np.random.default_rng(0).binomial(200, shares[:, None], (12, 4000))
    _, low, high = share_changes(pages, totals)
    assert np.mean(low > 0) > 0.95
    assert np.mean((low < 0.08) & (high > 0.08)) > 0.95


@pytest.mark.parametrize("freq", "DWMQY")
def test_a_file_gives_the_same_in_any_order(freq):
    table = table_of(PAGES, pd.period_range("2019-12-30", periods=6, freq=freq).start_time, freq)
    pd.testing.assert_frame_equal(wc.trends(read_back(table[::-1])), wc.trends(table))


def test_filters_that_can_be_understood(timeline):
    whole = wc.trends(timeline)
    pd.testing.assert_frame_equal(wc.trends(read_back(timeline)), whole)
    pd.testing.assert_frame_equal(wc.trends(timeline[timeline["name"] == "late"]), whole[:1])
    recent = table_of({name: counts[3:] for name, counts in PAGES.items()}, YEARS[3:])
    pd.testing.assert_frame_equal(
        wc.trends(timeline[timeline["period"] >= "2020"]), wc.trends(recent)
    )


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda table: table[table["pages"] > 10], "do not add up"),
        (lambda table: read_back(table[table["name"] == "late"]), "do not add up"),
        (lambda table: pd.concat([table, table]), "do not add up"),
        (lambda table: table[table["period"].isna()], "dated rows"),
        (lambda table: table[:0], "dated rows"),
        (lambda table: table.assign(period="Mar-16"), "'Mar-16' is no period"),
        (lambda table: table.assign(pages="many"), "must be counts"),
        (lambda table: read_back(table.replace("late", "null")), "keep_default_na"),
        (lambda table: table.drop(columns="share"), "table of timeline"),
        (lambda table: "timeline.csv", "table of timeline"),
    ],
)
def test_refusals_name_their_cause(timeline, spoil, cause):
    with pytest.raises(wc.InputError, match=cause):
        wc.trends(spoil(timeline))


def drawn(ax):
    return {
        panel.get_title("left"): np.nan_to_num(panel.lines[0].get_ydata(), nan=-1).tolist()
        for panel in ax.figure.axes
        if panel.lines
    }


def test_lines_have_zeros_where_a_topic_is_absent_and_gaps_where_all_are(timeline):
    ax = wc.plot_timeline(read_back(timeline), kind="lines")
    assert list(drawn(ax)) == ["late", "steady", "fading"]
    assert drawn(ax)["late"] == [0, 0, 10, -1, -1, 20, 30, 40]
    assert ax.texts[0].get_text().startswith("▲ +40.0 (")
    assert "2 undated pages" in ax.figure.get_supxlabel()


def test_lines_invent_neither_zeros_nor_trends_for_rows_that_were_filtered_out(timeline):
    ax = wc.plot_timeline(timeline[timeline["pages"] > 10], kind="lines")
    assert drawn(ax)["late"] == pytest.approx([-1] * 5 + [20, 30, 40])
    assert not ax.texts


def test_a_thin_period_does_not_set_the_scale():
    table = table_of({"own": [1, 5, 5], "other": [0, 95, 95]}, YEARS[:3])
    panels = wc.plot_timeline(table, kind="lines").figure.axes
    assert min(panel.get_ylim()[1] for panel in panels) == pytest.approx(5.5)


def test_lines_stay_in_the_room_of_the_given_axes(timeline):
    figure, (left, right) = plt.subplots(1, 2)
    assert wc.plot_timeline(timeline, kind="lines", max_topics=2, ax=right) is right
    assert all(ax.get_position().x0 > left.get_position().x1 for ax in figure.axes[1:])
    assert list(drawn(right)) == ["steady", "fading"]
    assert "1 smaller topic" in right.get_xlabel()
    with pytest.raises(wc.InputError, match="kind must be"):
        wc.plot_timeline(timeline, kind="line")


def test_the_command_writes_the_trends_of_its_timeline(shop, tmp_path):
    for number, page in enumerate(sorted(shop)[1:]):
        shop.nodes[page]["year"] = 2019 + number // 6
    wc.write_graph(shop, tmp_path / "shop.graphml")
    command = ["cluster", str(tmp_path / "shop.graphml"), "--no-semantic", "-o", str(tmp_path)]
    assert main(command) == 0
    expected = read_back(wc.trends(pd.read_csv(tmp_path / "timeline.csv")))
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "trends.csv"), expected)

"""The one reader of dates, for pages and links alike."""

import datetime

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import webgraph_cluster as wc
from webgraph_cluster._cli.main import main
from webgraph_cluster._graph.dates import is_full_date, time_span

from .samples import SITE

FORMS = [
    *("%Y%m%d%H", "%Y%m%d%H%M", "%Y%m%d%H%M%S", "%Y%m%d", "%Y-%m-%d", "%Y.%m.%d", "%d.%m.%Y"),
    *("%a %b %d %H:%M:%S +0000 %Y", "%a, %d %b %Y %H:%M:%S GMT", "%B %d, %Y %I:%M %p"),
    *("%Y-%m-%dT%H:%M:%S.000Z", "%Y-%m-%d %H:%M:%S UTC", "%d.%m.%Y, %H:%M Uhr", "%d-%b-%Y"),
    *("%Y-%m-%d %H:%M:%S +0000 UTC", "%Y-%m-%dT%H:%M:%S+00:00[Europe/London]"),
    "%a %b %d %Y %H:%M:%S GMT+0000 (Coordinated Universal Time)",
]


def periods(G, **options):
    table = wc.timeline(G, [set(G)], **options)
    return dict(zip(map(str, table["period"]), table["pages"], strict=True))


def dated(heading, *dates):
    pages = [{"url": f"{SITE}/{n}", heading: date} for n, date in enumerate(dates)]
    return wc.from_pages(pages, [(p["url"], f"{SITE}/0", {heading: p[heading]}) for p in pages[1:]])


@given(
    st.datetimes(datetime.datetime(1995, 1, 1), datetime.datetime(2035, 1, 1)),
    st.sampled_from(FORMS),
)
def test_a_written_date_reads_as_strptime_has_it(moment, form):
    text = moment.strftime(form)
    expected = datetime.datetime.strptime(text, form).replace(tzinfo=datetime.UTC).timestamp()
    assert time_span(text)[0] == expected
    assert is_full_date(text)


@pytest.mark.parametrize(
    ("heading", "january", "march"),
    [
        ("dateHour", 2023010309, 2023031722),
        ("Date + hour (YYYYMMDDHH)", "2023010309", "2023031722"),
        ("created_at", "Tue Jan 03 09:19:24 +0000 2023", "Fri Mar 17 22:19:24 +0000 2023"),
        ("date", "2023/1/3", "2023/3/17"),
        ("yearMonth", 202301, 202303),
        ("Date", "/Date(1672737564000)/", "/Date(1679091564000-0700)/"),
        ("date", 44929, 45002.75),
        ("published", "03/01/2023", "17/03/2023"),
        ("time", 1672737564, 1679091564),
    ],
)
def test_pages_and_links_read_the_same_dates(heading, january, march):
    G = dated(heading, january, january, march)
    assert periods(G, freq="M") == {"2023-01": 2, "2023-03": 1}
    for month, page in (("2023-01", 1), ("2023-03", 2)):
        shown = wc.link_view(G, during=(month, month)).edges()
        assert list(shown) == [(f"{SITE}/{page}", f"{SITE}/0")]


@pytest.mark.parametrize(
    "text", ["1.2.10", "2016-17", "Boots 2016", "March 2016", "44929", "", ".."]
)
def test_what_is_no_full_date(text):
    assert not is_full_date(text)


def test_day_numbers_need_a_dates_heading():
    with pytest.raises(wc.InputError, match="no date"):
        periods(dated("words", 44929, 45002), by="words")
    for heading in ("time", "date"):
        G = dated(heading, 44929, 44929, 45002)
        assert wc.link_view(G, during=(45000, 45010)).number_of_edges() == 1


def test_a_link_is_compared_by_its_offset():
    assert time_span("2016-03-31T23:00-05:30")[0] == pd.Timestamp("2016-04-01 04:30").timestamp()


def test_an_interval_counts_throughout():
    G = dated("date", "2014..2016", "2015..", "2017")
    assert periods(G, freq="Y") == {"2014": 1, "2015": 2, "2016": 2, "2017": 2}
    G = wc.from_pages([], [("a.org/1", "a.org/2", {"Start": 2014, "End": 2016})])
    assert [wc.link_view(G, during=(y, y)).number_of_edges() for y in (2015, 2017)] == [1, 0]


@pytest.mark.parametrize(("heading", "is_told"), [("date", True), ("time", False)])
def test_the_command_tells_only_of_dates_that_it_cannot_read(
    write, tmp_path, capsys, heading, is_told
):
    path = write(f"url,{heading}\n{SITE}/boots,3\n{SITE}/tents,4\n")
    assert main(["cluster", str(path), "--no-semantic", "-o", str(tmp_path / "out")]) == 0
    assert ("No timeline" in capsys.readouterr().out) == is_told

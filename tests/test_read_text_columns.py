"""Which columns become the pages' titles and texts."""

import warnings

import pandas as pd
import pytest

import webgraph_cluster as wc
from webgraph_cluster._cli.main import main

from .samples import SITE, TOPICS

BOOTS = f"{SITE}/10.1000/0"


def papers(title="Name", text="Notes"):
    subjects = [topic for topic in ("boots", "tents") for _ in range(6)]
    return pd.DataFrame(
        {
            "url": [f"{SITE}/10.1000/{n}" for n in range(len(subjects))],
            title: subjects,
            text: [f"{n} " + " ".join([TOPICS[topic]] * 3) for n, topic in enumerate(subjects)],
        }
    )


@pytest.mark.parametrize("headings", [("Paper Title", "Abstract"), ("headline", "SUMMARY")])
def test_known_headings(headings):
    table = papers(*headings)
    with warnings.catch_warnings(action="error"):
        assert wc.read(table).nodes[BOOTS] == {"title": "boots", "text": table.iloc[0, 2]}


@pytest.mark.parametrize(("title", "text"), [("Name", "notes"), (1, 2)])
def test_the_users_choice_beats_a_known_heading(title, text):
    table, links = papers().assign(title="Shop"), pd.DataFrame({"source": [BOOTS], "target": SITE})
    options = {"title_column": title, "text_column": text}
    for G in (wc.read(table, **options), wc.read_edgelist(links, pages=table, **options)):
        expected = {"title": "boots", "text": table["Notes"][0], "title_original": "Shop"}
        assert G.nodes[BOOTS] == expected


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"text_column": "Abstract"}, "no column 'Abstract'.*'Notes'"),
        ({"title_column": 7}, "no column 7"),
        ({"title_column": "url"}, "is the URL already"),
        ({"title_column": "Name", "text_column": "Name"}, "is the title already"),
    ],
)
def test_a_choice_that_cannot_be_met_is_refused(options, cause):
    with pytest.raises(wc.InputError, match=cause):
        wc.read(papers(), **options)


def test_long_text_that_goes_unused_is_named():
    table = papers().assign(licence="All rights are reserved. " * 9)
    with pytest.warns(wc.WebgraphWarning, match=r"long text in 'Notes'\. .*text_column="):
        wc.read(table)


def test_the_command_takes_the_columns(tmp_path):
    papers().to_csv(path := tmp_path / "papers.csv", index=False)
    options = ["--title-column", "Name", "--text-column", "2", "--no-semantic", "-k", "2"]
    assert main(["cluster", str(path), *options, "-o", str(tmp_path / "out")]) == 0
    pages = pd.read_csv(tmp_path / "out" / "pages.csv")
    assert sorted(pages.groupby("cluster")["title"].agg(set), key=min) == [{"boots"}, {"tents"}]


def test_dask_takes_the_columns():
    pytest.importorskip("dask.dataframe")
    options = {"title_column": "Name", "text_column": "Notes"}
    groups = wc.cluster(wc.read(papers(), **options), 2, semantic=False)
    new = papers().assign(url=lambda table: table["url"] + "x")
    placed = wc.dask_assign(new, groups, **options).compute()
    assert placed["cluster"].tolist() == [groups.membership[url] for url in papers()["url"]]

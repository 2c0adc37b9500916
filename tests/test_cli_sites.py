"""The audit and compare commands."""

from pathlib import Path

import pandas as pd
import pytest

import webgraph_cluster as wc
from webgraph_cluster._cli.main import main

from .samples import SITE, TOPICS, shop
from .test_cli import run  # noqa: F401

STRAY, ORPHAN, COPY = (SITE + path for path in ("/boots/stew", "/tents/lost", "/tents/copy"))
FINDINGS = {"orphans.csv", "misfiled.csv", "duplicates.csv", "link_suggestions.csv"}


@pytest.fixture
def audit(run):  # noqa: F811
    G = shop()
    tent, recipe = (min(page for page in G if name in page) for name in ("tents", "recipes"))
    pages = [
        {"url": STRAY, "title": "stew lentils", "text": TOPICS["recipes"] + " stew" * 5},
        {"url": ORPHAN, "title": "=dome", "text": "dome pegs poles", "clicks": 50},
        {"url": COPY, "title": "canvas", "text": G.nodes[tent]["text"], "clicks": 9},
    ]
    wc.add_pages(G, pages, [(recipe, STRAY), (tent, COPY), (tent, "https://other.org/")])
    wc.write_graph(G, "site.graphml")
    status, out, _ = run("audit site.graphml -o audit -k 3 --top 2")
    assert status == 0
    return G, out, tent


def test_an_audit_finds_what_was_planted(audit):
    G, out, tent = audit
    types = pd.read_csv("audit/page_types.csv")["name"].tolist()
    assert types == ["/boots/*-b{n}", "/recipes/*-r{n}", "/tents/*-t{n}", "(unplaced)"]
    misfiled = pd.read_csv("audit/misfiled.csv")
    assert misfiled[["url", "better_folder"]].values.tolist() == [[STRAY, SITE + "/recipes/"]]
    orphans = pd.read_csv("audit/orphans.csv")
    assert set(orphans["url"]) == {page for page in G if not G.in_degree(page)}
    assert orphans.loc[0, ["url", "title", "clicks"]].tolist() == [ORPHAN, "'=dome", 50]
    assert pd.read_csv("audit/duplicates.csv")["url"].tolist()[:2] == [COPY, tent]
    suggestions = pd.read_csv("audit/link_suggestions.csv")
    assert suggestions.loc[0, ["target", "target_links"]].tolist() == [ORPHAN, 0]
    assert pd.read_csv("audit/cluster_links.csv")["links"].sum() == 2
    assert set(pd.read_csv("audit/pages.csv")["page_type"]) == set(types)
    assert "links to other sites: 1" in out


def test_bare_urls_are_told_what_is_missing_and_leave_no_stale_findings(audit, run):  # noqa: F811
    Path("urls.txt").write_text("\n".join(shop()))
    status, out, _ = run("audit urls.txt -o audit")
    assert status == 0
    assert not FINDINGS & {file.name for file in Path("audit").iterdir()}
    for missing in ("has no links", "no text and no titles", "No check of folders"):
        assert missing in out
        assert missing in Path("audit/summary.txt").read_text()


def test_a_users_file_that_is_named_like_a_finding_stays(run):  # noqa: F811
    run("cluster shop.csv -o out")
    Path("out/orphans.csv").write_text("mine")
    assert run("cluster shop.csv -o out")[0] == 0
    assert Path("out/orphans.csv").read_text() == "mine"
    assert "is an input" in run("audit out/orphans.csv -o out")[2]


def test_an_audit_of_ids(run):  # noqa: F811
    wc.write_graph(wc.load_dataset("ten_pages"), "ids.gexf")
    status, out, _ = run("audit ids.gexf -o audit")
    assert (status, "the pages are ids" in out) == (0, True)


@pytest.mark.parametrize("option", ["-k 2", "--by types", "--clustering old"])
def test_compare(run, option):  # noqa: F811
    after = shop()
    wc.write_graph(after.subgraph(page for page in after if "tents" not in page), "before.csv")
    run("cluster before.csv -k 2 -o old")
    status, out, _ = run(f"compare before.csv shop.csv -o old {option}")
    assert (status, "(new)" in out, Path("old/report.html").exists()) == (0, True, True)
    table = pd.read_csv("old/changes.csv")
    assert table[["added", "is_new", "clicks_change"]].values.tolist()[-2] == [12, True, 24]
    assert set(pd.read_csv("old/changed_pages.csv")["url"]) == {p for p in after if "tents" in p}


def test_an_audit_finds_the_queries_among_its_inputs(run):  # noqa: F811
    boot, other = sorted(page for page in shop() if "boots" in page)[:2]
    old = f"{SITE}/old"
    Path("moved.csv").write_text(f"Address,Status Code,Redirect URL\n{old},301,{other}\n")
    Path("queries.csv").write_text(
        "page,query,clicks,impressions,position\n"
        f"{boot},red boots,9,100,4\n{boot}#sizes,red boots,1,80,4\n"
        f"{other},red boots,2,40,8\n{old},red boots,1,20,11\n{other},wide boots,4,50,3\n"
    )
    status, out, _ = run("audit shop.csv moved.csv queries.csv -o audit -k 3")
    assert (status, "competing.csv: pages that split a query: 2" in out) == (0, True)
    table = pd.read_csv("audit/competing.csv")
    assert table[["query", "url", "clicks", "impressions", "position", "keep"]].values.tolist() == [
        ["red boots", boot, 10, 100, 4, boot],
        ["red boots", other, 3, 60, 9, boot],
    ]
    assert "red boots; wide boots" in set(pd.read_csv("audit/clusters.csv")["top_queries"])
    run("audit shop.csv -o audit -k 3")
    assert not Path("audit/competing.csv").exists()


def test_compare_tells_of_periods_and_of_cut_exports(run):  # noqa: F811
    for name, month, first, clicks in (("old", "2025-01", 0, 31), ("new", "2025-02", 3, 56)):
        rows = (f"{SITE}/p/{n},{month},{clicks}\n" for n in range(first, first + 1_000))
        Path(f"{name}.csv").write_text("Page,Month,Clicks\n" + "".join(rows))
    status, out, notes = run("compare old.csv new.csv --by types -o changes")
    assert (status, "differ in length" in notes) == (0, True)
    assert "Before: 2025-01-01 to 2025-01-31 (31 days)" in out
    (total,) = (line.split() for line in out.splitlines() if line.startswith("Total"))
    assert total[1:] == ["1,000", "1,000", "0", "0", "3", "3", "+1,000.00"]
    assert "are not known" not in out
    assert "are not known" in run("compare shop.csv shop.csv --by types -o undated")[1]


def test_shopifys_rules_go_to_the_file_that_is_named(write, tmp_path):
    old, new = (write(f"https://a.org/{n}/red-roses", f"{n}.txt") for n in ("old", "new"))
    rules = tmp_path / "mine.csv"
    assert main(["match", str(old), str(new), "--format", "shopify", "-o", str(rules)]) == 0
    assert rules.read_text("utf-8-sig").startswith("Redirect from,Redirect to")

"""An audit, and the links that it suggests, are fit to hand over."""

import networkx as nx
import pandas as pd
import pytest

import webgraph_cluster as wc

from .samples import SITE

SUBJECTS = {
    "knee": "knee ligament cartilage meniscus sprain brace",
    "sleep": "sleep insomnia apnea snoring melatonin nap",
    "skin": "skin eczema rash acne cream itch",
}
ORPHAN, POST = f"{SITE}/blog/knee-brace-fitting/", f"{SITE}/blog/knee-0/"
NO_CONTENT = [
    "wp-login.php",
    "category/knee/",
    "author/kim/",
    "blog/page/2/",
    "blog/",
    "knee.pdf",
    "",
]


@pytest.fixture
def clinic():
    pages = [
        {"url": f"{SITE}/blog/{name}-{n}/", "title": f"{words.split()[n]} advice", "Clicks": n}
        | {"text": f"{words} {f'{name}{n} ' * 9}", "Impressions": 10}
        for name, words in SUBJECTS.items()
        for n in range(6)
    ]
    pages[0]["text"] += " Ask about knee brace fitting, today."
    menu = [page["url"] for page in pages]
    knee = SUBJECTS["knee"]
    pages += [{"url": f"{SITE}/{path}", "title": "Blog", "text": knee} for path in NO_CONTENT]
    pages += [
        {"url": ORPHAN, "title": "Knee brace fitting", "text": f"{knee} fitting fit fits"}
        | {"Clicks": 40, "Impressions": 900},
        {"url": f"{POST}?print=1", "text": pages[0]["text"], "Canonical Link Element 1": POST},
        {"url": f"{SITE}/thanks/", "text": f"{knee} thanks", "Meta Robots 1": "noindex"},
    ]
    links = [(f"{SITE}/blog/", url) for url in menu] + [(POST, "https://other.org/")]
    links += [(url, f"{SITE}/{path}") for url in menu for path in NO_CONTENT]
    return wc.from_pages(pages, links)


def test_suggestions_join_content_pages_and_help_the_orphan_first(clinic):
    found = wc.suggest_links(clinic, top=2)
    posts = {f"{SITE}/blog/{name}-{n}/" for name in SUBJECTS for n in range(6)}
    assert {*found["source"], *found["target"]} == {*posts, ORPHAN}
    assert found["source"].value_counts().max() == 2
    assert found.loc[0, ["source", "target", "anchor", "target_links"]].tolist() == [
        POST,
        ORPHAN,
        "knee brace fitting",
        0,
    ]
    for source, anchor in found.dropna()[["source", "anchor"]].values:
        assert anchor in clinic.nodes[source]["text"]


def test_a_templates_link_teaches_nothing_but_is_not_suggested_again(clinic):
    plain = wc.suggest_links(clinic, top=30).set_index(["source", "target"])["score"]
    posts = sorted(page for page in clinic if page[-2].isdigit() and "page" not in page)
    sidebar = [(a, b) for a in posts for b in (posts[-1], posts[7]) if a != b]
    wc.add_pages(clinic, [], [(a, b, {"Link Position": "Sidebar"}) for a, b in sidebar])
    found = wc.suggest_links(clinic, top=30).set_index(["source", "target"])["score"]
    assert found.index.intersection(sidebar).empty
    assert found.equals(plain.loc[found.index])


def test_later_pages_and_copies_are_no_finding(clinic):
    found = wc.audit(clinic, semantic=False)
    assert found.orphans[["url", "link_from"]].values.tolist() == [[ORPHAN, POST]]
    assert not any("page/2" in url or "print" in url for url in found.duplicates["url"])
    assert found.to_frame().loc["orphans", ["pages", "Clicks"]].tolist() == [1, 40]
    assert found.page_types.names[found.page_types.membership[f"{SITE}/"]] == "/"
    assert "Left out, as links to other sites: 1." in found.notes


def test_an_audit_is_written_busiest_first_and_changes_no_graph(clinic, tmp_path):
    before = clinic.copy()
    found = wc.audit(
        clinic, partition={"Knees": [POST], "Sleep": [f"{SITE}/blog/sleep-0/"]}, semantic=False
    )
    wc.write_tables(clinic, found, tmp_path)
    wc.write_report(clinic, found, tmp_path / "report.html")
    pages = pd.read_csv(tmp_path / "pages.csv")
    assert pages["Clicks"].fillna(0).is_monotonic_decreasing
    assert pages.loc[0, ["url", "cluster_name"]].tolist() == [ORPHAN, "Knees"]
    assert "https://other.org/" not in set(pages["url"])
    assert "other sites: 1" in (tmp_path / "report.html").read_text()
    assert nx.utils.graphs_equal(clinic, before)


@pytest.mark.parametrize("G", [nx.DiGraph(), nx.path_graph(5), wc.from_pages(["a.org/"])])
def test_odd_graphs(G, tmp_path):
    found = wc.audit(G, semantic=False)
    wc.write_tables(G, found, tmp_path)
    wc.write_report(G, found, tmp_path / "report.html")
    assert found.orphans.empty
    assert len(pd.read_csv(tmp_path / "pages.csv")) == len(G)


def test_front_pages_are_not_misfiled_and_the_home_page_is_in_no_topic():
    titles = {"": "Knee clinic", "knee/skin/": SUBJECTS["skin"], "knee/stray": SUBJECTS["skin"]}
    for folder, name in (("knee", "knee"), ("knee/skin", "skin")):
        titles |= {f"{folder}/{n}": SUBJECTS[name] for n in range(12)}
    G = wc.from_pages({"url": f"{SITE}/{path}", "title": title} for path, title in titles.items())
    found = wc.audit(G, n_clusters=2, semantic=False)
    assert found.misfiled["url"].tolist() == [f"{SITE}/knee/stray"]
    assert found.topics[-1] == {f"{SITE}/"}

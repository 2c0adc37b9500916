"""A title that many pages share gives way to each page's heading and slug."""

import pandas as pd
import pytest

import webgraph_cluster as wc
from webgraph_cluster._graph.pages import Pages

SUBJECTS = ["mortgage rates lender", "kitchen cabinets counters", "garden roses compost"]
TITLE = "Blog | Acme"


def blog(*, slugs):
    rows = []
    for number in range(45):
        words = SUBJECTS[number % 3].split()
        del words[number // 3 % 3]
        path = "-".join([*words, str(number)]) if slugs else number
        h1 = "Acme" if slugs else " ".join(words)
        rows.append((f"https://a.org/blog/{path}", TITLE, h1, number % 3))
    return wc.read(pd.DataFrame(rows, columns=["Address", "Title 1", "H1-1", "subject"]))


def subjects(G):
    return {frozenset(n for n in G if G.nodes[n]["subject"] == subject) for subject in range(3)}


@pytest.mark.parametrize("slugs", [False, True])
def test_topics_and_names_come_from_headings_or_slugs(slugs):
    G = blog(slugs=slugs)
    groups = wc.cluster(G, 3, semantic=False, weights={"url": 0})
    assert set(groups) == subjects(G)
    for pages, name in zip(groups, groups.names, strict=True):
        subject = SUBJECTS[G.nodes[min(pages)]["subject"]]
        assert any(word in name.lower() for word in subject.split())


def test_the_audit_finds_the_topics_and_still_the_duplicates():
    G = blog(slugs=False)
    audit = wc.audit(G, n_clusters=3, semantic=False)
    assert set(audit.topics) == subjects(G)
    assert len(audit.duplicates) >= len(G) - 1
    assert {title for _, title in G.nodes(data="title")} == {TITLE}


def headings(paths, **attributes):
    G = wc.from_pages([{"url": f"a.org/{p}", "title": "Red boots", **attributes} for p in paths])
    return set(Pages.of(G).headings)


def test_a_title_stays_if_few_share_it_or_nothing_says_more():
    assert headings([f"size-{n}" for n in range(9)], h1="Sale") == {"Red boots"}
    assert headings([f"shop/{n}/index.html" for n in range(30)], h1="Acme") == {"Red boots"}


def test_a_slug_adds_only_what_the_heading_lacks():
    G = blog(slugs=False)
    G.add_node("https://a.org/blog/pruning-roses.html", title=TITLE, h1="Roses in May")
    assert Pages.of(G).headings[-1] == "Roses in May — pruning"


def test_a_changed_heading_is_seen():
    G = blog(slugs=False)
    groups, page = wc.cluster(G, 3, semantic=False), "https://a.org/blog/0"
    before = wc.similar_pages(G, page, clustering=groups)
    G.nodes[page]["H1-1"] = "garden roses"
    assert wc.similar_pages(G, page, clustering=groups) != before


def test_html_gives_the_heading_of_its_content(tmp_path):
    markup = "<title>Blog</title><header><h1>Acme</h1></header><main><h1>Red <b>boots</b></h1>"
    (tmp_path / "post.html").write_text(markup)
    page = wc.read(tmp_path, base_url="https://a.org/").nodes["https://a.org/post.html"]
    assert (page["title"], page["h1"]) == ("Blog", "Red boots")


def test_a_saved_clustering_reads_one_new_page_by_its_heading(tmp_path):
    G, page = blog(slugs=False), "https://a.org/blog/99"
    wc.cluster(G, 3, semantic=False, weights={"url": 0}).save(tmp_path / "saved.json")
    groups = wc.Clustering.load(tmp_path / "saved.json")
    new = wc.from_pages([{"url": page, "title": TITLE, "h1": "garden roses"}])
    garden = groups.membership["https://a.org/blog/2"]
    assert wc.assign(new, groups).membership[page] == garden
    assert wc.explain(new, groups, page)["cluster"][0] == groups.names[garden]

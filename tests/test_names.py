"""Names say what most of a cluster is about, in the pages' own words."""

import random
from itertools import pairwise

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import webgraph_cluster as wc

from . import samples
from .samples import SITE


def named(pages, links=(), semantic=False):
    """Return the name and keywords of each label's pages, which names never see."""
    G = wc.from_pages(pages, list(links))
    numbers = {label: n for n, label in enumerate(dict.fromkeys(p["label"] for p in pages))}
    partition = {page: numbers[label] for page, label in G.nodes(data="label")}
    groups = wc.from_partition(G, partition, semantic=semantic)
    return {
        G.nodes[center]["label"]: (name, [word for word, _ in keywords])
        for center, name, keywords in zip(
            groups.centers, groups.names, groups.keywords, strict=True
        )
    }


def titled(label, titles, folder=None):
    return [
        {"url": f"{SITE}/{folder or 'p'}/{ord(label[0])}{n}", "title": title, "label": label}
        for n, title in enumerate(titles)
    ]


CURES = ["Migraine", "Asthma", "Eczema", "Insomnia", "Gout", "Acne"]
FOODS = ["Lentil soup", "Onion soup", "Miso soup", "Pea soup", "Fish soup", "Leek soup"]


def test_the_demo_is_named_after_chapters_and_not_after_single_pages():
    G = wc.load_dataset("postgres")
    groups = wc.cluster(G)
    assert {"The Information Schema", "System Catalogs", "System Views"} <= set(groups.names)
    (begin,) = (page for page, title in G.nodes(data="title") if title == "BEGIN")
    assert "Transaction" in groups.names[groups.membership[begin]]
    assert groups.to_frame()["coverage"].median() >= 0.8


def test_the_page_that_members_link_up_to_names_them():
    pages = titled("cures", ["Chapter 4. Conditions We Treat", *CURES]) + titled("foods", FOODS)
    links = [(page["url"], pages[0]["url"]) for page in pages[1:7]]
    assert named(pages, links)["cures"][0] == "Conditions We Treat"


def test_one_of_several_pages_that_all_link_together_names_none():
    pages = titled("cures", CURES) + titled("foods", FOODS)
    links = [(a["url"], b["url"]) for a in pages[6:] for b in pages[6:] if a != b]
    assert named(pages, links)["foods"][0] == "Soup"


def test_a_folders_front_page_wins_over_its_slug():
    front = {"url": f"{SITE}/cwt/", "title": "Conditions We Treat", "label": "cures"}
    pages = [front, *titled("cures", CURES, "cwt"), *titled("foods", FOODS)]
    assert named(pages)["cures"][0] == "Conditions We Treat"


def test_the_sites_name_and_stock_anchors_are_neither_names_nor_keywords():
    pages = titled("cures", [f"{cure} relief | Hillside Clinic" for cure in CURES], "blog")
    pages += titled("foods", [f"{food} | Hillside Clinic" for food in FOODS])
    links = [
        {"source": pages[-1]["url"], "target": page["url"], "anchor": "Learn about it today"}
        for page in pages[:6]
    ]
    assert named(pages, links)["cures"] == ("Relief", ["relief"])


def test_a_cluster_that_nothing_describes_is_called_mixed():
    rng = random.Random(0)
    nouns = [
        "".join(rng.choice("bdgklmnp") + rng.choice("aeiou") for _ in "abcd") for _ in range(37)
    ]
    pages = titled("rest", [*nouns, "Zither", "Zither", "Zither"]) + titled("foods", FOODS)
    assert named(pages)["rest"][0] == "Mixed: Zither"


def test_with_the_model_a_phrase_covers_the_pages_that_mean_it():
    sports = "goalkeeper sprinter wicket boxer tennis marathon rugby referee stadium golf"
    illness = "vaccine tumour surgeon influenza diabetes nurse antibiotics clinic symptoms therapy"
    sports += " football cricket hockey athlete tournament league olympics basketball coach trophy"
    illness += " cancer doctor infection hospital patient asthma virus pharmacy diagnosis disease"
    pages = titled("a", [*sports.split(), "Winter sport for children", "The cost of team sport"])
    pages += titled("b", illness.split())
    G, plain = table_of(pages)
    meant = wc.from_partition(G, plain.membership, semantic=True)
    assert plain.names[0] == "Mixed: Sport"
    assert meant.names[0].endswith("Sport")
    assert meant.to_frame()["coverage"][0] > 3 * plain.to_frame()["coverage"][0]


def test_ids_that_are_titles_are_words():
    topics = {"River": ["Nile", "Amazon", "Congo"], "Mount": ["Everest", "Fuji", "Kenya"]}
    G = nx.union_all(nx.complete_graph([f"{t}_{n}" for n in names]) for t, names in topics.items())
    groups = wc.cluster(G)
    assert (sorted(groups.names), groups.keywords[0][0][0]) == (["Mount", "River"], "mount")
    assert {word for word, _ in wc.keywords(G, top=2)} == {"mount", "river"}


@pytest.mark.filterwarnings("ignore::webgraph_cluster.WebgraphWarning")
@given(
    st.lists(st.tuples(samples.urls, st.sampled_from(["", "Maps", "maps", "Old maps"])), max_size=9)
)
def test_no_two_names_are_alike(pages):
    G = wc.from_pages({"url": url, "title": title} for url, title in pages)
    names = wc.from_partition(G, {page: n // 2 for n, page in enumerate(sorted(G))}).names
    assert len({name.casefold() for name in names if name}) == len(names)


def test_words_that_anchors_put_before_many_titles_name_nothing():
    pages = titled("cures", CURES) + titled("foods", FOODS)
    links = [
        {"source": a["url"], "target": b["url"], "anchor": f"SIGUIENTE POST {b['title']}"}
        for a, b in pairwise(pages[:6])
    ]
    name, keywords = named(pages, links)["cures"]
    assert "POST" not in name
    assert not {"siguiente", "post"} & set(keywords)


def test_a_folder_is_spaced_as_the_pages_write_it():
    pages = titled("cures", [*CURES, "Our family doctors"], "familydoctors")
    assert named(pages + titled("foods", FOODS))["cures"][0] == "Family Doctors"


def test_a_name_begins_with_a_capital_unless_it_is_never_given_one():
    tests = titled("tests", [f"pytest and {word}" for word in CURES])
    names = named(tests + titled("foods", FOODS))
    assert (names["tests"][0], names["foods"][0]) == ("pytest", "Soup")


def table_of(*parts, links=()):
    pages = [page for part in parts for page in part]
    G = wc.from_pages(pages, list(links))
    numbers = {label: n for n, label in enumerate(dict.fromkeys(p["label"] for p in pages))}
    partition = {page: numbers[label] for page, label in G.nodes(data="label")}
    return G, wc.from_partition(G, partition, semantic=False)


NOUNS = ["apple", "bridge", "candle", "desert", "engine", "forest", "garden", "harbor"]


@given(st.lists(st.lists(st.sets(st.sampled_from(NOUNS), min_size=1), min_size=2), min_size=2))
def test_coverage_is_the_share_of_pages_that_hold_a_phrase_of_the_name(clusters):
    parts = [
        titled(chr(ord("a") + n), ["; ".join(sorted(own)) for own in titles[:9]])
        for n, titles in enumerate(clusters[:4])
    ]
    G, groups = table_of(*parts)
    for name, group, coverage in zip(
        groups.names, groups, groups.to_frame()["coverage"], strict=True
    ):
        if not name.startswith(("around ", "cluster ")):
            phrases = name.removeprefix("Mixed: ").lower().split(", ")
            holders = [p for p in group if any(own in G.nodes[p]["title"] for own in phrases)]
            assert coverage == len(holders) / len(group)
            assert name.startswith("Mixed: ") == (coverage < 0.5)


def test_a_minority_names_no_cluster_alone():
    tools = [f"ESLint {word}" for word in CURES[:4]] + [f"Prettier {word}" for word in NOUNS[:3]]
    _, groups = table_of(titled("tools", [*tools, *NOUNS[3:5]]), titled("foods", FOODS))
    assert groups.names[0] == "ESLint, Prettier"
    assert groups.to_frame()["coverage"][0] == 7 / 9


def test_a_page_that_a_few_members_cite_names_nothing():
    papers = titled("papers", ["A Theory of Everything", *NOUNS, *CURES])
    links = [(page["url"], papers[0]["url"]) for page in papers[1:6]]
    assert named(papers + titled("foods", FOODS), links)["papers"][0].startswith("around ")


@pytest.mark.parametrize("name", ["C++", "C#", "AT&T", ".NET", "Node.js", "PHP", "T-shirts"])
def test_a_word_keeps_its_marks(name):
    pages = titled("marks", [f"{name} and {word}" for word in CURES])
    pages += titled("others", [f"C and {word}" for word in CURES]) + titled("foods", FOODS)
    found, keywords = named(pages)["marks"]
    assert found == name
    assert name.lower() in keywords or name == "Node.js"


def test_a_word_in_katakana_stays_whole():
    pages = titled("tools", [f"{word}のミニファイアを使う" for word in CURES])
    name, keywords = named(pages + titled("foods", FOODS))["tools"]
    assert "ミニファイア" in name
    assert keywords[0] == "ミニファイア"


@pytest.mark.parametrize("stray", ["The perfect", "Reasons for a", "Accused", "Extension vs"])
def test_a_stray_word_does_not_end_a_name(stray):
    titles = [f"{stray} {word}: loft" for word in NOUNS]
    name, _ = named(titled("lofts", titles) + titled("foods", FOODS))["lofts"]
    assert name in ("Loft", "Extension")


def test_what_all_titles_end_with_and_the_sites_name_are_in_no_name():
    front = {"url": f"{SITE}/cwt/", "title": "Conditions We Treat (Edition 17)", "label": "cures"}
    pages = [front, *titled("cures", [f"{cure} (Edition 17)" for cure in CURES], "cwt")]
    pages += titled("foods", [f"{food} (Edition 17)" for food in FOODS])
    assert named(pages)["cures"][0] == "Conditions We Treat"
    pages = titled("about", [f"{word} at Hill Side" for word in NOUNS]) + titled("foods", FOODS)
    pages = [page | {"url": page["url"].replace(SITE, "https://hillside.org")} for page in pages]
    assert named(pages)["about"][1] == []


def test_coverage_follows_edits_and_is_saved(tmp_path):
    G, groups = table_of(titled("cures", [f"{c} relief" for c in CURES * 2]), titled("f", FOODS))
    strays = sorted(groups[0])[:8]
    moved = wc.move_pages(G, groups, strays, "Soup")
    assert moved.names == ["Relief", "Soup"]
    moved.save(tmp_path / "moved.json")
    moved = wc.Clustering.load(tmp_path / "moved.json")
    assert moved.to_frame()["coverage"].tolist() == [1, 6 / 14]
    assert moved.rename({"Soup": "Lunch"}).to_frame()["coverage"].isna().tolist() == [False, True]
    asked = wc.name_clusters(G, groups, lambda prompt: "Gout" if "Migraine" in prompt else "Lunch")
    assert asked.to_frame()["coverage"].tolist() == [1 / 6, 0]


def test_a_number_or_a_letter_is_a_part_of_a_name():
    G, groups = table_of(titled("a", ["iPhone 14 case"] * 3), titled("b", ["Vitamin C pills"] * 2))
    for names, coverage in ((["iPhone 14", "Vitamin C"], 1), (["iPhone 15", "Vitamin D"], 0)):
        given = wc.from_partition(G, dict(zip(names, groups, strict=True)), semantic=False)
        assert given.to_frame()["coverage"].tolist() == [coverage] * 2


def test_assign_keeps_only_the_coverage_that_still_holds():
    G, groups = table_of(titled("cures", [f"{c} relief" for c in CURES * 2]), titled("f", FOODS))
    wc.add_pages(G, [{"url": f"{SITE}/p/new", "title": "Onion soup"}])
    assert wc.assign(G, groups).to_frame()["coverage"].isna().tolist() == [False, True]

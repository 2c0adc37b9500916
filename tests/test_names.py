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


def test_every_name_in_the_demo_is_a_title_of_the_manual():
    G = wc.load_dataset("postgres")
    titles = "\n".join(title for _, title in G.nodes(data="title"))
    names = wc.cluster(G).names
    assert {"The Information Schema", "System Catalogs", "System Views"} <= set(names)
    assert all(part in titles for name in set(names) - {"(unplaced)"} for part in name.split(", "))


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


def test_the_model_finds_a_subject_that_no_page_writes():
    sports = "goalkeeper sprinter wicket boxer tennis marathon rugby referee stadium golf"
    illness = "vaccine tumour surgeon influenza diabetes nurse antibiotics clinic symptoms therapy"
    sports += " football cricket hockey athlete tournament league olympics basketball coach trophy"
    illness += " cancer doctor infection hospital patient asthma virus pharmacy diagnosis disease"
    pages = titled("a", sports.split()) + titled("b", illness.split())
    found = named(pages, semantic=True)
    assert "Sport" in found["a"][0]
    assert {"Medicine", "Health"} & set(found["b"][0].split(", "))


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

"""The right axis, any count, weights and languages."""

import itertools
import math
import random
import unicodedata

import networkx as nx
import pytest

import webgraph_cluster as wc
from webgraph_cluster._text.languages import corpus_languages

from .samples import SITE, by_label, site


def made_up_words(rng, count):
    return [
        "".join(rng.choice("bdfgklmprstvz") + rng.choice("aeiou") for _ in "abc")
        for _ in range(count)
    ]


@pytest.mark.parametrize("count", [19, 20, 25, 33, 150])
def test_any_count_is_found(count):
    rng, pages = random.Random(count), []
    for folder in made_up_words(rng, count):
        words = made_up_words(rng, 10)
        pages += [
            {"url": f"{SITE}/{folder}/{n}", "text": " ".join(rng.sample(words, 6)), "label": folder}
            for n in range(25)
        ]
    G = wc.from_pages(pages)
    assert set(wc.cluster(G)) == by_label(G)


@pytest.mark.parametrize(("signal", "count", "size"), [("title", 4, 30), ("url", 10, 60)])
def test_one_word_for_each_topic_outweighs_many_random_ones(signal, count, size):
    rng = random.Random(0)
    topics, noise = made_up_words(rng, count), made_up_words(rng, 300)
    pages = []
    for n, topic in enumerate(topics * size):
        page = {"url": f"{SITE}/{n}", "text": " ".join(rng.choices(noise, k=12)), "label": topic}
        pages.append(page | {signal: topic if signal == "title" else f"{SITE}/{topic}-{n}"})
    G = wc.from_pages(pages)
    groups = wc.cluster(G, semantic=False)
    assert groups.weights[signal] > 0.55
    assert set(groups) == by_label(G)


@pytest.fixture
def weighted():
    G = nx.gnp_random_graph(60, 0.4, seed=0)
    for a, b, link in G.edges(data=True):
        link["weight"] = link["strength"] = 100 if a % 3 == b % 3 else 1
    nx.set_node_attributes(G, {node: node % 3 for node in G}, "label")
    return G


def test_link_weights_count_unless_turned_off(weighted):
    assert set(wc.cluster(weighted)) == by_label(weighted)
    unweighted = wc.cluster(weighted, 3, weight=None)
    assert set(unweighted) != by_label(weighted)
    nx.set_edge_attributes(weighted, 1, "weight")
    assert wc.cluster(weighted, 3) == unweighted
    assert set(wc.cluster(weighted, 3, weight="strength")) == by_label(weighted)


def test_weighted_hits_is_networkxs():
    G, rng = nx.gnp_random_graph(30, 0.2, seed=1, directed=True), random.Random(0)

    def expected():
        scores = nx.hits(G)[1]
        return pytest.approx(
            {n: s / math.hypot(*scores.values()) for n, s in scores.items()}, abs=1e-6
        )

    plain = expected()
    nx.set_edge_attributes(G, {edge: rng.randint(1, 50) for edge in G.edges}, "weight")
    assert wc.hits(G)[1] == expected()
    assert wc.hits(G, weight=None)[1] == plain


@pytest.mark.parametrize("weight", [-1, float("inf"), "heavy"])
def test_a_weight_that_is_none_is_refused_by_its_link(weighted, weight):
    weighted.add_edge(3, 7, weight=weight)
    for work in (wc.cluster, wc.hits):
        with pytest.raises(wc.InputError, match=f"from '3' to '7' has the weight '{weight}'"):
            work(weighted)
    assert len(wc.cluster(weighted, 2, weight=None)) == 2


@pytest.mark.parametrize("weights", [(-2, 5, 1), (5, -2, 1), (5, 1, -2)])
def test_repeats_of_a_link_hide_no_negative_weight(write, weights):
    rows = "".join(f"b,c,{weight}\n" for weight in weights)
    G = wc.read(write(f"source,target,weight\na,b,1\n{rows}"))
    with pytest.raises(wc.InputError, match="from 'b' to 'c' has the weight '-2'"):
        wc.hits(G)


def test_a_misspelt_weight_is_reported(weighted):
    with pytest.warns(wc.WebgraphWarning, match="No link has the attribute 'wieght'"):
        wc.hits(weighted, weight="wieght")


def test_a_hosting_platform_is_no_topic():
    rng = random.Random(0)
    platforms = ["blogspot.com", "typepad.com", "livejournal.com"]
    blogs = [f"http://{name}.{rng.choice(platforms)}/" for name in made_up_words(rng, 120)]
    links = [
        (a, b) for camp in (blogs[:60], blogs[60:]) for a in camp for b in rng.sample(camp, 15)
    ]
    links += [tuple(rng.sample(blogs, 2)) for _ in range(30)]
    assert set(wc.cluster(wc.from_pages(blogs, links))) == set(
        map(frozenset, (blogs[:60], blogs[60:]))
    )


def test_anchor_text_alone_is_enough():
    anchors = ["leather boots", "canvas tents"]
    G = nx.DiGraph(("home", f"p{n}", {"anchor": anchors[n % 2]}) for n in range(12))
    groups = wc.cluster(G.copy(), 2, weights={"links": 0})
    assert sorted(groups.names[:2]) == sorted(map(str.title, anchors))
    assert groups.membership["p0"] == groups.membership["p10"] != groups.membership["p1"]


WORDS = {
    "en": ["boots leather laces heel sole", "tents canvas poles pegs dome"],
    "de": ["stiefel leder senkel absatz sohle", "zelte plane stangen heringe kuppel"],
    "fr": ["bottes cuir lacets talon semelle", "tentes toile arceaux piquets coupole"],
}


def test_translations_stay_together_unless_turned_off():
    rng = random.Random(0)
    G = wc.from_pages(
        {
            "url": f"{SITE}/{code}/page-{100 * topic + n}",
            "text": " ".join(rng.sample(WORDS[code][topic].split(), 3)),
            "label": topic,
        }
        for code, topic, n in itertools.product(WORDS, (0, 1), range(12))
    )
    assert set(wc.cluster(G, 2)) == by_label(G)
    apart = wc.cluster(G, 6, across=False)
    assert all(len({page.split("/")[3] for page in group}) == 1 for group in apart)


@pytest.mark.parametrize("across", ["host", "publisher"])
def test_topics_across_any_grouping(across):
    rng, pages = random.Random(0), []
    for host in ("daily", "herald", "gazette"):
        house_style = made_up_words(rng, 30)
        for topic, n in itertools.product((0, 1), range(15)):
            words = rng.sample(house_style, 25) + rng.sample(WORDS["en"][topic].split(), 4)
            url = f"https://{host}.org/{100 * topic + n}"
            pages.append({"url": url, "text": " ".join(words), "publisher": host, "label": topic})
    G = wc.from_pages(pages)
    assert set(wc.cluster(G, 2, across=across)) == by_label(G)
    assert set(wc.cluster(G, 2)) != by_label(G)


def test_an_unknown_grouping_is_refused(shop):
    with pytest.raises(wc.InputError, match="No page has the attribute 'lang'"):
        wc.cluster(shop, across="lang")


def test_nearly_empty_pages_do_not_join_a_topic():
    pages = [{"url": f"p{n}", "text": "leather boots"} for n in range(6)]
    pages += [{"url": f"q{n}", "text": "x" * (n % 2)} for n in range(12)]
    assert {f"p{n}" for n in range(6)} in list(wc.cluster(wc.from_pages(pages)))


def keywords_of(*groups):
    G = wc.from_pages(
        {"url": f"p{number}-{n}", "text": text, "label": number}
        for number, texts in enumerate(groups)
        for n, text in enumerate(texts)
    )
    found = wc.from_partition(G, "label")
    return {word for word, _ in found.keywords[found.membership["p0-0"]]}


@pytest.mark.parametrize(
    ("texts", "others", "word", "pieces"),
    [
        (
            ["ファイル・システムを作成する", "システムのファイルを修復する"],
            ["天気は晴れ"],
            "システム",
            "シス テム",
        ),
        (["我们的数据库很快", "数据库需要备份"], ["今天天气很好"], "数据", "据库"),
        (["ฉันชอบกินข้าวผัด", "ร้านนี้ขายข้าวมาก"], ["วันนี้อากาศดี"], "ข้าว", "ข้ าว"),
        (["café noir", unicodedata.normalize("NFD", "café crème")], ["thé vert"], "café", "cafe"),
    ],
)
def test_real_words_in_any_script(texts, others, word, pieces):
    found = keywords_of(texts, others * 2)
    assert word in found
    assert not found & set(pieces.split())


def test_stop_words_and_stems_follow_the_language():
    texts = [
        "Die Häuser sind nicht sehr groß, aber wir haben dort einen Garten und eine Terrasse.",
        "Die Häuser sind nicht teuer, aber wir haben dort keinen Garten und auch keine Terrasse.",
    ]
    found = keywords_of(texts * 3, ["Morgen regnet es wieder im ganzen Land bis zum Abend."] * 6)
    assert {"häuser", "garten"} <= found
    assert not found & {"die", "sind", "nicht", "aber", "wir", "haben", "und"}


@pytest.mark.parametrize("source", ["path", "anchor"])
def test_paths_or_anchors_alone_tell_the_stop_words(source):
    texts = ["las mejores botas para el invierno", "como montar una tienda en la montaña"]
    G = nx.DiGraph()
    for n in range(12):
        path = texts[n % 2].replace(" ", "-") if source == "path" else ""
        G.add_node(page := f"{SITE}/{path}/{n}", label=n % 2)
        if source == "anchor":
            G.add_edge(SITE, page, anchor=texts[n % 2])
    found = {word for words in wc.from_partition(G, "label").keywords for word, _ in words}
    assert {"botas", "tienda"} <= found
    assert not found & {"las", "para", "el", "como", "una", "la"}


def test_words_within_hosts_are_names():
    hosts = [f"{word}justice.org" for word in ("adult", "blue", "civic", "dry")]
    hosts += [f"{word}poker.com" for word in ("ace", "big", "cash", "deep")]
    assert sorted(wc.cluster(wc.from_pages(hosts), 2).names) == ["Justice", "Poker"]


def test_names_are_phrases_as_written():
    folders = ["/states/north-dakota/home-", "/states/new-mexico/home-", "/outdoor-rugs-c12/item-p"]
    G = site(*(f"{folder}{n}" for folder in folders for n in range(10)))
    assert sorted(wc.cluster(G, 3).names) == ["New Mexico", "North Dakota", "Outdoor Rugs"]


def test_where_words_say_nothing_the_top_authority_is_the_name():
    G = nx.DiGraph((f"{base + n}", f"{base}") for base in (100, 200) for n in range(1, 8))
    G.nodes["100"]["title"] = "Harbour Office"
    assert sorted(wc.cluster(G, 2).names) == ["Harbour Office", "around 200"]


def test_a_pattern_that_fits_many_other_pages_is_not_shown():
    G = site(*(f"/web/{n}" for n in range(35)))
    groups = wc.from_partition(G, {page: int(page.split("/")[-1]) < 20 for page in G})
    assert not any(groups.to_frame()["pattern"])


def test_names_and_codes_do_not_part_a_corpus_into_languages():
    rng = random.Random(0)
    texts = [" ".join(made_up_words(rng, 6)) for _ in range(300)]
    assert len(corpus_languages(texts)) == 1

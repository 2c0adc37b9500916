"""Small corpora and generated URLs."""

import random

from hypothesis import strategies as st

import webgraph_cluster as wc

SITE = "https://example.com"
TOPICS = {
    "boots": "leather waterproof laces sole ankle hiking insole heel",
    "tents": "canvas poles pegs flysheet vestibule dome pitch guyline",
    "recipes": "stew porridge lentils skillet campfire bannock simmer spice",
}


def shop(per_topic=12, seed=0):
    """Three sections that URLs, titles, text and links each tell apart."""
    rng, pages, links = random.Random(seed), [], []
    for topic, vocabulary in TOPICS.items():
        words = vocabulary.split()
        urls = [
            f"{SITE}/{topic}/{'-'.join(rng.sample(words, 2))}-{topic[0]}{n}"
            for n in range(per_topic)
        ]
        for url in urls:
            title, text = " ".join(rng.sample(words, 3)), " ".join(rng.choices(words, k=20))
            pages.append({"url": url, "title": title, "text": text, "label": topic, "clicks": 2})
            links += [(url, other) for other in {urls[0], *rng.sample(urls, 3)} - {url}]
    links += [(pages[1]["url"], pages[per_topic]["url"]), (pages[-1]["url"], pages[0]["url"])]
    return wc.from_pages(pages, sorted(links))


def site(*paths):
    return wc.from_pages(SITE + path for path in paths)


def links_between(*pairs):
    return wc.from_pages([], [(f"{SITE}/{a}", f"{SITE}/{b}") for a, b in map(str.split, pairs)])


def by_label(G):
    labels = {label for _, label in G.nodes(data="label")}
    return {frozenset(n for n, its in G.nodes(data="label") if its == label) for label in labels}


segments = st.one_of(
    st.text("abc", min_size=1, max_size=7),
    st.text("abcdeAB012", min_size=1, max_size=12),
    st.text("абвгд", min_size=1, max_size=5),
    st.text("日本語ト", min_size=1, max_size=4),
    st.sampled_from(["हिन्दी", "हिंदी", "café", "caf%C3%A9", "www", "com", "My%20Files", "𝒜𝒷𝒸𝒹"]),
)
levels = st.builds(str.join, st.sampled_from("-_.?=&"), st.lists(segments, max_size=3))
urls = st.builds(
    lambda host, path: f"http://{'.'.join(host)}/{'/'.join(path)}",
    st.lists(
        st.sampled_from(["www", "abc", "cab", "com", "org", "пример", "ab-ba"]),
        min_size=1,
        max_size=3,
    ),
    st.lists(levels, max_size=7),
)

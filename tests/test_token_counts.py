"""The quick ways to count tokens and terms, against the plain rules."""

from collections import Counter

from hypothesis import example, given
from hypothesis import strategies as st

import webgraph_cluster as wc
from webgraph_cluster._features import tokenizer
from webgraph_cluster._features.tokenizer import count_words_and_grams, terms_of
from webgraph_cluster._graph.arrays import node_url
from webgraph_cluster._text.bulk_counts import count_lines, word_lines
from webgraph_cluster._text.words import words
from webgraph_cluster._urls.bulk_tokens import url_lines
from webgraph_cluster._urls.terms import url_tokens

PIECES = [*"aB7/.?-_=&:+'é猫 ", "www.", "html", "com", "camelCase", "%C3%A9", "cgi-bin", "the"]
texts = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)
hosts = st.sampled_from(["a.org", "www.a.com", "www.b", "wwwx.co.uk", "localhost:80", "[::1]:8"])
urls = st.builds("https://{}/{}".format, hosts, texts).map(node_url) | st.just("")


def as_counters(terms, counts):
    assert terms == sorted(set(terms))
    return [{terms[c]: row[c] for c in row.nonzero()[0]} for row in counts.toarray()]


@given(st.lists(urls, max_size=8))
@example(["http://a.org/1/2/3/4/5?x=/y", "http://a.longending/aaBbCC"])
def test_url_tokens_as_bytes(some):
    wanted = [Counter(url_tokens(url) if url else ()) for url in some]
    assert as_counters(*count_lines(url_lines(some))) == wanted


@given(st.lists(texts | st.text(max_size=12), max_size=8))
def test_words_as_bytes(some):
    assert as_counters(*count_lines(word_lines(some))) == [Counter(words(text)) for text in some]


@given(st.lists(urls.filter(bool), max_size=5), st.sampled_from([["en"], ["en", "de"]]))
@example(["http://a.org/und/2und", "http://a.org/3fa9c2/b2b/mp3"], ["de"])
def test_grams_as_numbers(some, languages):
    tokens = [token for url in some for token in url_tokens(url)]
    wanted = [Counter(terms_of("url", token, languages[0], languages)) for token in tokens]
    assert as_counters(*count_words_and_grams(tokens, languages)) == wanted


def test_either_way_gives_the_same_clusters(monkeypatch):
    G = wc.load_dataset("postgres")
    G = G.subgraph(sorted(G)[::5])
    plain = wc.cluster(G, 6)
    monkeypatch.setattr(tokenizer, "_MANY_CONTENTS", 0)
    assert wc.cluster(G, 6).to_frame().equals(plain.to_frame())

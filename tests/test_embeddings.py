import numpy as np
import pytest

import webgraph_cluster as wc

from .samples import SITE, by_label, site


class Model:
    """Knows three languages' words for a dog and for bread."""

    def __init__(self):
        self.calls = 0

    def encode(self, texts):
        self.calls += 1
        meanings = ("dog chien hund", "bread pain brot")
        return [
            [float(any(word in text for word in m.split())) for m in meanings] for text in texts
        ]


def test_vectors_are_stored_once_and_then_used():
    words = {"dog": 0, "chien": 0, "hund": 0, "bread": 1, "pain": 1, "brot": 1}
    G = wc.from_pages({"url": f"p{n}", "title": w, "label": words[w]} for n, w in enumerate(words))
    wc.add_embeddings(G, model := Model())
    assert set(wc.cluster(G, 2)) == by_label(G)
    assert model.calls == 1


def test_a_view_embeds_only_its_pages():
    G = site("/dog", "/bread")
    wc.add_embeddings(G.subgraph([f"{SITE}/dog"]), Model())
    assert G.nodes[f"{SITE}/dog"]["embedding"].tolist() == [1, 0]
    assert "embedding" not in G.nodes[f"{SITE}/bread"]


@pytest.mark.parametrize("answer", [[[1.0]], [[1.0], [np.nan]], [[1.0], [1.0, 2.0]], [1, 2], None])
def test_a_wrong_answer_changes_nothing(answer):
    G, model = site("/dog", "/bread"), Model()
    model.encode = lambda texts: answer
    with pytest.raises(wc.InputError, match="given 2 texts"):
        wc.add_embeddings(G, model)
    assert not any("embedding" in page for page in G.nodes.values())


def test_what_is_no_model_is_refused():
    with pytest.raises(wc.InputError, match="an encode method"):
        wc.add_embeddings(site("/dog"), 3)


def test_the_real_model_by_name():
    G = site("/puppy", "/kitten", "/mortgage")
    wc.add_embeddings(G)
    puppy, kitten, mortgage = (vector for _, vector in G.nodes(data="embedding"))
    assert puppy @ kitten > puppy @ mortgage

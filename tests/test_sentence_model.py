import json
import tempfile
from pathlib import Path

import numpy as np
import pytest

import webgraph_cluster as wc
from webgraph_cluster._features import sentence_model
from webgraph_cluster._features.model_files import DEFAULT_MODEL

from .samples import shop, site

STATES = np.array([[1, 8], [5, 2], [3, 2]], np.float32)


@pytest.fixture
def model(tmp_path):
    """The default model, in a folder with a pooling of the test's choice."""

    def with_pooling(**settings):
        folder = Path(tempfile.mkdtemp(dir=tmp_path))
        for name in ("onnx/model_quantized.onnx", "tokenizer.json"):
            file = sentence_model.require_file(DEFAULT_MODEL, name)
            (folder / file.name.replace("_quantized", "")).symlink_to(file)
        (folder / "1_Pooling").mkdir()
        (folder / "1_Pooling/config.json").write_text(json.dumps(settings))
        return folder

    return with_pooling


@pytest.mark.parametrize(
    ("pooling", "vector"),
    [("mean", [3, 4]), ("cls", [1, 8]), ("max", [5, 8]), ("lasttoken", [3, 2])],
)
def test_pooling(pooling, vector):
    np.testing.assert_allclose(sentence_model._POOLINGS[pooling](STATES), vector)


def test_a_model_pools_as_its_files_say(model):
    def embed(folder):
        return sentence_model.embed_passages(["hiking boots"], str(folder))

    mean, flagged = embed(model(pooling_mode_mean_tokens=True)), model(pooling_mode_max_tokens=True)
    assert (embed(flagged) > mean).all()
    assert np.array_equal(embed(model(pooling_mode="max")), embed(flagged))
    with pytest.raises(wc.InputError, match="pools by weightedmean"):
        embed(model(pooling_mode_weightedmean_tokens=True))


def test_a_folder_is_saved_as_an_absolute_path(model, monkeypatch):
    folder = model()
    monkeypatch.chdir(folder.parent)
    groups = wc.cluster(site("/puppy", "/kitten", "/loans", "/debts"), 2, semantic=folder.name)
    monkeypatch.chdir(folder)
    assert groups.parameters["semantic"] == str(folder.resolve())
    assert not wc.assign(site("/terrier"), groups).unplaced


HOSTS = {
    "food": "bbcgoodfood seriouseats easyrecipes bakingschool pastalover healthykitchen soupclub "
    "breadmaker dinnerideas saladdays cookingtime tastymeals",
    "money": "wallstreetbonds stockmarket investorhub cheaploans taxadvice bankrates creditcards "
    "pensionplans mortgagebroker financenews tradingdesk wealthfund",
}


def hosts():
    return wc.from_pages(
        {"url": f"{host}.com", "label": topic} for topic in HOSTS for host in HOSTS[topic].split()
    )


def test_words_that_run_together_are_split():
    split = sentence_model.load_model(DEFAULT_MODEL).split
    runs = ["bbcgoodfood", "wallstreetoasis", "database", "kubernetes"]
    assert list(map(split, runs)) == ["bbc good food", "wall street oasis", *runs[2:]]


def test_bare_hosts_are_read_for_their_meaning_by_default():
    G = hosts()
    groups = wc.cluster(G, 2)
    assert groups.parameters["semantic"] == DEFAULT_MODEL
    assert {len({G.nodes[page]["label"] for page in group}) for group in groups} == {1}
    assert wc.cluster(G, 2, semantic=False).parameters["semantic"] is False


@pytest.mark.parametrize(
    "attributes",
    [
        lambda n: {"text": "boots and tents " * 100},
        lambda n: {"embedding": [n % 2, 1]},
        lambda n: {"title": f"Die Häuser sind nicht sehr groß, aber wir haben {n} Gärten"},
    ],
)
def test_long_text_own_vectors_and_other_languages_need_no_model(attributes):
    G = shop()
    for n, page in enumerate(G.nodes.values()):
        page.clear()
        page.update(attributes(n))
    assert wc.cluster(G).parameters["semantic"] is False


def test_a_large_corpus_is_embedded_by_a_sample_that_assign_repeats(monkeypatch):
    monkeypatch.setattr("webgraph_cluster._tuning.SAMPLE", 100)
    G = shop(100)
    groups = wc.cluster(G)
    assert 0.2 < groups.parameters["embedded_share"] < 0.5
    assert list(map(len, groups)) == [100] * 3
    read = [(wc.explain(G, groups, page).set_index("signal")["score"]["semantic"]) for page in G]
    share = np.mean([np.any(score) for score in read])
    assert share == pytest.approx(groups.parameters["embedded_share"], abs=0.1)

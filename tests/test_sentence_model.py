import json
import tempfile
from pathlib import Path

import numpy as np
import pytest

import webgraph_cluster as wc
from webgraph_cluster._features import sentence_model

from .samples import site

STATES = np.array([[[1, 8], [5, 2], [3, 2], [99, 99]]], np.float32)


@pytest.fixture
def model(tmp_path):
    """The default model, in a folder with a pooling of the test's choice."""

    def with_pooling(**settings):
        folder = Path(tempfile.mkdtemp(dir=tmp_path))
        for name in ("onnx/model.onnx", "tokenizer.json"):
            file = sentence_model._require_file(sentence_model.DEFAULT_MODEL, name)
            (folder / file.name).symlink_to(file)
        (folder / "1_Pooling").mkdir()
        (folder / "1_Pooling/config.json").write_text(json.dumps(settings))
        return folder

    return with_pooling


@pytest.mark.parametrize(
    ("pooling", "vector"),
    [("mean", [3, 4]), ("cls", [1, 8]), ("max", [5, 8]), ("lasttoken", [3, 2])],
)
def test_pooling_leaves_out_the_padding(pooling, vector):
    np.testing.assert_allclose(sentence_model.pooled(STATES, np.array([3]), pooling), [vector])


def test_a_model_pools_as_its_files_say(model):
    def embed(folder, **options):
        return sentence_model.embed_passages(["hiking boots"], str(folder), **options)

    mean, flagged = embed(model(pooling_mode_mean_tokens=True)), model(pooling_mode_max_tokens=True)
    assert (embed(flagged) > mean).all()
    assert np.array_equal(embed(model(pooling_mode="max")), embed(flagged))
    assert np.array_equal(embed(flagged, pooling_v1=True), mean)
    with pytest.raises(wc.InputError, match="pools by weightedmean"):
        embed(model(pooling_mode_weightedmean_tokens=True))


def test_a_folder_is_saved_as_an_absolute_path(model, monkeypatch):
    folder = model()
    monkeypatch.chdir(folder.parent)
    groups = wc.cluster(site("/puppy", "/kitten", "/loans", "/taxes"), 2, semantic=folder.name)
    monkeypatch.chdir(folder)
    assert groups.parameters["semantic"] == str(folder.resolve())
    assert not wc.assign(site("/terrier"), groups).unplaced

"""Fetching a sentence model's files, from a hub that the tests serve."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import huggingface_hub
import numpy as np
import pytest

import webgraph_cluster as wc
from webgraph_cluster._features import sentence_model

POOLING = "1_Pooling/config.json"
TABLE = np.array([[0, 8], [3, 2], [6, 2]], np.float32)
TOKENIZER = {
    "version": "1.0",
    "added_tokens": [],
    "pre_tokenizer": {"type": "Whitespace"},
    "model": {
        "type": "WordPiece",
        "vocab": {"a": 0},
        "unk_token": "a",
        "continuing_subword_prefix": "##",
        "max_input_chars_per_word": 9,
    },
}


def message(*fields):
    """Encode pairs of a field's number and its value as a protocol buffer."""
    encoded = b""
    for number, value in fields:
        if isinstance(value, int):
            encoded += bytes([number << 3, value])
            continue
        data = value.encode() if isinstance(value, str) else value
        high, low = divmod(len(data), 128)
        encoded += bytes([number << 3 | 2, *([low | 128, high] if high else [low])]) + data
    return encoded


def export(takes):
    """Return an ONNX model that looks its one input up in `TABLE`, which is in another file."""

    def typed(name, kind):
        return message((1, name), (2, message((1, message((1, kind))))))

    place = message((1, "location"), (2, "model.onnx_data"))
    table = message((1, 3), (1, 2), (2, 1), (8, "table"), (13, place), (14, 1))
    node = message((1, "table"), (1, takes), (2, "states"), (4, "Gather"))
    graph = message(
        (1, node), (2, "g"), (5, table), (11, typed(takes, 7)), (12, typed("states", 1))
    )
    return message((1, 8), (7, graph), (8, message((2, 13))))


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """The files of a model. A number stands for an answer with that status."""
    files = {
        "onnx/model.onnx": export("position_ids"),
        "onnx/model.onnx_data": TABLE.tobytes(),
        "tokenizer.json": json.dumps(TOKENIZER).encode(),
        POOLING: b'{"pooling_mode": "cls"}',
    }

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            found = files.get(self.path.split("/", 5)[-1], "missing")
            body = found if isinstance(found, bytes) else b""
            self.send_response(200 if body else 404 if found == "missing" else found)
            if not isinstance(found, int):
                self.send_header("X-Repo-Commit", "1" * 40)
            if found == "missing":
                self.send_header("X-Error-Code", "EntryNotFound")
            self.send_header("ETag", hashlib.sha256(body).hexdigest())
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body if self.command == "GET" else b"")

        do_GET = do_HEAD

    download = huggingface_hub.hf_hub_download
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        options = {"endpoint": f"http://127.0.0.1:{server.server_port}", "token": False}
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setattr(
            huggingface_hub, "hf_hub_download", lambda *a, **k: download(*a, **k, **options)
        )
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield files
        server.shutdown()


def embed(model="tests/tiny"):
    sentence_model.load_model.cache_clear()
    return sentence_model.embed_passages(["a a a"], model)[0].round(4).tolist()


def test_weights_in_another_file_are_fetched_and_positions_are_given(hub):
    hub[POOLING] = b'{"pooling_mode": "lasttoken"}'
    assert embed() == [6, 2]


@pytest.mark.parametrize("name", [POOLING, "onnx/model.onnx_data"])
def test_a_failed_download_is_refused_and_can_be_tried_again(hub, name):
    content, hub[name] = hub[name], 403
    with pytest.raises(wc.InputError, match=f"{name} of the model 'tests/tiny' could not be"):
        embed()
    hub[name] = content
    assert embed() == [0, 8]


def test_a_model_with_no_pooling_settings_takes_the_mean_also_from_the_cache(hub):
    del hub[POOLING]
    assert embed() == [3, 4]
    hub.update(dict.fromkeys([*hub, POOLING], 403))
    assert embed() == [3, 4]


def test_a_mirrors_plain_404_means_no_settings(hub):
    hub[POOLING] = 404
    assert embed() == [3, 4]


def test_a_damaged_file_in_the_cache_is_fetched_again(hub, tmp_path):
    assert embed() == [0, 8]
    next(tmp_path.rglob("model.onnx_data")).write_bytes(bytes(TABLE.nbytes))
    assert embed() == [0, 8]


def test_an_unknown_input_is_refused_by_name(hub):
    hub["onnx/model.onnx"] = export("pixel_values")
    with pytest.raises(wc.InputError, match="takes 'pixel_values'"):
        embed()


def test_a_folder_needs_its_weights(write):
    folder = write(export("position_ids"), "onnx/model.onnx").parent
    write(json.dumps(TOKENIZER), "onnx/tokenizer.json")
    with pytest.raises(wc.InputError, match=r"No model\.onnx_data was found"):
        embed(str(folder))
    write(TABLE.tobytes(), "onnx/model.onnx_data")
    assert embed(str(folder)) == [3, 4]

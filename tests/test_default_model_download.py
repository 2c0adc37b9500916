"""What the default model's download sends, and what works when it fails. The hub is the tests'."""

import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import huggingface_hub
import pytest

import webgraph_cluster as wc
from webgraph_cluster._features import model_files
from webgraph_cluster._features.sentence_model import load_model

from .samples import shop, site

MODEL = model_files.DEFAULT_MODEL
PAGES = Path(__file__).parent / "data" / "model_download_cut.csv"


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """A hub with the real files and an empty cache. Its `fault` tells how a transfer fails."""
    files = {
        n: model_files.require_file(MODEL, n).read_bytes() for n in model_files._DEFAULT_SHA256
    }
    state, is_over = SimpleNamespace(fault=None, requests=[]), threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            state.requests.append((self.path, str(self.headers)))
            body = files.get(self.path.split("/", 5)[-1], b"")
            self.send_response(403 if state.fault == "refused" else 200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            if state.fault == "garbled":
                body = body[::-1]
            elif state.fault:
                body = body[:1_000]
            self.wfile.write(body)
            if state.fault == "stalled":
                is_over.wait()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        state.endpoint = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(
            huggingface_hub,
            "hf_hub_url",
            lambda model, name, revision: f"{state.endpoint}/{model}/resolve/{revision}/{name}",
        )
        monkeypatch.setattr(model_files, "_SECONDS_OF_SILENCE", 1)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        load_model.cache_clear()
        yield state
        is_over.set()
        server.shutdown()
    load_model.cache_clear()


@pytest.mark.parametrize("fault", ["cut", "stalled", "refused", "garbled"])
def test_a_failed_download_is_survived_or_told_and_leaves_nothing(hub, fault, tmp_path):
    G, hub.fault = wc.read(PAGES), fault
    with pytest.warns(wc.WebgraphWarning, match="sentence model could not be fetched"):
        assert wc.cluster(G) == wc.cluster(G, semantic=False)
    with pytest.raises(wc.InputError, match=r"^[^\n]*could not be downloaded[^\n]*$"):
        wc.cluster(G, semantic=True)
    assert not list(tmp_path.rglob("*.onnx"))
    hub.fault = None
    assert wc.cluster(G).parameters["semantic"] == MODEL


def test_a_damaged_file_in_the_cache_is_replaced(hub):
    file = model_files.require_file(MODEL, "tokenizer.json")
    whole = file.read_bytes()
    file.write_bytes(whole.replace(b"boot", b"toob"))
    assert model_files.require_file(MODEL, "tokenizer.json").read_bytes() == whole


def test_only_the_two_files_are_asked_for_with_no_token_and_no_telemetry(hub, tmp_path):
    home = tmp_path / "home"
    home.mkdir()
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("HF_", "ORT_", "XDG_"))}
    environment |= {"HF_ENDPOINT": hub.endpoint, "HF_TOKEN": "hf_private", "HOME": str(home)}
    program = f"""
import os, sys, webgraph_cluster as wc
sys.addaudithook(
    lambda event, args: event == "import" and args[0] == "onnxruntime"
    and print(os.environ.get("ORT_DISABLE_TELEMETRY"))
)
print(wc.cluster(wc.read({str(PAGES)!r})).parameters["semantic"])
"""
    done = subprocess.run(
        [sys.executable, "-c", program], env=environment, capture_output=True, text=True, check=True
    )
    assert done.stdout.split() == ["1", MODEL]
    assert [path.split("/", 5)[-1] for path, _ in hub.requests] == [*model_files._DEFAULT_SHA256]
    assert not any("hf_private" in headers for _, headers in hub.requests)
    kept = {file.name for file in home.rglob("*") if file.is_file()}
    assert kept == {"model_quantized.onnx", "tokenizer.json"}


@pytest.fixture
def fitted():
    G = shop()
    return G, wc.cluster(G, semantic=True, weights={"semantic": 0.3})


def test_only_new_pages_need_the_model(fitted, hub, tmp_path):
    G, groups = fitted
    hub.fault = "refused"
    with pytest.warns(wc.WebgraphWarning, match="sentence model could not be fetched"):
        wc.write_report(G, groups, tmp_path / "report.html")
    wc.write_tables(G, groups, tmp_path / "tables")
    wc.write_graph(G, tmp_path / "graph.gexf", clustering=groups)
    assert wc.assign(G, groups) == groups
    assert wc.explain(G, groups, min(G))["cluster"][0] == groups.names[groups.membership[min(G)]]
    assert {page for page, _ in wc.similar_pages(G, min(groups[0]), clustering=groups)} < groups[0]
    merged = wc.merge_clusters(G, groups, [0, 1])
    assert list(merged) == [groups[0] | groups[1], groups[2]]
    assert [merged.scores[page] for page in groups[2]] == pytest.approx(
        [groups.scores[page] for page in groups[2]], abs=0.06
    )
    parted = wc.split_cluster(G, merged, 0, 2)
    assert set(parted) == set(groups)
    new = site("/tents/dome-poles")
    for place in (lambda: wc.assign(new, groups), lambda: wc.explain(G, groups, min(new))):
        with pytest.raises(wc.InputError, match="needs the sentence model"):
            place()
    hub.fault = None
    placed = wc.assign(new, parted)
    assert "/tents/" in min(parted[placed.membership[min(new)]])


def test_with_no_model_asked_for_no_output_touches_the_network(hub, tmp_path):
    G = shop()
    groups = wc.cluster(G, semantic=False)
    wc.write_report(G, groups, tmp_path / "report.html")
    wc.write_graph(G, tmp_path / "graph.gexf", clustering=groups)
    wc.evaluate(G, wc.split_cluster(G, groups, 0), measure="combined")
    wc.suggest_links(G)
    wc.plot_dendrogram(G)
    wc.plot_purity(G)
    assert hub.requests == []

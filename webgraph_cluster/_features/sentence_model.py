"""Sentence embeddings of pages from an ONNX model."""

import json
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from .._support.errors import InputError, import_extra
from .._support.parallel import blocks, map_threads

# The ONNX export of sentence-transformers/all-MiniLM-L6-v2.
DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"

_MAX_TOKENS = 128
_MAX_CHARACTERS = 1_000
_BATCH_SIZE = 32


def embed_passages(passages: Sequence[str], model: str, threads: int | None = None) -> np.ndarray:
    """Return a row for each passage, with zeros for an empty one."""
    # Passages of like length share a batch, so that little time goes on padding.
    distinct = sorted(set(passages), key=lambda passage: (len(passage), passage))
    batches = [distinct[block] for block in blocks(len(distinct), _BATCH_SIZE)]
    vectors = np.vstack(list(map_threads(_load(model).encode, batches, "Embedding", threads)))
    row_of = {passage: row for row, passage in enumerate(distinct)}
    if "" in row_of:
        vectors[row_of[""]] = 0
    return vectors[[row_of[passage] for passage in passages]]


class _SentenceModel:
    def __init__(self, name: str) -> None:
        runtime = import_extra("onnxruntime", "semantic", "semantic=")
        tokenizers = import_extra("tokenizers", "semantic", "semantic=")
        options = runtime.SessionOptions()
        # Batches are spread over threads instead, so that sums never depend on their number.
        options.intra_op_num_threads = 1
        weights = _require_file(name, "onnx/model.onnx", "model.onnx")
        vocabulary = _require_file(name, "tokenizer.json")
        try:
            self.session = runtime.InferenceSession(weights, options, ["CPUExecutionProvider"])
            settings = json.loads(vocabulary.read_bytes()) | {"padding": None, "truncation": None}
            tokenizer = tokenizers.Tokenizer.from_str(json.dumps(settings))
            # From version 1 of tokenizers, only a compiled tokenizer encodes.
            self.tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
        except Exception as error:  # neither library has a narrower common class
            raise InputError(
                f"The model {name!r} cannot be loaded ({error}). Download or export it again."
            ) from error
        pooling = None if name == DEFAULT_MODEL else _find_file(name, "1_Pooling/config.json")
        self.uses_first_token = bool(
            pooling and json.loads(pooling.read_bytes()).get("pooling_mode_cls_token")
        )

    def encode(self, passages: Sequence[str]) -> np.ndarray:
        tokens = [self._token_ids(passage) for passage in passages]
        lengths = np.array([len(ids) for ids in tokens])
        mask = (np.arange(lengths.max()) < lengths[:, None]).astype(np.int64)
        padded = np.zeros_like(mask)
        padded[mask > 0] = np.concatenate(tokens)
        inputs = {
            "input_ids": padded,
            "attention_mask": mask,
            "token_type_ids": np.zeros_like(mask),
        }
        wanted = {entry.name: inputs[entry.name] for entry in self.session.get_inputs()}
        states = self.session.run(None, wanted)[0]
        if states.ndim == 2:
            return states
        if self.uses_first_token:
            return states[:, 0]
        shares = (mask / mask.sum(axis=1, keepdims=True)).astype(np.float32)
        return np.einsum("pt,ptd->pd", shares, states)

    def _token_ids(self, passage: str) -> list[int]:
        encodable = passage[:_MAX_CHARACTERS].encode(errors="replace").decode()
        *body, end_mark = self.tokenizer.encode(encodable).ids
        return [*body[: _MAX_TOKENS - 1], end_mark]


@lru_cache(maxsize=1)
def _load(name: str) -> _SentenceModel:
    return _SentenceModel(name)


def _require_file(model: str, *candidates: str) -> Path:
    for candidate in candidates:
        if found := _find_file(model, candidate):
            return found
    raise InputError(
        f"No {candidates[0]} was found for the model {model!r}. Give the hub name or the folder "
        "of a model with an ONNX export, and check the network if it is not yet downloaded."
    )


def _find_file(model: str, name: str) -> Path | None:
    folder = Path(model).expanduser()
    if folder.is_dir():
        return folder / name if (folder / name).is_file() else None
    hub = import_extra("huggingface_hub", "semantic", "semantic=")
    try:
        cached = hub.try_to_load_from_cache(model, name)
        return Path(cached if isinstance(cached, str) else hub.hf_hub_download(model, name))
    except (OSError, ValueError, hub.errors.EntryNotFoundError):
        return None

"""Sentence embeddings of pages from an ONNX model."""

import json
import os
import re
from collections.abc import Sequence
from functools import lru_cache
from http import HTTPStatus
from pathlib import Path

import numpy as np

from .._support.errors import InputError, import_extra, option
from .._support.files import PathLike
from .._support.parallel import blocks, map_threads

# The ONNX export of sentence-transformers/all-MiniLM-L6-v2.
DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
_DEFAULT_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"

_MAX_TOKENS = 128
_MAX_CHARACTERS = 1_000
_BATCH_SIZE = 32
_POOLINGS = ("mean", "cls", "max", "lasttoken")
# How ONNX names a file of weights beside the model: a key, then the length of its value.
_WEIGHTS_FILE = re.compile(rb"\n\x08location\x12([\x01-\x7f])")


def model_name(model: PathLike) -> str:
    """Return a hub's name as it is, and a folder as a path that holds from anywhere."""
    folder = Path(model).expanduser()
    return str(folder.resolve()) if folder.is_dir() else os.fspath(model)


def embed_passages(
    passages: Sequence[str], model: str, threads: int | None = None, *, pooling_v1: bool = False
) -> np.ndarray:
    """Return a row for each passage, with zeros for an empty one.

    With `pooling_v1`, any pooling but the first token is the mean, as saved version 1 had it.
    """
    # Passages of like length share a batch, so that little time goes on padding.
    distinct = sorted(set(passages), key=lambda passage: (len(passage), passage))
    batches = [distinct[block] for block in blocks(len(distinct), _BATCH_SIZE)]
    vectors = np.vstack(
        list(map_threads(_load(model, pooling_v1).encode, batches, "Embedding", threads))
    )
    row_of = {passage: row for row, passage in enumerate(distinct)}
    if "" in row_of:
        vectors[row_of[""]] = 0
    return vectors[[row_of[passage] for passage in passages]]


class _SentenceModel:
    def __init__(self, name: str, pooling_v1: bool) -> None:
        runtime = import_extra("onnxruntime", "semantic", option("semantic"))
        tokenizers = import_extra("tokenizers", "semantic", option("semantic"))
        options = runtime.SessionOptions()
        # Batches are spread over threads instead, so that sums never depend on their number.
        options.intra_op_num_threads = 1
        weights, vocabulary = _whole_export(name), _require_file(name, "tokenizer.json")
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
        self.name = name
        file = None if name == DEFAULT_MODEL else _find_file(name, "1_Pooling/config.json")
        self.pooling = _pooling(name, file, pooling_v1) if file else "mean"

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
            "position_ids": np.indices(mask.shape, np.int64)[1],
        }
        wanted = [entry.name for entry in self.session.get_inputs()]
        if unknown := [name for name in wanted if name not in inputs]:
            raise InputError(
                f"The model {self.name!r} takes {unknown[0]!r}, which is no input of a sentence "
                "model. Export it for feature extraction, or give its vectors as the embedding "
                "attribute."
            )
        states = self.session.run(None, {name: inputs[name] for name in wanted})[0]
        return states if states.ndim == 2 else pooled(states, lengths, self.pooling)

    def _token_ids(self, passage: str) -> list[int]:
        encodable = passage[:_MAX_CHARACTERS].encode(errors="replace").decode()
        *body, end_mark = self.tokenizer.encode(encodable).ids
        return [*body[: _MAX_TOKENS - 1], end_mark]


def pooled(states: np.ndarray, lengths: np.ndarray, pooling: str) -> np.ndarray:
    """Return a vector for each passage, from those of its first `lengths` tokens."""
    is_token = np.arange(states.shape[1]) < lengths[:, None]
    if pooling == "max":
        return np.where(is_token[:, :, None], states, -np.inf).max(axis=1)
    if pooling == "mean":
        return np.einsum("pt,ptd->pd", (is_token / lengths[:, None]).astype(np.float32), states)
    return states[np.arange(len(states)), 0 if pooling == "cls" else lengths - 1]


def _pooling(model: str, file: Path, pooling_v1: bool) -> str:
    try:
        settings = dict(json.loads(file.read_bytes()))
    except (TypeError, ValueError) as error:
        raise InputError(f"{file}: is damaged. Download or export the model again.") from error
    if pooling_v1:
        return "cls" if settings.get("pooling_mode_cls_token") else "mean"
    # Older files have a flag for each mode, and newer ones name it.
    flags = [key for key, is_on in settings.items() if key.startswith("pooling_mode_") and is_on]
    named = settings.get("pooling_mode") or [
        re.sub("pooling_mode_|_tokens?$", "", f) for f in flags
    ]
    modes = [named] if isinstance(named, str) else named or ["mean"]
    if len(modes) != 1 or modes[0] not in _POOLINGS:
        raise InputError(
            f"The model {model!r} pools by {' and '.join(modes)}, and only one of "
            f"{', '.join(_POOLINGS)} is supported. Give its vectors as the embedding attribute."
        )
    return modes[0]


@lru_cache(maxsize=1)
def _load(name: str, pooling_v1: bool) -> _SentenceModel:
    return _SentenceModel(name, pooling_v1)


def _whole_export(model: str) -> Path:
    """Return the ONNX file, having fetched any files in which it keeps its weights."""
    file = _require_file(model, "onnx/model.onnx", "model.onnx")
    folder = "onnx/" if file.parent.name == "onnx" and file.parent != Path(model) else ""
    data = file.read_bytes()
    parts = {data[key.end() : key.end() + ord(key[1])] for key in _WEIGHTS_FILE.finditer(data)}
    for part in sorted(parts):
        _require_file(model, folder + part.decode(errors="replace"))
    return file


def _require_file(model: str, *candidates: str) -> Path:
    for candidate in candidates:
        if found := _find_file(model, candidate):
            return found
    raise InputError(
        f"No {candidates[0]} was found for the model {model!r}. Give the hub name or the folder "
        "of a model with a whole ONNX export."
    )


def _find_file(model: str, name: str) -> Path | None:
    """Return a model's file, or None if it has none. A failed download does not show that."""
    folder = Path(model).expanduser()
    if folder.is_dir():
        return folder / name if (folder / name).is_file() else None
    hub = import_extra("huggingface_hub", "semantic", option("semantic"))
    from huggingface_hub.utils import EntryNotFoundError

    # A mirror of the hub may hold only the main branch.
    revisions = (_DEFAULT_REVISION, None) if model == DEFAULT_MODEL else (None,)
    for revision in revisions:
        try:
            if cached := hub.try_to_load_from_cache(model, name, revision=revision):
                # Anything but a path is the cache's record that there is no such file.
                return Path(cached) if isinstance(cached, str) else None
            return Path(hub.hf_hub_download(model, name, revision=revision))
        except (OSError, ValueError, EntryNotFoundError) as error:
            failure = error
    # The client wraps a mirror's plain 404 as it does a lost connection.
    answers = (getattr(error, "response", None) for error in (failure, failure.__cause__))
    if any(answer is not None and answer.status_code == HTTPStatus.NOT_FOUND for answer in answers):
        return None
    raise InputError(
        f"{name} of the model {model!r} could not be downloaded. Check the name and the network "
        "and try again, or give the folder of a model with an ONNX export."
    ) from failure

"""Sentence embeddings of pages from an ONNX model."""

import json
import os
import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from .. import _tuning as tuning
from .._graph.pages import Pages
from .._support.errors import InputError, either, warn
from .._support.parallel import blocks, map_threads
from .._text.run_together import word_splitter
from .._urls.terms import PLATFORM_WORDS, readable_words
from .model_files import find_file, require_file, whole_export

MAX_TOKENS = 128

_MAX_CHARACTERS = 1_000
_PASSAGES_PER_TASK = 32
# One command reads the same pages for the clusters, the map and the report.
_REMEMBERED_PASSAGES = 50_000
_POOLINGS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "mean": lambda states: states.mean(axis=0),
    "max": lambda states: states.max(axis=0),
    "cls": lambda states: states[0].copy(),
    "lasttoken": lambda states: states[-1].copy(),
}


def passages_of(
    pages: Pages, split: Callable[[str], str] = str, terse: int | None = tuning.TERSE
) -> list[str]:
    """Return what a sentence model reads of each page: title and opening, or its URL's words.

    `terse` is as in `VectorSpace`.
    """
    passages = []
    for url, title, text in zip(pages.urls, pages.headings, pages.texts, strict=True):
        if terse is None:
            words = readable_words(url)
        else:
            # A URL also tells where a page is published, so it is read only if little else is said.
            is_terse = sum(map(str.isalpha, f"{title} {text[:_MAX_CHARACTERS]}".split())) < terse
            words = [split(w) for w in readable_words(url * is_terse) if w not in PLATFORM_WORDS]
        passages.append(". ".join(filter(None, (title, " ".join(words), text[:_MAX_CHARACTERS]))))
    return passages


def embed_pages(
    pages: Pages, model: str, threads: int | None = None, terse: int | None = tuning.TERSE
) -> np.ndarray:
    """Return a row for each page, with zeros for one that has no words."""
    return embed_passages(passages_of(pages, load_model(model).split, terse), model, threads)


def embed_passages(passages: Sequence[str], model: str, threads: int | None = None) -> np.ndarray:
    """Return a row for each passage, with zeros for an empty one."""
    encode = load_model(model).encode
    found = map_threads(
        lambda block: [encode(passage) * bool(passage) for passage in passages[block]],
        blocks(len(passages), _PASSAGES_PER_TASK),
        "Embedding",
        threads,
    )
    return np.vstack([np.zeros((0, len(encode(""))), np.float32), *found])


class SentenceModel:
    """A model's tokenizer and network. `split` parts the words that a URL runs together."""

    def __init__(self, name: str) -> None:
        weights, vocabulary = whole_export(name), require_file(name, "tokenizer.json")
        try:
            import tokenizers

            onnxruntime = _runtime()
            options = onnxruntime.SessionOptions()
            # Passages are spread over threads instead, so that sums never depend on their number.
            options.intra_op_num_threads = 1
            self.session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
            settings = json.loads(vocabulary.read_bytes()) | {"padding": None, "truncation": None}
            tokenizer = tokenizers.Tokenizer.from_str(json.dumps(settings))
            # From version 1 of tokenizers, only a compiled tokenizer encodes.
            self.tokenizer: Any = (
                tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
            )
        except Exception as error:  # neither library has a narrower common class
            raise InputError(
                f"The model {name!r} cannot be loaded ({error}). Download or export it again."
            ) from error
        file = find_file(name, "1_Pooling/config.json")
        self.name, self.pool = name, _POOLINGS[_pooling(name, file) if file else "mean"]
        self.split = word_splitter(_words_by_frequency(settings["model"].get("vocab")))
        self.encode = lru_cache(_REMEMBERED_PASSAGES)(self._encode)

    def _encode(self, passage: str) -> np.ndarray:
        """Read one passage alone. In a batch, a quantised model lets each affect the others."""
        encodable = passage[:_MAX_CHARACTERS].encode(errors="replace").decode()
        tokens = self.tokenizer.encode(encodable or " ").ids or [0]
        ids = np.array([[*tokens[:-1][: MAX_TOKENS - 1], tokens[-1]]], np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
            "position_ids": np.indices(ids.shape, np.int64)[1],
        }
        wanted = [entry.name for entry in self.session.get_inputs()]
        if unknown := [name for name in wanted if name not in inputs]:
            raise InputError(
                f"The model {self.name!r} takes {unknown[0]!r}, which is no input of a sentence "
                "model. Export it for feature extraction, or give its vectors as the embedding "
                "attribute."
            )
        (states,) = self.session.run(None, {name: inputs[name] for name in wanted})[0]
        return (states if states.ndim == 1 else self.pool(states)).astype(np.float32)


@lru_cache(maxsize=1)
def load_model(name: str) -> SentenceModel:
    """Return a model by its hub name or its folder, having fetched it if need be."""
    return SentenceModel(name)


def is_at_hand(name: str) -> bool:
    """Tell whether a model can be loaded. If not, warn that the work goes on without it."""
    try:
        load_model(name)
    except InputError:
        warn(
            "The sentence model could not be fetched or loaded, so pages are compared by their own "
            f"words alone. Topics that are found with {either('semantic=False', '--no-semantic')} "
            "never need it."
        )
        return False
    return True


def _runtime() -> Any:
    """Return onnxruntime with its telemetry off, unless the user has turned that on."""
    # The variable is read on import. Builds for Windows heed only the switch.
    is_off = os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1") == "1"
    import onnxruntime

    if is_off:
        onnxruntime.disable_telemetry_events()
    return onnxruntime


def _words_by_frequency(vocabulary: object) -> list[str]:
    """Return the words of BERT's English vocabulary, which run from "the" to the rarest."""
    if not isinstance(vocabulary, dict) or vocabulary.get("of", 0) != vocabulary.get("the", 0) + 1:
        return []
    return sorted(filter(str.isalpha, vocabulary), key=vocabulary.__getitem__)


def _pooling(model: str, file: Path) -> str:
    try:
        settings = dict(json.loads(file.read_bytes()))
    except (TypeError, ValueError) as error:
        raise InputError(f"{file}: is damaged. Download or export the model again.") from error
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

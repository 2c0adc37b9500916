"""The files of a sentence model, from a folder or from the hub."""

import os
import re
import sys
from functools import cache
from http import HTTPStatus
from pathlib import Path

from .._support.errors import InputError
from .._support.files import PathLike

# The ONNX export of sentence-transformers/all-MiniLM-L6-v2.
DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
_DEFAULT_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_QUANTISED = "onnx/model_quantized.onnx"

_PATIENCE = 5  # seconds
# How ONNX names a file of weights beside the model: a key, then the length of its value.
_WEIGHTS_FILE = re.compile(rb"\n\x08location\x12([\x01-\x7f])")


def model_name(model: PathLike) -> str:
    """Return a hub's name as it is, and a folder as a path that holds from anywhere."""
    folder = Path(model).expanduser()
    return str(folder.resolve()) if folder.is_dir() else os.fspath(model)


def whole_export(model: str) -> Path:
    """Return the ONNX file, having fetched any files in which it keeps its weights."""
    others = () if model == DEFAULT_MODEL else ("onnx/model.onnx", "model.onnx")
    file = require_file(model, *others, _QUANTISED)
    folder = "onnx/" if file.parent.name == "onnx" and file.parent != Path(model) else ""
    data = file.read_bytes()
    parts = {data[key.end() : key.end() + ord(key[1])] for key in _WEIGHTS_FILE.finditer(data)}
    for part in sorted(parts):
        require_file(model, folder + part.decode(errors="replace"))
    return file


def require_file(model: str, *candidates: str) -> Path:
    """Return the first of some files that a model has."""
    for candidate in candidates:
        if found := find_file(model, candidate):
            return found
    raise InputError(
        f"No {candidates[0]} was found for the model {model!r}. Give the hub name or the folder "
        "of a model with a whole ONNX export."
    )


def find_file(model: str, name: str) -> Path | None:
    """Return a model's file, or None if it has none. A failed download does not show that."""
    folder = Path(model).expanduser()
    if folder.is_dir():
        return folder / name if (folder / name).is_file() else None
    import huggingface_hub as hub
    from huggingface_hub.utils import EntryNotFoundError

    revision = _DEFAULT_REVISION if model == DEFAULT_MODEL else None
    failure: BaseException = OSError()
    try:
        if cached := hub.try_to_load_from_cache(model, name, revision=revision):
            # Anything but a path is the cache's record that there is no such file.
            return Path(cached) if isinstance(cached, str) else None
        if model != DEFAULT_MODEL or _hub_answers():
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


def _hub_answers() -> bool:
    """Ask once and briefly, since a download would try again and again with no network."""
    import huggingface_hub as hub

    url = hub.hf_hub_url(DEFAULT_MODEL, "tokenizer.json", revision=_DEFAULT_REVISION)
    try:
        hub.get_hf_file_metadata(url, timeout=_PATIENCE)
    except Exception:  # the errors are those of whichever HTTP client the hub's version uses
        return False
    _announce()
    return True


@cache
def _announce() -> None:
    print(f"Fetching the sentence model {DEFAULT_MODEL}: 23 MB, once.", file=sys.stderr)

"""The files of a sentence model, from a folder or from the hub."""

import hashlib
import os
import re
import sys
from functools import cache
from http import HTTPStatus
from pathlib import Path
from typing import Any

from .._support.errors import InputError
from .._support.files import PathLike, atomic_path

# The ONNX export of sentence-transformers/all-MiniLM-L6-v2.
DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
_DEFAULT_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_QUANTISED = "onnx/model_quantized.onnx"
_DEFAULT_SHA256 = {
    _QUANTISED: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
}

_SECONDS_OF_SILENCE = 5
# How ONNX names a file of weights beside the model: a key, then the length of its value.
_WEIGHTS_FILE = re.compile(rb"\n\x08location\x12([\x01-\x7f])")


def model_name(model: PathLike) -> str:
    """Return a hub's name as it is, and a folder as a path that holds from anywhere."""
    folder = Path(model).expanduser()
    return str(folder.resolve()) if folder.is_dir() else os.fspath(model)


def whole_export(model: str) -> Path:
    """Return the ONNX file, having fetched any files in which it keeps its weights."""
    file = require_file(model, "onnx/model.onnx", "model.onnx", _QUANTISED)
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
    try:
        return _default_file(name) if model == DEFAULT_MODEL else _hub_file(model, name)
    except InputError:
        raise
    except Exception as error:  # the errors are those of whichever HTTP client the hub's uses
        raise InputError(
            f"{name} of the model {model!r} could not be downloaded. Check the name and the "
            "network and try again, or give the folder of a model with an ONNX export."
        ) from error


def _default_file(name: str) -> Path | None:
    """Return a pinned file from the hub's cache, having fetched it if it is missing or damaged.

    The user did not ask for this download, so it is one plain request. The hub's own downloader
    would send their token, and try again for minutes where a proxy cuts the transfer.
    """
    if name not in _DEFAULT_SHA256:
        return None
    hub = _hub()
    repository = Path(hub.constants.HF_HUB_CACHE, "models--" + DEFAULT_MODEL.replace("/", "--"))
    file = repository / "snapshots" / _DEFAULT_REVISION / name
    if file.is_file() and _sha256(file) == _DEFAULT_SHA256[name]:
        return file
    if not hub.constants.HF_HUB_OFFLINE:
        _announce()
    url = hub.hf_hub_url(DEFAULT_MODEL, name, revision=_DEFAULT_REVISION)
    content = hub.get_session().get(url, timeout=_SECONDS_OF_SILENCE).content
    if hashlib.sha256(content).hexdigest() != _DEFAULT_SHA256[name]:
        raise OSError(f"{url} did not give the pinned file")
    file.parent.mkdir(parents=True, exist_ok=True)
    with atomic_path(file) as scratch:
        scratch.write_bytes(content)
    return file


def _hub_file(model: str, name: str) -> Path | None:
    """Return a file of a model that the user named, which may be private and need their token."""
    hub = _hub()
    cached = hub.try_to_load_from_cache(model, name)
    if cached and not isinstance(cached, str):  # the cache's record that there is no such file
        return None
    if cached and _matches_its_name(Path(cached).resolve()):
        return Path(cached)
    try:
        return Path(hub.hf_hub_download(model, name, force_download=bool(cached)))
    except Exception as error:
        # The client wraps a mirror's plain 404 as it does a lost connection.
        answers = (getattr(failure, "response", None) for failure in (error, error.__cause__))
        if any(a is not None and a.status_code == HTTPStatus.NOT_FOUND for a in answers):
            return None
        raise


def _matches_its_name(blob: Path) -> bool:
    """The hub's cache names a large file by its SHA-256, and a small one by its hash in git."""
    if re.fullmatch("[0-9a-f]{40}", blob.name):
        content = blob.read_bytes()
        return hashlib.sha1(b"blob %d\0%b" % (len(content), content)).hexdigest() == blob.name
    return not re.fullmatch("[0-9a-f]{64}", blob.name) or _sha256(blob) == blob.name


def _sha256(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _hub() -> Any:
    """Return the hub's client, with its telemetry off unless the user has chosen."""
    import huggingface_hub.constants

    if "HF_HUB_DISABLE_TELEMETRY" not in os.environ:
        huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY = True
    return huggingface_hub


@cache
def _announce() -> None:
    print(f"Fetching the sentence model {DEFAULT_MODEL}: 23 MB, once.", file=sys.stderr)

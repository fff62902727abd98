"""Fetching, installing and removing the stock encoder. Only `fetch` touches a network."""

import os

from scar_tools.brain.private_state import make_state_folder
from scar_tools.brain.project import Project
from scar_tools.errors import ScarError
from scar_tools.recall.encoder.locations import (
    HUB_NAME,
    HUB_REVISION,
    MODEL_FILE,
    NEEDS_EXTRA,
    TOKENIZER_FILE,
    encoder_folder,
    reason,
    vectors_file,
)

_HUB_MODEL = "onnx/model_quantized.onnx"
_MODEL_PLACES = (_HUB_MODEL, "model_quantized.onnx", MODEL_FILE, f"onnx/{MODEL_FILE}")


def fetch() -> str:
    """Download the stock model into the hub client's own cache, and return its folder there."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    try:
        from huggingface_hub import hf_hub_download
    except ImportError:
        raise ScarError(NEEDS_EXTRA) from None
    try:
        model = hf_hub_download(HUB_NAME, _HUB_MODEL, revision=HUB_REVISION)
        folder = os.path.dirname(os.path.dirname(model))
        hf_hub_download(HUB_NAME, TOKENIZER_FILE, revision=HUB_REVISION)
    except Exception as error:  # the client's errors share no base class
        raise ScarError(
            f"could not fetch {HUB_NAME}: {reason(error)}. Check the network, or download "
            f"{_HUB_MODEL} and {TOKENIZER_FILE} elsewhere and run `scar encoder install FOLDER`"
        ) from None
    return folder


def install(project: Project, source: str) -> None:
    """Make the model in the folder `source` the one that recall uses, once it is seen to work."""
    import filecmp
    import shutil
    import tempfile

    files = _files_in(source)
    target = encoder_folder(project)
    make_state_folder(project.local)
    try:
        with tempfile.TemporaryDirectory(dir=project.local) as trial:
            for name, path in files.items():
                shutil.copyfile(path, os.path.join(trial, name))
            _try_out(trial, source)
            os.makedirs(target, exist_ok=True)
            for name in files:
                new, old = os.path.join(trial, name), os.path.join(target, name)
                # An untouched file keeps its time, and with it the lessons' vectors.
                if not (os.path.isfile(old) and filecmp.cmp(new, old, shallow=False)):
                    os.replace(new, old)
    except OSError as error:
        raise ScarError(f"could not install the encoder: {error}") from None


def remove(project: Project) -> None:
    import shutil

    try:
        if os.path.lexists(encoder_folder(project)):
            shutil.rmtree(encoder_folder(project))
        if os.path.lexists(vectors_file(project)):
            os.unlink(vectors_file(project))
    except OSError as error:
        raise ScarError(f"could not remove the encoder: {error}") from None


def _files_in(source: str) -> dict[str, str]:
    if not os.path.isdir(source):
        raise ScarError(f"{source} is not a folder", f"give one, or nothing to fetch {HUB_NAME}")
    models = [path for name in _MODEL_PLACES if os.path.isfile(path := os.path.join(source, name))]
    tokenizer = os.path.join(source, TOKENIZER_FILE)
    if not models or not os.path.isfile(tokenizer):
        raise ScarError(f"{source} must hold {TOKENIZER_FILE}, and {MODEL_FILE} or {_HUB_MODEL}")
    return {MODEL_FILE: models[0], TOKENIZER_FILE: tokenizer}


def _try_out(folder: str, source: str) -> None:
    try:
        from scar_tools.recall.encoder.model import Encoder

        Encoder(folder).embed(["Does this model work?"])
    except ImportError:
        raise ScarError(NEEDS_EXTRA) from None
    except Exception as error:  # onnxruntime and tokenizers raise bare Exceptions
        raise ScarError(f"the model in {source} does not work: {reason(error)}") from None

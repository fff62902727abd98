"""Where the stock and fine-tuned encoders are stored, and which one is in use."""

import functools
import os
import zlib
from typing import Any

from scar_tools.brain import learned
from scar_tools.brain.project import Project
from scar_tools.text.wording import squeezed

HUB_NAME = "Xenova/all-MiniLM-L6-v2"
HUB_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"  # the floors were measured on this one
MODEL_FILE = "model.onnx"
TOKENIZER_FILE = "tokenizer.json"
NEEDS_EXTRA = "the encoder's libraries are missing; install Scar with its `encoder` extra"
NAME = "encoder"


def encoder_folder(project: Project) -> str:
    return os.path.join(project.local, "models", "encoder")


def vectors_file(project: Project) -> str:
    """The stored vectors. They are slow to make, so they are kept outside the cache."""
    return os.path.join(project.local, "vectors.sqlite")


def is_installed(project: Project) -> bool:
    """Whether the encoder was installed, even if its files have since gone missing."""
    return os.path.lexists(encoder_folder(project)) or os.path.lexists(vectors_file(project))


def load_onnxruntime() -> Any:
    """Import onnxruntime with telemetry off. Never import it directly."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # the variable does not reach Windows' own tracing
    return onnxruntime


def reason(error: Exception) -> str:
    """A library's error as a short clause."""
    return squeezed(str(error))[:200].rstrip(".") or type(error).__name__


def tuned_folder(project: Project) -> str:
    return os.path.join(encoder_folder(project), "tuned")


def checksums(project: Project) -> list[int]:
    """Checksums of the tuned files and of the stock model that they beat. Raises OSError."""
    paths = [os.path.join(tuned_folder(project), name) for name in (MODEL_FILE, TOKENIZER_FILE)]
    paths.append(os.path.join(encoder_folder(project), MODEL_FILE))
    return [_checksum(path, os.stat(path).st_mtime_ns, os.path.getsize(path)) for path in paths]


def in_force(project: Project) -> bool:
    expected = learned.promoted(project, NAME)
    try:
        return expected is not None and expected == {"checksums": checksums(project)}
    except OSError:
        return False


def active_folder(project: Project) -> str:
    return tuned_folder(project) if in_force(project) else encoder_folder(project)


@functools.lru_cache(maxsize=6)
def _checksum(path: str, *stamp: int) -> int:
    total = 0
    with open(path, "rb") as file:
        while block := file.read(1 << 20):
            total = zlib.crc32(block, total)
    return total

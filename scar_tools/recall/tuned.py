"""The fine-tuned encoder. It lies beside the stock one, which takes over if anything is amiss."""

import functools
import os
import zlib

from scar_tools.brain import learned
from scar_tools.brain.project import Project
from scar_tools.recall.models import MODEL_FILE, TOKENIZER_FILE, encoder_folder

NAME = "encoder"


def tuned_folder(project: Project) -> str:
    return os.path.join(encoder_folder(project), "tuned")


def checksums(project: Project) -> list[int]:
    """Of the tuned files, and of the stock model that they were shown to beat. Raises OSError."""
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

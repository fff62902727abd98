"""The sizes past which an input is refused unread. `docs/stability.md` lists every limit."""

import os

from scar_tools.errors import ScarError

SETTINGS_BYTES = 1 << 20
DENYLIST_BYTES = 16 << 20
INPUT_BYTES = 50 << 20  # stdin, a file that a flag names, and another tool's settings
SCANNED_BYTES = 256 << 20  # one file, for the leak gate


class TooLarge(ScarError):
    def __init__(self, name: str, limit: int) -> None:
        super().__init__(f"{name} is over {limit >> 20} MiB, so it was not read")


def read_within(location: str | os.PathLike[str], limit: int, name: str = "") -> bytes:
    """A file's bytes. Raises OSError, or TooLarge under `name`, which defaults to the location."""
    with open(location, "rb") as file:
        size = os.fstat(file.fileno()).st_size  # a pipe or a device has none
        if size <= limit and len(data := file.read() if size else file.read(limit + 1)) <= limit:
            return data
    raise TooLarge(name or os.fspath(location), limit)

"""The `imported` key, by which a later import finds what an earlier one wrote."""

import hashlib
import os
import re
from typing import NamedTuple

from scar_tools.git.repository import Git, GitError, find_top
from scar_tools.text.wording import squeezed

_LINE = re.compile(
    r"""^imported: *["']?((?:[0-9a-f]{10}\.){3}[0-9a-f]{10})["']?\s*$""", re.MULTILINE
)


class Stamp(NamedTuple):
    """Four digests, so that nothing of a machine's paths is written down."""

    file: str  # where the source is
    key: str  # which entry of it
    content: str  # what the entry said
    written: str  # what the import wrote; any other text means that someone has edited it

    def __str__(self) -> str:
        return ".".join(self)


def digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:10]


def stamp_in(text: str) -> Stamp | None:
    """Find the stamp by a text search, which works even if the frontmatter is broken."""
    match = _LINE.search(text, 0, max(0, text.find("\n---", 1)) + 1)
    return Stamp(*match[1].split(".")) if match else None


def written_digest(text: str) -> str:
    """Return the digest of a file without its stamp, ignoring line ends and trailing spaces."""
    return digest(squeezed(_LINE.sub("", text, count=1)))


class SourceIds:
    """Identifies a source file uniquely and, inside a repository, alike on every machine."""

    def __init__(self, target: str, root: str) -> None:
        folder = target if os.path.isdir(target) else os.path.dirname(os.path.realpath(target))
        self._top = find_top(folder)
        self._name = ""
        if self._top and self._top != find_top(root):
            self._name = _remote(self._top) or self._top

    def of(self, location: str) -> str:
        if self._top is None:
            return digest(location)
        return digest(f"{self._name}:{os.path.relpath(location, self._top).replace(os.sep, '/')}")


def _remote(top: str) -> str:
    """Return the repository's remote address, in a form that is the same for SSH and HTTPS."""
    try:
        url = Git(top).config("remote.origin.url")
    except GitError:
        return ""
    return re.sub(r"^(\w+://)?([^/]*@)?|(\.git)?/?$", "", url).replace(":", "/").lower()

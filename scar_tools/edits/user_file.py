"""A file that is the user's, of which Scar changes a part."""

import os

from scar_tools.errors import ScarError
from scar_tools.files import below, write_atomically
from scar_tools.text.decode import Undecodable, as_saved


class UserFile:
    """Keeps its encoding, and writes through a link. A link may not lead out of `within`."""

    def __init__(self, path: str, within: str | None = None) -> None:
        self.path = path
        self._real = os.path.realpath(path)
        if within and below(self._real, os.path.realpath(within)) is None:
            raise ScarError(f"{path} links to a place outside the repository, and was left alone")
        try:
            with open(self._real, "rb") as file:
                self._saved = as_saved(file.read())
        except FileNotFoundError:
            self._saved = as_saved(b"")
        except Undecodable as error:
            raise ScarError(f"{path} {error}") from None
        self.text = self._saved.text
        # What a kill leaves half-written must not turn up in `git status`.
        hidden = os.path.join(within or "", ".git")
        self._scratch = hidden if within and os.path.isdir(hidden) else ""

    def write(self, text: str) -> None:
        """With no text left, the file goes."""
        if text:
            write_atomically(self._real, self._saved.encode(text), scratch=self._scratch)
        else:
            os.unlink(self._real)

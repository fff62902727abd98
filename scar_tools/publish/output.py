"""Replacing the built site atomically."""

import os
import shutil
import tempfile
import time
import weakref
from functools import partial
from pathlib import Path

from scar_tools.errors import ScarError
from scar_tools.files import when_closed

MARKER = ".scar-site"
_MARKER_TEXT = b"Scar built this folder, and replaces all of it on each build.\n"
EXPORT_HEADING = "Scar exported these pages, and replaces only them."
PRIVATE_MARKER = ".scar-private-site"
_PREFIX = ".scar-build-"
_ABANDONED_SECONDS = 24 * 3600
# A checkout of a deployment branch may be the output folder.
_KEPT = ".git"


class Staging:
    """A folder to build in, beside `out` so that a rename can put it in place."""

    def __init__(self, out: Path, private: bool = False) -> None:
        self.out, self._private = out.resolve(), private
        require_ours(self.out, private)
        if _is_export(self.out):
            raise ScarError(f"{out} holds a Markdown export", "choose another folder with --out")
        try:
            self.out.parent.mkdir(parents=True, exist_ok=True)
            _sweep(self.out.parent)
            self._holder = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=self.out.parent))
            # What a killed build leaves here is unchecked, so git must never offer to add it.
            (self._holder / ".gitignore").write_bytes(b"*\n")
        except OSError as error:
            raise ScarError(
                f"cannot write beside {self.out}: {error.strerror}", "choose another with --out"
            ) from error
        # MkDocs tells a plugin nothing of Ctrl-C, so this also runs at exit.
        self.discard = weakref.finalize(self, _remove, self._holder)
        self.folder = self._holder / "new"
        self.folder.mkdir()

    def commit(self) -> None:
        (self.folder / (PRIVATE_MARKER if self._private else MARKER)).write_bytes(_MARKER_TEXT)
        for name in (".gitignore", ".npmignore") if self._private else ():
            (self.folder / name).write_bytes(b"*\n")
        require_ours(self.out, self._private)
        moves = [(self.out, self._holder / "old")] if self.out.exists() else []
        if (self.out / _KEPT).exists():
            moves.insert(0, (self.out / _KEPT, self.folder / _KEPT))
        _move_all([*moves, (self.folder, self.out)])
        self.discard()


def built_files(out: Path) -> list[tuple[str, Path]]:
    """The files of the site in `out`, each with its path there."""
    files = ((file.relative_to(out), file) for file in sorted(out.rglob("*")) if file.is_file())
    return [(path.as_posix(), file) for path, file in files if path.parts[0] != _KEPT]


def _is_export(out: Path) -> bool:
    mark = out / MARKER
    return mark.is_file() and mark.read_bytes().startswith(EXPORT_HEADING.encode())


def require_ours(out: Path, private: bool) -> None:
    own, other = (PRIVATE_MARKER, MARKER) if private else (MARKER, PRIVATE_MARKER)
    if any((folder / other).exists() for folder in (out, *out.parents)):
        raise ScarError(
            "a private site and a public one cannot share a folder", "choose another with --out"
        )
    if private and (out / _KEPT).exists():
        raise ScarError(f"{out} is a git checkout", "a private site stays out of git")
    if not out.exists() or (out / own).is_file():
        return
    if not out.is_dir():
        raise ScarError(f"{out} is a file", "name a folder with --out")
    if set(os.listdir(out)) - {".DS_Store", _KEPT}:
        raise ScarError(
            f"{out} holds files that Scar did not build, and a build would delete them",
            "empty it yourself, or choose another folder with --out",
        )


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    """Make every rename, or undo those that were made."""
    try:
        for source, target in moves:
            when_closed(partial(source.rename, target))
    except BaseException:
        for source, target in reversed(moves):
            if target.exists() and not source.exists():
                when_closed(partial(target.rename, source))
        raise


def _sweep(parent: Path) -> None:
    for holder in parent.glob(f"{_PREFIX}*"):
        if holder.lstat().st_mtime < time.time() - _ABANDONED_SECONDS:
            _remove(holder)


def _remove(holder: Path) -> None:
    if not (holder / "new" / _KEPT).exists():
        shutil.rmtree(holder, ignore_errors=True)

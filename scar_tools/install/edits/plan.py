"""Editing users' files. All changes are planned first, so a refusal leaves nothing half done."""

import contextlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from scar_tools.errors import ScarError
from scar_tools.files import write_atomically
from scar_tools.git.repository import Git, find_top
from scar_tools.limits import INPUT_BYTES, read_within
from scar_tools.text.decode import Saved, Undecodable, as_saved, line_end, unix_lines

# The first line of a shared file that Scar made. A file with nothing else left is deleted.
CREATED = "# Created by `scar init`.\n"
_EMPTY = Saved("", b"", "utf-8")


class PlannedChange(NamedTuple):
    action: str  # created, changed, removed or set
    path: str


class EditPlan:
    """Planned changes to the files under `top` and `git_folder`, or to any if `top` is None."""

    def __init__(self, top: Path | None, git_folder: Path | None = None) -> None:
        self.listed: list[PlannedChange] = []
        self.notes: list[str] = []
        self.top = top
        self._git_folder = git_folder or (top / ".git" if top else None)
        self._steps: list[Callable[[], object]] = []
        self._planned: dict[Path, Saved | None] = {}

    def name(self, path: Path) -> str:
        """How messages show `path`: from the top, if it is below that."""
        top = self.top
        return (path.relative_to(top) if top and path.is_relative_to(top) else path).as_posix()

    def read(self, path: Path) -> str | None:
        """The text that `path` will have, with its own line ends, or None if there is no file."""
        saved = self._saved(path)
        return saved.text if saved else None

    def create(self, path: Path, text: str, *, executable: bool = False) -> None:
        self._refuse_escape(path.parent)
        if file := next((p for p in path.parents if os.path.lexists(p) and not p.is_dir()), None):
            raise ScarError(f"{self.name(file)} is in the way of a folder", "move it")
        self._planned[path] = Saved(text, b"", "utf-8")
        self.later("created", self.name(path), lambda: _create(path, text.encode(), executable))

    def put(self, path: Path, text: str, *, executable: bool = False) -> None:
        """Create or overwrite a file that only Scar writes."""
        if self.read(path) is None:
            self.create(path, text, executable=executable)
        else:
            self.edit(path, lambda _: text)

    def edit(self, path: Path, change: Callable[[str], str]) -> None:
        """`change` gets text that ends in a line break. The encoding and the ending are kept."""
        saved = self._saved(path) or _EMPTY
        missing = "" if saved.text[-1:] in ("", "\n") else line_end(saved.text)
        try:
            text = change(saved.text + missing).removesuffix(missing)
        except ScarError as error:
            raise ScarError(f"{self.name(path)} {error.problem}", error.fix) from None
        self._write(path, saved, text)

    def replace(self, path: Path, text: str) -> None:
        """Set a file's whole text, in its encoding and through a link. Empty text deletes it."""
        saved = self._saved(path) or _EMPTY
        if saved.text and not text:
            target = self._refuse_escape(path)
            self._planned[path] = None
            self.later("removed", self.name(path), lambda: self._delete(path, target))
        else:
            self._write(path, saved, text)

    def _write(self, path: Path, saved: Saved, text: str) -> None:
        if text == saved.text:
            return
        if saved.text and "\n" not in saved.text and _stands_for_link(path):
            fix = "set core.symlinks to true, and check it out again"
            raise ScarError(f"{self.name(path)} is a link that git checked out as a file", fix)
        target = str(self._refuse_escape(path))
        data = saved.mark + text.encode(saved.encoding, "surrogateescape")
        # A half-written file that a kill leaves behind must not show in `git status`.
        scratch = str(self._git_folder) if self._git_folder and self._git_folder.is_dir() else ""
        self._planned[path] = saved._replace(text=text)
        self.later(
            "changed", self.name(path), lambda: write_atomically(target, data, scratch=scratch)
        )

    def delete(self, path: Path) -> None:
        """Delete a file, and the folders that this leaves empty outside the git directory."""
        self._refuse_escape(path.parent)
        self._planned[path] = None
        self.listed = [change for change in self.listed if change.path != self.name(path)]
        self.later("removed", self.name(path), lambda: self._delete(path, path))

    def delete_if_only(self, path: Path, text: str) -> None:
        if unix_lines(self.read(path) or "") == text:
            self.delete(path)

    def later(self, action: str, name: str, step: Callable[[], object]) -> None:
        """Plan any step. It is listed once, as `action` on `name`."""
        if all(change.path != name for change in self.listed):
            self.listed.append(PlannedChange(action, name))
        self._steps.append(step)

    def collapse(self, folder: Path) -> None:
        """List the changes in `folder` as one."""
        name = f"{self.name(folder)}/"
        inside = [change for change in self.listed if f"{change.path}/".startswith(name)]
        self.listed = [change for change in self.listed if change not in inside]
        self.listed += [PlannedChange(change.action, name) for change in inside[:1]]

    def apply(self) -> None:
        steps, self._steps = self._steps, []
        for step in steps:
            step()

    def _saved(self, path: Path) -> Saved | None:
        if path in self._planned:
            return self._planned[path]
        try:
            is_script = path.suffix in ("", ".sh", ".legacy")  # git and the shell take any bytes
            return as_saved(read_within(path, INPUT_BYTES, self.name(path)), any_bytes=is_script)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except Undecodable as error:
            raise ScarError(f"{self.name(path)}:{error.line}: {error.problem}", error.fix) from None

    def _refuse_escape(self, path: Path) -> Path:
        """`path` with its links resolved. Raises ScarError if that is outside the repository."""
        target = path.resolve()
        allowed = [folder.resolve() for folder in (self.top, self._git_folder) if folder]
        if allowed and not any(map(target.is_relative_to, allowed)):
            raise ScarError(f"{self.name(path)} is a link out of this repository", "replace it")
        return target

    def _delete(self, path: Path, target: Path) -> None:
        target.unlink()
        if self._git_folder and not path.is_relative_to(self._git_folder):
            with contextlib.suppress(OSError):  # at the first folder that is not empty
                for folder in path.parents:
                    folder.rmdir()


def read_text(path: str) -> str:
    """A text file's content with its own line ends, or an empty string if there is no file."""
    try:
        return as_saved(read_within(path, INPUT_BYTES)).text
    except FileNotFoundError:
        return ""
    except Undecodable as error:
        raise ScarError(f"{path} {error.problem}", error.fix) from None


def insert_lines(text: str, at: int, lines: str) -> str:
    return text[:at] + lines.replace("\n", line_end(text)) + text[at:]


def _stands_for_link(path: Path) -> bool:
    """Whether git has a link here. Without core.symlinks, the file holds the link's target."""
    if path.is_symlink() or not find_top(str(path.parent)):
        return False
    git = Git(str(path.parent))
    return any(e.mode == "120000" for e in git.staged([git.prefix + path.name], conflicts=True))


def _create(path: Path, data: bytes, executable: bool) -> None:
    write_atomically(str(path), data, new=True, durable=False)
    if executable:
        mode = path.stat().st_mode
        path.chmod(mode | (mode & 0o444) >> 2)

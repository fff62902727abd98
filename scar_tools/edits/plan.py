"""Changes are planned in full before the first is made, so a refusal leaves nothing half done."""

import contextlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from scar_tools.errors import ScarError
from scar_tools.files import write_atomically
from scar_tools.text.decode import Saved, Undecodable, as_saved, line_end, unix_lines

# The first line of a shared file that Scar made. Once only this is left, the file can go.
CREATED = "# Created by `scar init`.\n"


class Change(NamedTuple):
    action: str  # created, changed, removed or set
    path: str


class Changes:
    def __init__(self, top: Path, git_folder: Path) -> None:
        self.top = top
        self.listed: list[Change] = []
        self.notes: list[str] = []
        self._homes = (top, git_folder)
        self._steps: list[Callable[[], object]] = []
        self._planned: dict[Path, Saved | None] = {}

    def name(self, path: Path) -> str:
        return (path.relative_to(self.top) if path.is_relative_to(self.top) else path).as_posix()

    def read(self, path: Path) -> str | None:
        """The text that `path` will have, with its own line ends, or None if there is no file."""
        saved = self._saved(path)
        return saved.text if saved else None

    def create(self, path: Path, text: str, *, executable: bool = False) -> None:
        self._refuse_escape(path.parent)
        if file := next((p for p in path.parents if os.path.lexists(p) and not p.is_dir()), None):
            raise ScarError(f"{self.name(file)} is in the way of a folder; move it")
        self._planned[path] = Saved(text, b"", "utf-8")
        self.later("created", self.name(path), lambda: _create(path, text.encode(), executable))

    def put(self, path: Path, text: str, *, executable: bool = False) -> None:
        """For a file that is Scar's alone."""
        if self.read(path) is None:
            self.create(path, text, executable=executable)
        else:
            self.edit(path, lambda _: text)

    def edit(self, path: Path, change: Callable[[str], str]) -> None:
        """`change` gets text that ends in a line break. The encoding and the ending are kept."""
        saved = self._saved(path) or Saved("", b"", "utf-8")
        missing = "" if saved.text[-1:] in ("", "\n") else line_end(saved.text)
        try:
            text = change(saved.text + missing).removesuffix(missing)
        except ScarError as error:
            raise ScarError(f"{self.name(path)} {error}") from None
        if text != saved.text:
            target = str(self._refuse_escape(path))
            data = saved.mark + text.encode(saved.encoding, "surrogateescape")
            self._planned[path] = saved._replace(text=text)
            self.later("changed", self.name(path), lambda: write_atomically(target, data))

    def delete(self, path: Path) -> None:
        """Folders that this leaves empty go too, other than git's own."""
        self._refuse_escape(path.parent)
        self._planned[path] = None
        self.listed = [change for change in self.listed if change.path != self.name(path)]
        self.later("removed", self.name(path), lambda: self._delete(path))

    def delete_if_only(self, path: Path, text: str) -> None:
        if unix_lines(self.read(path) or "") == text:
            self.delete(path)

    def later(self, action: str, name: str, step: Callable[[], object]) -> None:
        if all(change.path != name for change in self.listed):
            self.listed.append(Change(action, name))
        self._steps.append(step)

    def fold(self, folder: Path) -> None:
        """List the changes in `folder` as one."""
        name = f"{self.name(folder)}/"
        inside = [change for change in self.listed if f"{change.path}/".startswith(name)]
        self.listed = [change for change in self.listed if change not in inside]
        self.listed += [Change(change.action, name) for change in inside[:1]]

    def apply(self) -> None:
        steps, self._steps = self._steps, []
        for step in steps:
            step()

    def _saved(self, path: Path) -> Saved | None:
        if path in self._planned:
            return self._planned[path]
        try:
            is_script = path.suffix in ("", ".sh", ".legacy")  # git and the shell take any bytes
            return as_saved(path.read_bytes(), any_bytes=is_script)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except Undecodable as error:
            raise ScarError(f"{self.name(path)}:{error.line}: {error}") from None

    def _refuse_escape(self, path: Path) -> Path:
        target = path.resolve()
        if not any(target.is_relative_to(home) for home in self._homes):
            raise ScarError(f"{self.name(path)} is a link out of this repository; replace it")
        return target

    def _delete(self, path: Path) -> None:
        path.unlink()
        with contextlib.suppress(OSError):
            for folder in () if path.is_relative_to(self._homes[1]) else path.parents:
                folder.rmdir()


def insert_lines(text: str, at: int, lines: str) -> str:
    return text[:at] + lines.replace("\n", line_end(text)) + text[at:]


def _create(path: Path, data: bytes, executable: bool) -> None:
    write_atomically(str(path), data, new=True, durable=False)
    if executable:
        mode = path.stat().st_mode
        path.chmod(mode | (mode & 0o444) >> 2)

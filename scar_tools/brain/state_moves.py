"""Moving what earlier releases kept in `.scar/local/` and `.git/scar/local/` to its home.

No step deletes a file before its content is at home, and each can be repeated, so the next command
finishes a move that was killed.
"""

import contextlib
import filecmp
import os
import re
import shutil
from collections.abc import Collection
from pathlib import Path

from scar_tools.brain.formats.paths import LOCAL, STATE
from scar_tools.brain.private_state import ALIKE, Checkout, remember_denylist
from scar_tools.brain.settings.load import FILE
from scar_tools.files import move, write_atomically
from scar_tools.git.repository import Git, find_top
from scar_tools.text.decode import Undecodable, decode


def movable(checkout: Checkout) -> list[str]:
    """The former folders that are this user's: none that git tracks, or behind a foreign link."""
    found = []
    for folder in map(Path, checkout.former_folders()):
        if folder.parent.name == STATE:
            ours = folder.is_dir()
            if folder.is_symlink():
                target = folder.readlink().as_posix()
                ours = bool(re.search(r"/scar(/brains/[^/]+)?/local$", target))
            if not ours or folder.parent.is_symlink() or _is_tracked(str(folder.parents[1])):
                continue
        found.append(str(folder))
    return found


def _is_tracked(root: str) -> bool:
    if not find_top(root):
        return False
    git = Git(root)
    return bool(git.staged([git.prefix + LOCAL], conflicts=True))


def move_former_state(checkout: Checkout, home: Path) -> None:
    folders = list(map(Path, movable(checkout)))
    if not Path(checkout.shared, "local").exists():
        folders[:0] = _left_by_a_move(checkout)
    for folder in folders:
        for kind in ("local", "ignored"):
            if (mark := folder.with_name(f"had-{kind}-denylist")).exists():
                remember_denylist(checkout.root, str(home), True, kind)
                if mark.parent != Path(checkout.shared):
                    mark.unlink()
        if folder.parent.name == STATE:
            for name in ("cache", "tmp"):
                shutil.rmtree(folder.with_name(name), ignore_errors=True)
        if folder.is_symlink():
            folder.unlink()
        else:
            (folder / ".copied").unlink(missing_ok=True)
            merge(folder, home)


def _left_by_a_move(checkout: Checkout) -> list[Path]:
    """State in the git directory under the name of a folder that has no brain now."""
    scar = Path(checkout.shared)
    scar = scar if checkout.prefix == os.curdir else scar.parents[1]
    roots = {scar / "local": ""}
    for folder in scar.glob("brains/*/local"):
        roots[folder] = folder.parent.name.replace("++", "/").replace("+2B", "+")
    return [f for f in roots if f.is_dir() and not Path(checkout.top, roots[f], FILE).exists()]


def merge(source: Path, target: Path, keep: Collection[Path] = ()) -> None:
    """Move a folder's files into another, less those in `keep`. Nothing is overwritten."""
    if os.path.lexists(target) and not target.is_dir():
        _set_aside(target)
    target.mkdir(exist_ok=True)
    for new in sorted(source.iterdir()):
        if new.is_dir() and not new.is_symlink():
            merge(new, target / new.name)
        elif new not in keep:
            _merge_file(new, target / new.name)
    with contextlib.suppress(OSError):  # it is mounted, or a file has just arrived
        source.rmdir()


def _merge_file(new: Path, old: Path) -> None:
    if new.is_file() and old.is_file():
        if filecmp.cmp(new, old, shallow=False):
            return new.unlink()
        if new.name == "denylist.txt":
            join_denylist(new, old)
            return new.unlink()
        if new.suffix == ".jsonl" or new.name in ("named-denylists.txt", ALIKE):
            write_atomically(str(old), _joined(old.read_bytes(), new.read_bytes()))
            return new.unlink()
    if os.path.lexists(old):
        _set_aside(old)
    if new.is_symlink():  # a relative link would lead elsewhere from its new folder
        old.symlink_to(os.path.abspath(new.parent / new.readlink()))
        return new.unlink()
    return move(str(new), str(old))


def _set_aside(path: Path) -> None:
    """The suffix stays, so that a draft of the same name from another clone is still listed."""
    path.rename(path.with_stem(f"{path.stem}-{os.urandom(3).hex()}"))


def _joined(old: bytes, new: bytes) -> bytes:
    return old if new in old else new if old in new else b"%s\n%s" % (old, new)


def join_denylist(source: Path, target: Path) -> None:
    """Give `target` every line of both lists, each under the scope that it had."""
    if not source.exists():
        return
    old, new = target.read_bytes() if target.exists() else b"", source.read_bytes()
    sections: dict[str, dict[str, None]] = {"": {}}
    try:
        for text in (decode(old), decode(new)):
            heading = ""
            for line in filter(None, text.split("\n")):
                if re.fullmatch(r"\s*\[[^\[\]]*\]\s*(\s#.*)?", line):
                    heading = line.strip()
                sections.setdefault(heading, {})[line] = None
        data = "".join(f"{line}\n" for lines in sections.values() for line in lines).encode()
    except Undecodable:  # the gate reports the line
        data = _joined(old, new)
    write_atomically(os.path.realpath(target), data)

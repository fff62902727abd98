"""Files that a lesson names, and that the repository once had and has no longer.

A file on disk needs no more thought. What became of a missing one is read from history once and
cached, so that a hook only looks the answer up.
"""

import os
import re
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from scar_tools.brain.brain import Brain
from scar_tools.brain.cache import digest
from scar_tools.text.dates import today

if TYPE_CHECKING:
    from scar_tools.brain.formats.model import Lesson

_FILE = r"(?<![\w./@*-])(?:\./)?((?:[\w.@-]+/)*[\w.@-]+\.[A-Za-z]\w{0,7})(?![\w/(*])"
_MOST_NAMED = 60
_MOST_RENAMES = 10  # of one file, in a row
GONE = ""


def named_files(lesson: "Lesson") -> tuple[str, ...]:
    """What may be a file's path in a lesson, the `paths` first. Most such words never were one."""
    globs = (*lesson.paths, *(lesson.signature.paths if lesson.signature else ()))
    names = [glob.removeprefix("./") for glob in globs if not re.search(r"[*?{!]", glob)]
    texts = (lesson.title, lesson.mechanism, lesson.action, *lesson.triggers, lesson.body)
    text = " ".join(texts).replace("\n", " ").replace("\t", " ")
    # Few words have a dot before a letter, and those are quick to find.
    endings = re.finditer(r"\.[A-Za-z][^ ]*", text)
    dotted = (text[text.rfind(" ", 0, each.start()) + 1 : each.end()] for each in endings)
    names += re.findall(_FILE, " ".join(word for word in dotted if len(word) < 300))
    inside = (n for n in names if n != lesson.source and n[:1] != "/" and ".." not in n)
    return tuple(dict.fromkeys(inside))[:_MOST_NAMED]


class MissingFiles:
    """What became of the named files that are not on disk."""

    def __init__(self, brain: Brain) -> None:
        self._cache, self._root = brain.cache, brain.project.code_root
        self._name = f"recall.stale-{digest(self._root):x}"

    @cached_property
    def _fates(self) -> dict[str, str | None]:
        """By name: its present path, GONE, or None if history never deleted it."""
        return self._cache.load(self._name, None) or {}

    def _missing(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if not os.path.lexists(os.path.join(self._root, name))]

    def gone(
        self, names: Iterable[str], every_name: Callable[[], Iterable[str]] | None = None
    ) -> tuple[str, ...]:
        """Those of `names` that are gone. Without `every_name`, git is never run.

        With it, a missing name that is not in the cache has history read for all those names.
        """
        missing = self._missing(names)
        if every_name and any(name not in self._fates for name in missing):
            self.look_up(every_name())
        fates = {name: self._fates.get(name) for name in missing}
        return tuple(name for name, fate in fates.items() if fate == GONE)

    def moved(self, names: Iterable[str]) -> dict[str, str]:
        """The present path of each of `names` that was renamed."""
        return {name: fate for name in self._missing(names) if (fate := self._fates.get(name))}

    def keep_up(self, stamp: int, every_name: Callable[[], Iterable[str]]) -> None:
        """Look every name up, unless that was done today for this `stamp`, and no file has gone."""
        from scar_tools.git.file_history import deletes_files
        from scar_tools.git.repository import Git, GitError

        name, context = f"{self._name}-seen", (stamp, today())
        try:
            git = Git(self._root)
            git.forbid_fetching()
            seen, head = self._cache.load(name, context), git.commit("HEAD")
            is_current = seen and not deletes_files(git, seen, head)
        except GitError:
            is_current, head = False, ""
        if not is_current:
            self.look_up(every_name())
        self._cache.store(name, context, head)

    def look_up(self, names: Iterable[str]) -> "MissingFiles":
        """Read from history what became of `names`. Without a history, nothing is gone."""
        from scar_tools.git.repository import GitError

        if missing := self._missing(set(names)):
            try:
                found = self._from_history(missing)
            except GitError:
                found = dict.fromkeys(missing)
            for name in missing:
                self._fates.pop(name, None)
            self._fates.update(found)
            self._cache.store(self._name, None, self._fates)
        return self

    def _from_history(self, names: list[str]) -> dict[str, str | None]:
        """A name that HEAD still has is left out, since its deletion may be committed next."""
        from scar_tools.git import file_history
        from scar_tools.git.repository import Git

        git = Git(self._root)
        git.forbid_fetching()
        if not (head := git.commit("HEAD")):
            return dict.fromkeys(names)
        deleted: dict[str, str]
        seen, deleted = self._cache.load(f"{self._name}-deleted", None) or ("", {})
        if seen != head:
            deleted |= file_history.deletions(git, head, seen)
            self._cache.store(f"{self._name}-deleted", None, (head, deleted))
        present = {entry.path for entry in git.committed(head)}
        now = {name: path for name in names if (path := git.prefix + name) not in present}
        fates: dict[str, str | None] = dict.fromkeys(now)
        for _ in range(_MOST_RENAMES):
            now = {name: path for name, path in now.items() if path in deleted}
            renamed = file_history.renames(git, {deleted[path] for path in now.values()})
            now = {name: renamed.get((deleted[path], path), GONE) for name, path in now.items()}
            for name, path in now.items():
                fates[name] = path.removeprefix(git.prefix) if path in present else GONE
            now = {name: path for name, path in now.items() if path not in present}
        return fates


def stale_files(brain: Brain, lesson: "Lesson") -> tuple[str, ...]:
    """One lesson's files that are gone, as history has it now."""
    names = named_files(lesson)
    return MissingFiles(brain).look_up(names).gone(names)

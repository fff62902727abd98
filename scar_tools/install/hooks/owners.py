"""The files with which another tool sets up git hooks. Its next install would take Scar's out.

No tool is known by name. Each keeps its hooks in the repository in one of two ways: as settings
under the hooks' names, or as a folder of scripts with those names.
"""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from scar_tools.git.repository import Git
from scar_tools.git.worktree import tracked_or_new
from scar_tools.install.hooks.manager import hook_words
from scar_tools.install.hooks.scripts import text_of
from scar_tools.install.repository import Repository
from scar_tools.text.file_roles import PROSE

_HOOK = (
    r"pre-?(?:merge-?)?commit|pre-?push|(?:prepare-?)?commit-?msg|post-?(?:commit|checkout|merge)"
)
_KEY = rf"""\[?["']?(?:{_HOOK})["'\]]*[ \t]*[:={{]"""
_ANY_KEY = re.compile(rf"(?im)(?:^|[{{,])[ \t]*{_KEY}")
# A hook's name as a key, directly under a key such as `hooks` or `gitHooks`.
_SECTION = re.compile(
    r"""(?im)(?:^|[{,])[ \t]*["'\[]?(?P<key>[\w.-]*hooks?)["'\]]*[ \t]*[:=]?"""
    rf"(?:\s*\{{(?:[^{{}}]*?[,\n])?|\n(?:[ \t]*#.*\n)*)\s*{_KEY}"
)
# The settings and build files. The empty suffix is that of a Makefile or an rc file.
_SUFFIXES = (
    "",
    ".json",
    ".jsonc",
    ".yml",
    ".yaml",
    ".toml",
    ".pkl",
    ".xml",
    ".gradle",
    ".kts",
    ".sh",
)
_NOT_THIS_PROJECT = re.compile(r"(?i)(^|/)(node_modules|vendor|tests?|fixtures|examples?)/")
_DEEPEST = 2  # folders above a package's settings, as in apps/web/package.json
_LARGEST = 1 << 18


class Owner(NamedTuple):
    path: str
    is_script: bool
    key: str = ""  # the setting that holds the hooks, in a file that has others too

    def __str__(self) -> str:
        return f"`{self.key}` in {self.path}" if self.key else self.path


class Owners:
    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        names = tracked_or_new(Git(str(repository.top)))
        near = (n for n in names if n.count("/") <= _DEEPEST + 1)
        self._paths = [PurePosixPath(n) for n in near if not _NOT_THIS_PROJECT.search(n)]
        self._texts = {p: self._text(str(p)) for p in self._paths if _may_be_settings(p)}

    def _text(self, name: str) -> str:
        path = self.repository.top / name
        return text_of(path) if path.is_file() and path.stat().st_size < _LARGEST else ""

    def at(self, stage: str) -> Iterator[Owner]:
        """The files from which another tool would write the hook of this stage, or remove it."""
        for path, text in self._texts.items():
            if found := (_ANY_KEY if _is_named_for_hooks(path) else _SECTION).search(text):
                yield Owner(str(path), is_script=False, key=found.groupdict().get("key") or "")
        for folder in sorted({p.parent for p in self._paths if re.fullmatch(_HOOK, p.name)}):
            naming = "\n".join(text for text in self._texts.values() if str(folder) in text)
            is_for_git = "hooksPath" in naming or any(part[0] == "." for part in folder.parts)
            if is_for_git or (".git/hooks" in naming and folder / stage in self._paths):
                yield Owner(str(folder / stage), is_script=True)

    def runs_scar(self, owner: Owner, stage: str) -> bool:
        text = self._text(owner.path)
        names_stage = re.search(stage.replace("-", "-?"), text, re.IGNORECASE)
        return calls_scar(text, stage) and bool(owner.is_script or names_stage)


def _is_named_for_hooks(path: PurePosixPath) -> bool:
    return bool(
        re.search(r"(?i)^\..*(hook|commit)|git-?hook|hooks?\.(jsonc?|ya?ml|toml)$", path.name)
    )


def _may_be_settings(path: PurePosixPath) -> bool:
    is_near = len(path.parts) <= _DEEPEST + 1 and path.parts[:2] != (".github", "workflows")
    is_kind = path.suffix in _SUFFIXES or (_is_named_for_hooks(path) and path.suffix not in PROSE)
    return is_near and is_kind and not re.fullmatch(_HOOK, path.name)


def calls_scar(text: str, stage: str) -> bool:
    """Whether a script or setting runs Scar's hook for this stage, or has pre-commit run it."""
    command, flag = hook_words(stage)
    own = rf"\b(scar|scar[-_]tools|run) {command}\b.* ?{flag}"
    return bool(re.search(rf"{own}|\b(pre.commit|prek) run\b", text))

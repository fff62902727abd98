"""What a public repository may not hold at all."""

import os
from collections.abc import Iterator

from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.paths import LOCAL, STATE
from scar_tools.brain.private_state import ignores_state
from scar_tools.files import below
from scar_tools.findings import ERROR, WARNING, Finding
from scar_tools.git.repository import Git, find_top
from scar_tools.git.worktree import is_ignored
from scar_tools.text.decode import decode_lossy


def private_in_public(brain: Brain, has_terms: bool) -> Iterator[Finding]:
    elsewhere = f"{LOCAL}/denylist.txt, or a file that SCAR_DENYLIST names"
    for record in brain.record_files.values():
        if record.private_terms:
            problem = "this repository is public"
            fix = f"move `private_terms` to {elsewhere}"
            line = record.line("private_terms")
            yield Finding(record.path, line, "leak.private-terms", ERROR, problem, fix)
    for path, lesson in brain.lesson_files.items():
        if lesson.readable and not lesson.public and not path.startswith(f"{LOCAL}/"):
            problem = "this repository is public"
            fix = f"publish the lesson, or move it to {LOCAL}/lessons/"
            yield Finding(
                path, lesson.line("visibility"), "leak.private-lesson", ERROR, problem, fix
            )
    for path in brain.layout.inbox:
        problem = "this repository is public"
        fix = f"move the inbox to {LOCAL}/inbox/"
        yield Finding(path, 1, "leak.shared-inbox", ERROR, problem, fix)
    if _denylist_is_tracked(brain):
        problem = "this repository is public"
        fix = f"stop tracking it, and keep the terms in {elsewhere}"
        yield Finding(brain.layout.denylist, 1, "leak.tracked-denylist", ERROR, problem, fix)
    if _would_be_packaged(brain.project.root):
        problem = f"hatchling would put {LOCAL}/ in a package, since .gitignore lacks {STATE}/"
        yield Finding("scar.toml", 1, "leak.packaged-state", WARNING, problem, "run `scar init`")
    if not has_terms:
        problem = "there is no denylist, so no names were looked for"
        fix = f"list them in {elsewhere}"
        yield Finding("scar.toml", 1, "leak.no-denylist", WARNING, problem, fix)


def _denylist_is_tracked(brain: Brain) -> bool:
    path = brain.layout.denylist
    if path not in brain.layout.others:
        return False
    if brain.tree.kind != "work" or not find_top(brain.project.root):
        return True
    git = Git(brain.project.root)  # a file that git does not ignore is one `git add` away
    return not is_ignored(git, git.prefix + path)


def _would_be_packaged(root: str) -> bool:
    """Whether a hatchling project holds the root, and the one `.gitignore` that it reads fails."""
    folders, top = [root], find_top(root) or root
    while folders[-1] != top:
        folders.append(os.path.dirname(folders[-1]))
    for start, folder in enumerate(folders):
        if "hatchling" in _text(folder, "pyproject.toml"):
            nearest = next((f for f in folders[start:] if _text(f, ".gitignore")), top)
            inner = f"{below(root, nearest)}/".lstrip("/")
            if not ignores_state(_text(nearest, ".gitignore"), inner):
                return True
    return False


def _text(folder: str, name: str) -> str:
    try:
        with open(os.path.join(folder, name), "rb") as file:
            return decode_lossy(file.read())
    except OSError:
        return ""

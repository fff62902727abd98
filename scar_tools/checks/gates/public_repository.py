"""What a public repository may not hold at all."""

from collections.abc import Iterator

from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.paths import is_local
from scar_tools.findings import ERROR, WARNING, Finding
from scar_tools.git.repository import Git, find_top
from scar_tools.git.worktree import is_ignored


def private_in_public(brain: Brain, has_terms: bool) -> Iterator[Finding]:
    elsewhere = "your private state, with `scar deny`, or a file that SCAR_DENYLIST names"
    for record in brain.record_files.values():
        if record.private_terms and not is_local(record.path):
            problem = "this repository is public"
            fix = f"move `private_terms` to {elsewhere}"
            line = record.line("private_terms")
            yield Finding(record.path, line, "leak.private-terms", ERROR, problem, fix)
    for path, lesson in brain.lesson_files.items():
        if lesson.readable and not lesson.public and not is_local(path):
            problem = "this repository is public"
            fix = "publish the lesson, or move it to lessons/ in your private state"
            yield Finding(
                path, lesson.line("visibility"), "leak.private-lesson", ERROR, problem, fix
            )
    for path in brain.layout.inbox:
        problem = "this repository is public"
        fix = "move the inbox to inbox/ in your private state"
        yield Finding(path, 1, "leak.shared-inbox", ERROR, problem, fix)
    if _denylist_is_tracked(brain):
        problem = "this repository is public"
        fix = f"stop tracking it, and keep the terms in {elsewhere}"
        yield Finding(brain.layout.denylist, 1, "leak.tracked-denylist", ERROR, problem, fix)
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

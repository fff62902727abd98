"""Telling the code in a record that is this repository's own, and so no secret in its logs."""

from collections.abc import Iterable
from functools import cached_property

from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.change import FixExtract, read_changes
from scar_tools.git.commits import CommitRange, with_parents
from scar_tools.git.file_history import past_lines
from scar_tools.git.log import Commit, named_commits
from scar_tools.git.repository import Git, find_top


class OwnCode:
    """The fixes that a lesson cites, and the history of their files in the brain's repository."""

    def __init__(self, brain: Brain, lesson_id: str) -> None:
        self._brain = brain
        cited = (name for name in brain.cited(brain.lessons[lesson_id]) if name in brain.records)
        self.fixes: dict[str, FixExtract] = {
            name: fix for name in cited for fix in read_changes(brain.record(name).body)[:1]
        }
        project = brain.project
        # From an attached repository, the text could be for either one's pull request.
        at_home = self.fixes and not project.scope and find_top(project.root)
        self._git = Git(project.code_root) if at_home else None

    def has(self, lines: Iterable[str]) -> bool:
        """Whether every one of these lines is, or was, in a file that a cited fix changed."""
        wanted = [line.strip() for line in lines if line.strip()]
        return bool(wanted) and all(line in self._past for line in wanted)

    def commit(self, fix: FixExtract) -> Commit | None:
        """The fix's commit, if HEAD descends from it. A squash leaves only its code."""
        git = self._git
        found = named_commits(git, [fix.commit]).get(fix.commit) if git else None
        return (
            found
            if git and found and not with_parents(git, CommitRange(found.id, ["HEAD"]))
            else None
        )

    @cached_property
    def _past(self) -> str:
        if not (git := self._git):
            return ""
        named = {hunk.path for fix in self.fixes.values() for hunk in fix.hunks}
        paths = {prefix + path for path in named for prefix in ("", git.prefix)}
        brain = f"{Git(self._brain.project.root).prefix}{self._brain.layout.brain}/"
        by_path = past_lines(git, list(filter(_stays_inside, paths)))
        code = (lines for path, lines in by_path.items() if not path.startswith(brain))
        return "\n".join(line for lines in code for line in lines)


def _stays_inside(path: str) -> bool:
    return not {"", ".."} & set(path.split("/"))

"""Proposals about globs that match no file, so that their lesson or signature never fires."""

import os
import re
from collections.abc import Iterator
from functools import cache

from scar_tools.brain.attachments import read_attachments
from scar_tools.brain.model import Lesson
from scar_tools.brain.project import Project
from scar_tools.care.proposal import Proposal
from scar_tools.care.survey import Survey
from scar_tools.git import Git, find_top
from scar_tools.text.globs import matches


class _Files:
    """A glob is tried only on the files that have the rarest of its plain segments."""

    def __init__(self, paths: list[str]) -> None:
        self.paths = paths
        self._with: dict[str, list[str]] = {}
        for path in paths:
            for segment in set(path.split("/")):
                self._with.setdefault(segment, []).append(path)
        self.match = cache(self._match)

    def _match(self, glob: str) -> bool:
        segments = re.split(r"[/\\]", re.sub(r"\{.*\}", "*", glob.strip()))
        plain = [s for s in segments if s not in ("", ".") and not re.search(r"[*?\[]", s)]
        candidates = min((self._with.get(s, []) for s in plain), key=len, default=self.paths)
        return any(matches(path, (glob,)) for path in candidates)


def stale_paths(survey: Survey) -> Iterator[Proposal]:
    """Taking a glob out would lose it, and could widen a rule, so this is for a person."""
    project = survey.brain.project
    globs = survey.brain.map_lessons("globs", _globs)
    listing = cache(lambda folder: _Files(_files_of(folder)))
    folders = cache(lambda scope: _code_folders(project, scope))
    for lesson, _ in survey.active:
        places = folders(lesson.scope) if globs[lesson.id] else []
        stale = [g for g in globs[lesson.id] if not any(listing(p).match(g) for p in places)]
        if stale and places:
            reason = f"no file matches {', '.join(f'`{glob}`' for glob in stale)}"
            yield Proposal((lesson.id,), reason, f"correct `paths` in {lesson.path}")


def _globs(lesson: Lesson) -> list[str]:
    globs = (*lesson.paths, *(lesson.signature.paths if lesson.signature else ()))
    return [glob for glob in dict.fromkeys(globs) if not glob.startswith("!")]


def _code_folders(project: Project, scope: str) -> list[str]:
    """Where the code is that a lesson of this scope is about; none if it cannot be told here."""
    if project.away:
        return [project.code_root] if scope and scope == project.scope else []
    attached = [a for a in read_attachments() if a.root == project.root and scope in ("", a.scope)]
    folders = [a.path for a in attached] + ([] if scope else [project.root])
    return [folder for folder in folders if os.path.isdir(folder) and find_top(folder)]


def _files_of(folder: str) -> list[str]:
    git = Git(folder)
    names = git.names("ls-files", "-z", "--cached", "--others", "--exclude-standard")
    deleted = set(git.names("ls-files", "-z", "--deleted"))
    here = (name for name in names if name.startswith(git.prefix) and name not in deleted)
    return [name.removeprefix(git.prefix) for name in here]

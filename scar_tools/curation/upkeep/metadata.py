"""Proposals about files that are gone, globs that match nothing, and tags used only once."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, partial

from scar_tools.brain.access.scope import Audience
from scar_tools.brain.attachments import attached_to
from scar_tools.brain.formats.model import Lesson
from scar_tools.brain.writing.writer import Writer
from scar_tools.curation.reports.report_data import ReportData
from scar_tools.curation.upkeep.proposal import Proposal
from scar_tools.git.repository import Git, find_top
from scar_tools.git.worktree import deleted, tracked_or_new
from scar_tools.recall.stale import MissingFiles, named_files
from scar_tools.text.globs import matches

_NAMED = 20
# Common tags that end in s, and are not the plural of another tag.
_NOT_PLURALS = ("https", "windows", "rails", "pandas", "teams", "news", "actions", "sftps", "ftps")


class _Files:
    """Matches globs quickly, by trying only the files with a glob's rarest literal segment."""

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


def stale_paths(report: ReportData) -> Iterator[Proposal]:
    """Globs that match no file. A person must fix them: removing one could widen a rule."""
    globs = report.brain.map_lessons("globs", _globs)
    listing = cache(lambda folder: _Files(_files_of(folder)))
    folders = cache(lambda scope: _code_folders(report.audience, scope))
    for lesson, _ in report.own:
        places = folders(lesson.scope) if globs[lesson.id] else []
        stale = [g for g in globs[lesson.id] if not any(listing(p).match(g) for p in places)]
        if stale and places:
            reason = f"no file matches {', '.join(f'`{glob}`' for glob in stale)}"
            yield Proposal((lesson.id,), reason, f"correct `paths` in {lesson.path}")


def stale_lessons(report: ReportData) -> Iterator[Proposal]:
    """Lessons that name files which were deleted or renamed. A person must judge what holds."""
    named = report.brain.map_lessons("named-files", named_files)
    lessons = [lesson for lesson, _ in report.own]
    files = MissingFiles(report.brain).look_up(n for lesson in lessons for n in named[lesson.id])
    for lesson in lessons:
        gone, moved = files.gone(named[lesson.id]), files.moved(named[lesson.id])
        told = [f"`{name}` is gone" for name in gone]
        told += [f"`{old}` is now `{new}`" for old, new in moved.items()]
        if told:
            more = f", and {len(told) - _NAMED} more" if len(told) > _NAMED else ""
            reason = f"of the files it names, {', '.join(told[:_NAMED])}"
            remedy = f"update {lesson.path}" + (", or retire it" if gone else "")
            yield Proposal((lesson.id,), reason + more, remedy)


def _globs(lesson: Lesson) -> list[str]:
    globs = (*lesson.paths, *(lesson.signature.paths if lesson.signature else ()))
    return [glob for glob in dict.fromkeys(globs) if not glob.startswith("!")]


def _code_folders(audience: Audience, scope: str) -> list[str]:
    """The repositories that a lesson of this scope applies to; empty if not known here."""
    project = audience.project
    if audience.restricted:
        return [project.code_root] if audience.owns(scope) else []
    attached = [a for a in attached_to(project.root) if scope in ("", a.scope)]
    folders = [a.path for a in attached] + ([] if scope else [project.root])
    return [folder for folder in folders if os.path.isdir(folder) and find_top(folder)]


def _files_of(folder: str) -> list[str]:
    git = Git(folder)
    missing = deleted(git)
    return [name.removeprefix(git.prefix) for name in tracked_or_new(git) if name not in missing]


def tags_used_once(report: ReportData) -> Iterator[Proposal]:
    """Tags that one lesson has. Only a variant spelling of another tag is fixed by `--apply`."""
    users: dict[str, list[Lesson]] = {}
    for lesson, _ in report.own:
        for tag in lesson.tags:
            users.setdefault(tag, []).append(lesson)
    uses = Counter({tag: len(lessons) for tag, lessons in users.items()})
    spellings: dict[str, list[str]] = {}
    for tag in sorted(users, key=lambda tag: (-uses[tag], tag != tag.lower(), len(tag), tag)):
        spellings.setdefault(_spelling(tag), []).append(tag)
    lone = []
    for usual, *others in spellings.values():
        if not others and uses[usual] == 1:
            lone.append(usual)
        for tag in (tag for tag in others if uses[tag] == 1):
            lesson = users[tag][0]
            reason = f"the tag `{tag}` is used once, and is a spelling of `{usual}`"
            # It differs only in case, separators or a final s, so it tells nothing new.
            change = partial(_rename, lesson.path, tag, usual)
            yield Proposal((lesson.id,), reason, f"write it as `{usual}`", change)
    if lone:
        named = ", ".join(f"`{tag}`" for tag in sorted(lone)[:_NAMED])
        more = f" and {len(lone) - _NAMED} more" if len(lone) > _NAMED else ""
        yield Proposal(
            tuple(sorted({users[tag][0].id for tag in lone})),
            f"{len(lone)} of {len(users)} tags are used once: {named}{more}",
            "replace each with a tag that other lessons have, or make it a trigger",
        )


def _spelling(tag: str) -> str:
    bare = re.sub(r"(?<!\d)[\s_-]+|[\s_-]+(?!\d)", "", tag.casefold().lstrip("#"))
    if len(bare) < 5 or bare in _NOT_PLURALS or bare.endswith("ss"):
        return bare
    return re.sub(r"ies$", "y", bare).removesuffix("s")


def _rename(path: str, old: str, new: str, writer: Writer) -> None:
    tags = [new if tag == old else tag for tag in writer.brain.lesson(path).tags]
    writer.edit(path, {"tags": list(dict.fromkeys(tags))})

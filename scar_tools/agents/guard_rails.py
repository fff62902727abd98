"""Steps that only a person should take. These stop a slip, not an agent that means to get by."""

import itertools
import os
import re
from collections.abc import Iterator

from scar_tools.agents.steps import Step, below, locate
from scar_tools.brain.project import Project

READING = (
    "Scar's records are private, and agents do not read them. `scar recall` has the lessons drawn "
    "from them, and `scar distill` gives masked briefs."
)
PUBLISHING = (
    "Only a person makes a Scar lesson public. Leave it private, and tell the user about it."
)
VOTING = (
    "Only a person gives confirm, refute or irrelevant, and outcome files are not written by hand. "
    "An agent can report help, noise, harm, healed or dismiss, or leave feedback."
)
_PUBLIC = r"""(?im)^\W*visibility\W*public"""
# These name a path without showing what is in it.
_BLIND = ("mkdir", "touch", "cd", "pushd", "test", "[", "echo", "printf", "rm", "ls")
_BLIND_GIT = ("add", "commit", "status", "rm", "mv", "restore", "reset", "check-ignore")
_SEARCHES = ("grep", "egrep", "rg", "ag", "ack", "tar", "zip", "cp", "find")


class GuardRails:
    def __init__(self, project: Project) -> None:
        self.brain = os.path.realpath(project.location(project.settings.paths.brain))
        self.drafts = os.path.join(project.local, "lessons")
        # Elsewhere, the whole brain holds other clients' details.
        everything = [self.brain, project.local] if project.away else []
        self.private = everything or [os.path.join(self.brain, "records")]

    def objection(self, step: Step) -> str:
        """Why the step is denied, or an empty string."""
        return next(self._objections(step), "")

    def _objections(self, step: Step) -> Iterator[str]:
        if any(self._is_private(path, searched=True) for path in step.reads):
            yield READING
        for path, old, new in step.changes:
            if self._is_lesson(path) and re.search(_PUBLIC, new) and not re.search(_PUBLIC, old):
                yield PUBLISHING
            if below(path, os.path.join(self.brain, "outcomes")):
                yield VOTING
        telling = ("scar", os.path.basename(self.brain).lower())
        if any(word in step.command.lower() for word in telling) or (
            step.command and below(step.cwd, self.brain) is not None
        ):
            yield from self._in_shell(step)

    def _is_lesson(self, path: str) -> bool:
        folders = (self.drafts, *(os.path.join(self.brain, name) for name in ("lessons", "rules")))
        return any(below(path, folder) is not None for folder in folders)

    def _is_private(self, path: str, searched: bool) -> bool:
        """Whether a path or glob reaches into private files; a search of the brain does."""
        from fnmatch import fnmatch

        parts = path.lower().split(os.sep)
        for folder in self.private:
            wanted = folder.lower().split(os.sep)
            # A glob that takes in the whole repository is not aimed at the records.
            aimed = len(parts) >= len(wanted) and not set(parts[: len(wanted) - 1]) & {"*", "**"}
            if aimed and all(a == b or fnmatch(a, b) for a, b in zip(wanted, parts, strict=False)):
                return True
        return searched and path == self.brain

    def _in_shell(self, step: Step) -> Iterator[str]:
        from scar_tools.signatures.commands import unwrap
        from scar_tools.signatures.shell import parse_shell

        cwd = step.cwd
        for line in unwrap(step.command).commands:
            for command in parse_shell(line).lists[-1]:
                words = [word.value for word in command.words] or [""]
                if words[0] in ("cd", "pushd") and len(words) > 1:
                    cwd = locate(cwd, words[-1])
                if (arguments := _scar_arguments(words)) is not None:
                    yield from _of_scar(arguments, step.command)
                    continue
                inputs = [word.value for operator, word in command.redirects if operator == "<"]
                yield from self._of_files(words, inputs, step._replace(cwd=cwd))

    def _of_files(self, words: list[str], inputs: list[str], step: Step) -> Iterator[str]:
        name = os.path.basename(words[0])
        blind = name in _BLIND or (name == "git" and any(word in _BLIND_GIT for word in words[1:4]))
        # A path may follow `HEAD:` or `--file=`, or sit in a line of Python.
        named = [part for word in words[1:] for part in {word, *re.split(r"""[:='"(), ]""", word)}]
        paths = [locate(step.cwd, part) for part in [*(() if blind else named), *inputs] if part]
        if any(self._is_private(path, name in _SEARCHES) for path in paths):
            yield READING
        rewrites = name in ("sed", "perl", "yq") and any(
            re.match("-[a-z]*i|--in", w) for w in words
        )
        if rewrites and any(map(self._is_lesson, paths)) and _ends_public(step.command):
            yield PUBLISHING


def _ends_public(command: str) -> bool:
    """Whether a substitution's last word on visibility is `public`."""
    scripts = " ".join(word for word in command.split() if not word.lower().endswith(".md"))
    return re.findall("public|private", scripts.lower())[-1:] == ["public"]


def _scar_arguments(words: list[str]) -> list[str] | None:
    """What follows `scar` and its `--root`, also behind `python -m`, `uvx` or `uv run`."""
    launcher = re.fullmatch(r"python[\d.]*|uvx?|pipx|poetry", os.path.basename(words[0]))
    for place, word in enumerate(words if launcher else words[:1]):
        if re.fullmatch(r"scar([-_]tools)?(\.exe)?", os.path.basename(word)):
            rest = words[place + 1 :]
            return rest[2:] if rest[:1] == ["--root"] else [w for w in rest if w[:7] != "--root="]
    return None


def _of_scar(arguments: list[str], whole: str) -> Iterator[str]:
    from scar_tools.evidence.votes import PERSON_ONLY

    name, flags = "".join(arguments[:1]), set(arguments)
    if flags & {"--help", "-h", "--dry-run"}:
        return
    declared = name == "teach" and re.search(r"(?i)visibility\W*public", whole)
    if name == "publish" or (name in ("teach", "import") and "--public" in flags) or declared:
        yield PUBLISHING
    pairs = itertools.pairwise(arguments)
    given = [word.lower() for before, word in pairs if before not in ("--note", "--task")]
    if name == "learn" and any(word in PERSON_ONLY for word in given):
        yield VOTING
    if "--reveal" in flags:
        yield READING

"""The shell commands with which an agent would lift a rule, or get past the git hooks."""

import os
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import pairwise

from scar_tools.agents.hooks.events import locate
from scar_tools.agents.hooks.shell_effects import Effects
from scar_tools.brain.brain import Brain
from scar_tools.brain.settings.load import FILE
from scar_tools.checks.scan.lifted_rules import brain_of, lifted_in_working_copy, lifted_rules
from scar_tools.files import below
from scar_tools.git.repository import Git, find_top, main_worktree

LIFTING = (
    "Only a person demotes, retires, deletes or changes a Scar rule, or turns Scar off. If the "
    "rule is wrong, tell the user. For one false alarm, waive it with a comment."
)
SKIPPING = (
    "Scar's git hooks are not to be skipped or taken out. Mend what they report, or tell the user."
)
COMMITTING = (
    "This commit would lift or change a Scar rule, which only a person commits. Leave the rule's "
    "file and scar.toml out of it, and tell the user."
)
_HOOKS_OFF = r"(?i)(HUSKY|LEFTHOOK)=(0|false)|(SKIP|PREK_SKIP|LEFTHOOK_EXCLUDE)=(.*,)? ?scar\b.*"
_RUN_HOOKS = ("commit", "merge", "pull", "push")
_GIT_VALUE_FLAGS = ("-C", "-c", "--git-dir", "--work-tree", "--config-env")
_COMMIT_VALUE_FLAG = r"-[aeinqsv]*[mFCct]|--(message|file|author|date|trailer|fixup|squash)"


class RuleGuard:
    """Judges the simple commands of one tool call, in their order."""

    def __init__(self, brain: Brain) -> None:
        self.brain = brain
        self._staged: list[str] = []  # the files, folders and globs that earlier commands add
        self._hooks_off = False  # an earlier command exported a variable that skips them

    def denial_reasons(self, effects: Effects) -> Iterator[str]:
        program, words = effects.program, effects.words
        if words[0] == "export":
            self._hooks_off |= _turns_hooks_off(words)
        elif (arguments := effects.scar_arguments()) is not None:
            if self._scar_lifts(arguments):
                yield LIFTING
        elif program == "git":
            yield from self._of_git(effects)
        elif program in ("pre-commit", "prek", "lefthook"):
            if "uninstall" in words and self._is_ours(effects.cwd):
                yield SKIPPING
        elif program in ("rm", "mv", "unlink"):
            yield from self._of_removal(program, words[1:], effects.cwd)
        elif effects.edits_in_place():
            yield from self._of_removal("rm", words[1:], effects.cwd)

    def _scar_lifts(self, arguments: list[str]) -> bool:
        name, flags = "".join(arguments[:1]), {word.partition("=")[0] for word in arguments}
        if flags & {"--help", "-h", "--dry-run"}:
            return False
        if name == "edit" and flags & {"--retire", "--pattern", "--file"}:
            named = filter(None, map(self.brain.resolve, arguments[1:]))
            begun = (id for id in self.brain.lessons if id.startswith(_operands(arguments[1:])))
            return any(self.brain.lessons[id].is_rule for id in [*named] or begun)
        if name == "include":  # any fetch may drop a rule, and listing takes no argument
            return bool(self.brain.settings.includes and set(arguments[1:]) - {"--json"})
        return name in ("demote", "uninstall", "disconnect") or {"attach", "--remove"} <= flags

    def _of_git(self, effects: Effects) -> Iterator[str]:
        cwd, words, settings = effects.cwd, effects.words[1:], []
        while words and words[0].startswith("-"):
            flag, *values = words[: 1 + (words[0] in _GIT_VALUE_FLAGS)]
            cwd = locate(cwd, "".join(values)) if flag == "-C" else cwd
            settings += values
            words = words[1 + len(values) :]
        if not (words and self._is_ours(cwd)):
            return
        name = words[0]
        given = [
            word
            for before, word in pairwise(words)
            if name not in _RUN_HOOKS or not re.fullmatch(_COMMIT_VALUE_FLAG, before)
        ]
        if name in _RUN_HOOKS:
            short = name == "commit" and _has(given, r"-[aeiqsv]*n.*")
            off = self._hooks_off or _turns_hooks_off(effects.wrappers)
            if (
                off
                or short
                or _has(given, "--no-verify?")
                or _has(settings, "(?i)core.hookspath.*")
            ):
                yield SKIPPING
        elif name == "config" and _has(given, "(?i)core.hookspath"):
            if given[-1].lower() != "core.hookspath" or _has(given, "(--)?unset.*"):
                yield SKIPPING
        elif name in ("rm", "mv"):
            yield from self._of_removal(name, given, cwd)
        elif name in ("revert", "cherry-pick"):  # these commit, and run no hook first
            revisions = _operands(given)
            if any(self._applying_lifts(word, name == "revert") for word in revisions):
                yield COMMITTING
        if name in ("add", "stage", "commit"):
            paths = [locate(cwd, word) for word in _operands(given)]
            everything = _has(given, r"-[einqsvf]*[aAu].*|--all|--update") and not paths
            self._staged += [self.brain.project.root] if everything or ":/" in given else paths
        if name == "commit" and self._commit_lifts(cwd):
            yield COMMITTING

    def _of_removal(self, program: str, arguments: list[str], cwd: str) -> Iterator[str]:
        """`mv` takes away all its operands but the last."""
        operands = _operands(arguments)
        paths = [locate(cwd, word) for word in (operands[:-1] if program == "mv" else operands)]
        rules = [path for path in self.brain.layout.lessons if self.brain.layout.is_rule(path)]
        if rules and self._reach(paths, [*rules, FILE]):
            yield LIFTING
        hooks = (path for path in paths if re.search(r"\.git[/\\]hooks\b", path))
        if any(self._is_ours(path) for path in hooks if not path.endswith(".sample")):
            yield SKIPPING

    def _commit_lifts(self, cwd: str) -> bool:
        """Whether it would lift a rule that every parent has. A merge may bring in a demotion."""
        brain = self.brain
        if find_top(cwd) != find_top(brain.project.root):
            return False
        if not (names := lifted_in_working_copy(brain)):
            return False
        parents = [old for id in Git(cwd).parents() if (old := brain_of(brain, id))]
        paths = [
            facts.path for old in parents[:1] for facts in map(old.lessons.get, names) if facts
        ]
        after = brain if self._reach(self._staged, paths) else Brain.in_git(brain.project)
        return bool(parents) and bool(set.intersection(*(lifted_rules(p, after) for p in parents)))

    def _applying_lifts(self, revision: str, backwards: bool) -> bool:
        before, after = (brain_of(self.brain, name) for name in (f"{revision}^", revision))
        if backwards:
            before, after = after, before
        return bool(before and after and lifted_rules(before, after))

    def _reach(self, operands: list[str], paths: list[str]) -> bool:
        """Whether any of these files, folders or globs takes in one of the brain's `paths`."""
        locations = [os.path.normpath(self.brain.project.location(path)) for path in paths]
        return any(_takes_in(operand, path) for operand in operands for path in locations)

    def _is_ours(self, folder: str) -> bool:
        project = self.brain.project
        top, *own = map(find_top, (folder, project.root, project.code_root))
        return top is not None and main_worktree(top) in map(main_worktree, filter(None, own))


def _takes_in(operand: str, path: str) -> bool:
    if below(path, operand) is not None:
        return True
    globs, names = operand.split(os.sep), path.split(os.sep)
    return "*" in operand and len(globs) <= len(names) and all(map(fnmatchcase, names, globs))


def _operands(words: list[str]) -> tuple[str, ...]:
    return tuple(word for word in words if word and not word.startswith("-"))


def _has(words: list[str], pattern: str) -> bool:
    return any(re.fullmatch(pattern, word) for word in words)


def _turns_hooks_off(assignments: list[str]) -> bool:
    return _has(assignments, _HOOKS_OFF)

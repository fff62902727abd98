"""Denying what only a person should do. This stops mistakes, not an agent set on evading it."""

import itertools
import os
import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from scar_tools.agents.hooks.events import locate
from scar_tools.agents.hooks.tool_calls import ToolCall
from scar_tools.brain.access.scope import Audience
from scar_tools.brain.formats.paths import LOCAL_RECORDS, ORIGINALS
from scar_tools.brain.settings.load import FILE
from scar_tools.files import below
from scar_tools.git.repository import find_top, main_worktree

if TYPE_CHECKING:
    from scar_tools.agents.hooks.shell_effects import Effects

READING = (
    "Scar's records are private, and agents do not read them. `scar recall` has the lessons drawn "
    "from them, and `scar distill` gives masked briefs."
)
OTHER_SCOPES = (
    "This would reach Scar's brain, which is private and holds other projects' details. Keep "
    "searches inside this repository, and run `scar recall` or `scar show` from here."
)
PUBLISHING = (
    "Only a person publishes or shares a Scar lesson. Leave it private, and tell the user about it."
)
VOTING = (
    "Only a person gives confirm, refute or irrelevant, and outcome files are not written by hand. "
    "An agent can report help, noise, harm, healed or dismiss, or leave feedback."
)
RETELLING = "Add `--told-by agent` to a record of your own, or give its fix with `--commit`."
_PUBLIC = r"""(?im)^[^\w\n]*(?:visibility\W*public|shared\W*true)"""
_OFF = r"(?im)^[^#\n]*guard.rails\W*false"
_SKIP = r"(?im)^[^#\n=]*\bskip\b.*"  # the line that starts an included brain's `skip`
# A command that skips a hook has one of these.
_GIT = ("commit", "revert", "cherry-pick", "no-verif", "hook", "uninstall", "husky")


class GuardRails:
    def __init__(self, audience: Audience) -> None:
        project = audience.project
        self.brain = os.path.realpath(project.location(project.settings.paths.brain))
        self.drafts = os.path.join(project.local, "lessons")
        self.rules = os.path.join(self.brain, "rules")
        self.included = os.path.join(self.brain, "included")
        self.settings_file = os.path.join(project.root, FILE)
        self.audience = audience
        # From a linked worktree, the main checkout has the same records.
        top = find_top(project.root) or project.root
        main = os.path.join(main_worktree(top), os.path.relpath(self.brain, top))
        brains = {self.brain, os.path.realpath(main)}
        self.private = [os.path.join(brain, "records") for brain in brains]
        self.private += (os.path.realpath(project.location(p)) for p in (LOCAL_RECORDS, ORIGINALS))

    def denial_reason(self, call: ToolCall) -> str:
        """Why the call is denied, or an empty string."""
        return next(self._denial_reasons(call), "")

    def _denial_reasons(self, call: ToolCall) -> Iterator[str]:
        if self.audience.restricted:
            from scar_tools.agents.hooks.brain_access import BrainAccessGuard

            if BrainAccessGuard(self.audience.project, call.agent_folder).denies(call):
                yield OTHER_SCOPES
        if any(self._is_private(path, searched=True) for path in call.reads):
            yield READING
        for path, old, new in call.changes:
            decides = self._is_lesson(path) or path == self.settings_file
            if decides and re.search(_PUBLIC, new) and not re.search(_PUBLIC, old):
                yield PUBLISHING
            if below(path, os.path.join(self.brain, "outcomes")):
                yield VOTING
            turns_off = path == self.settings_file and re.search(_OFF, new)
            # A command could commit the file too, before any hook has seen it changed.
            overwrites = old and "commit" in call.command and below(path, self.rules)
            if (
                overwrites
                or self._changes_included(path, old, new)
                or (turns_off and not re.search(_OFF, old))
            ):
                from scar_tools.agents.hooks.rule_guard import LIFTING

                yield LIFTING
        if call.command and (
            self._may_reach(call.cwd, call.command) or any(w in call.command.lower() for w in _GIT)
        ):
            yield from self._in_shell(call)

    def _changes_included(self, path: str, old: str, new: str) -> bool:
        """Whether an edit is of an included brain's copy, or starts to skip its rules."""
        if path == self.settings_file and self.audience.settings.includes:
            return not set(re.findall(_SKIP, new)) <= set(re.findall(_SKIP, old))
        return bool(below(path, self.included))

    def _may_reach(self, cwd: str, text: str) -> bool:
        """Whether `text` could name Scar or its files. If not, it need not be parsed."""
        names = ("scar", os.path.basename(self.brain).lower())
        return any(name in text.lower() for name in names) or below(cwd, self.brain) is not None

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

    def _in_shell(self, call: ToolCall) -> Iterator[str]:
        from scar_tools.agents.hooks.rule_guard import RuleGuard
        from scar_tools.agents.hooks.shell_effects import effects_of

        rules = RuleGuard(self.audience.brain)
        for effects in effects_of(call.command, call.cwd):
            yield from rules.denial_reasons(effects)
            if (arguments := effects.scar_arguments()) is not None:
                yield from _of_scar(arguments, call.command)
                if arguments[:1] == ["show"] and any(map(self._names_record, arguments[1:])):
                    yield READING
            else:
                yield from self._of_files(effects, call.command)

    def _names_record(self, word: str) -> bool:
        """Whether `scar show` would take this word for a record's id, or the start of one."""
        if word.startswith("-") or self.audience.resolve(word):
            return False
        from scar_tools.brain.access.records import VisibleRecords

        visible = VisibleRecords(self.audience)
        return bool(visible.find_record(word) or visible.starting_with(word))

    def _of_files(self, effects: "Effects", whole: str) -> Iterator[str]:
        def located(paths: Iterable[str]) -> list[str]:
            return [locate(effects.cwd, p) for p in paths if self._may_reach(effects.cwd, p)]

        read = located(effects.reads())
        searched = effects.program == "grep"  # PowerShell's form of it has no `-r`
        if any(self._is_private(path, searched) for path in read):
            yield READING
        searches = (each for each in effects.searches() if each.program not in ("ls", "tree"))
        roots = located(root for search in searches for root in search.roots)
        if any(self._is_private(root, searched=True) for root in roots):
            yield READING
        if effects.edits_in_place() and any(map(self._is_lesson, read)) and _ends_public(whole):
            yield PUBLISHING


def _ends_public(command: str) -> bool:
    """Whether the last `public` or `private` in a command, file names aside, is `public`."""
    scripts = " ".join(word for word in command.split() if not word.lower().endswith(".md"))
    return re.findall("public|private", scripts.lower())[-1:] == ["public"]


def _of_scar(arguments: list[str], whole: str) -> Iterator[str]:
    from scar_tools.brain.evidence.votes import PERSON_ONLY

    name, flags = "".join(arguments[:1]), set(arguments)
    if flags & {"--help", "-h", "--dry-run"}:
        return
    declared = name == "teach" and re.search(r"(?i)visibility\W*public|shared\W*true", whole)
    agrees = name in ("teach", "import", "edit", "distill") and flags & {"--public", "--yes", "-y"}
    if name == "publish" or agrees or declared:
        yield PUBLISHING
    if name == "record" and not any(word.startswith(("--told-by", "--commit")) for word in flags):
        yield RETELLING
    pairs = itertools.pairwise(arguments)
    given = [word.lower() for before, word in pairs if before not in ("--note", "--task")]
    if name == "learn" and any(word in PERSON_ONLY for word in given):
        yield VOTING
    lists_records = {"status": "--recent", "list": "--records"}.get(name) in flags
    if "--reveal" in flags or name == "anonymise" or lists_records:
        yield READING

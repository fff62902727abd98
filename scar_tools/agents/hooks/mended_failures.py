"""A conversation's edits and failed commands, to tell when a change of code has mended one."""

import contextlib
import json
import os
import re
import time
from typing import TYPE_CHECKING, NamedTuple

from scar_tools.agents.hooks.conversation import Conversation
from scar_tools.brain.brain import Brain
from scar_tools.brain.cache import digest
from scar_tools.errors import ScarError

if TYPE_CHECKING:
    from scar_tools.capture.detect.output import Detection

_PREFIX = "step "
_LONGEST_COMMAND = 2000
_MOST_NAMES = 200
_PASSED = r"(?i)\bpass(?:ed|ing)?\b|\bok\b|\bsuccess|\b0 fail"
_RUNS_NOTHING = r"\s--(?:version|help|collect-only|co|dry-run|list\w*|no-run)\b"
_UNWRITTEN = r"(?i)not ?(?:yet )?implemented|unimplemented"
_SOURCE = r"\.(?:py|[cm]?[jt]sx?|go|rs|rb|java|kt|cs|php|[ch](?:pp)?|swift|sh|sql|tf|ya?ml|toml)$"


class Step(NamedTuple):
    kind: str  # edit, pause, failed, routine (a failure that teaches nothing) or passed
    at: float
    name: str = ""  # an edit's path, a failure's inbox key, or the `at` of the failure that passed
    words: tuple[int, ...] = ()  # of the command, as digests, since it may hold a credential
    names: tuple[int, ...] = ()  # the files and tests that a failure names, likewise
    is_test: bool = False


def note_edits(conversation: Conversation, paths: list[str]) -> None:
    _add(conversation, *(Step("edit", time.time(), path) for path in paths[:_MOST_NAMES]))


def note_pause(conversation: Conversation) -> None:
    """Mark that the edits so far were tried or handed over, and those to come are new work."""
    if [step.kind for step in _read(conversation)[-1:]] == ["edit"]:
        _add(conversation, Step("pause", time.time()))


def note_failure(conversation: Conversation, found: "Detection", key: str) -> None:
    from scar_tools.capture.detect.routine import is_routine

    text = f"{found.command[:_LONGEST_COMMAND]} {found.names} {found.excerpt}"
    paths = re.findall(r"[\w./-]*\w[/.]\w[\w./-]*|\w*[tT]est\w*", text)[:_MOST_NAMES]
    names = {path[: end.start()] for path in paths for end in re.finditer("/|$", path)}
    kind = "routine" if is_routine(found) or re.search(_UNWRITTEN, found.title) else "failed"
    digests = tuple(digest(name.strip("./")) for name in names)
    step = Step(kind, time.time(), key, _words(found.command), digests, found.trigger == "test")
    _add(conversation, step)


def mended(brain: Brain, conversation: Conversation, command: str, output: str, sure: bool) -> str:
    """Return the key of the real failure that this passing run ends, after a change of code.

    `sure` means that the exit code is known to be 0.
    """
    if not (steps := _read(conversation)):
        return ""
    if says_passed := bool(re.search(_PASSED, output[-2000:])):
        note_pause(conversation)
    if re.search(_RUNS_NOTHING, command) or not (sure or says_passed or not output.strip()):
        return ""
    words = _words(command)
    ended = {step.name for step in steps if step.kind == "passed"}
    failures = [
        (at, step)
        for at, step in enumerate(steps)
        if step.kind in ("failed", "routine")
        and str(step.at) not in ended
        and (words == step.words or (says_passed and _covers(words, step)))
    ]
    if not (words and failures):
        return ""
    _add(conversation, *(Step("passed", time.time(), str(step.at)) for _, step in failures))
    planned = _follows_new_tests(steps[: failures[0][0]])
    real = [(at, s) for at, s in failures if s.kind == "failed" and not (planned and s.is_test)]
    # A failure that was still there after the last change, and then went away, is a flaky one.
    last = {step.name: at for at, step in real}
    for _, step in real:
        if _code_changed(brain, steps[last[step.name] :]):
            return step.name
    return ""


def _words(command: str) -> tuple[int, ...]:
    """Return digests of what a command line runs, without options, redirections and filters."""
    text = re.sub(
        r"\|[^;&\n]*|\d?>&?\s*\S+|\b(?:cd|echo) [^;&\n]*", " ", command[:_LONGEST_COMMAND]
    )
    words = (word.strip("'\"./") for word in re.split(r"[\s;&]+|::", text))
    return tuple(digest(word) for word in words if word and not re.match(r"-|\w+=", word))


def _covers(words: tuple[int, ...], failure: Step) -> bool:
    """Whether a command runs the same program on more, or on just what failed."""
    return words[:1] == failure.words[:1] and set(words) <= {*failure.words, *failure.names}


def _follows_new_tests(before: list[Step]) -> bool:
    """Whether the last edits were of tests alone, so that a test was written to fail."""
    from scar_tools.text.file_roles import DOCS, TESTS, role

    roles = []
    for step in reversed(before):
        if step.kind != "edit":
            break
        roles.append(role(step.name))
    return set(roles) - {DOCS} == {TESTS}


def _code_changed(brain: Brain, since: list[Step]) -> bool:
    """Whether code changed after the first step: by an edit tool, a command or a person."""
    from scar_tools.git import worktree
    from scar_tools.git.repository import Git
    from scar_tools.text.file_roles import CODE, role

    if any(step.kind == "edit" and role(step.name) == CODE for step in since):
        return True
    with contextlib.suppress(ScarError):
        git = Git(brain.project.code_root)
        for path in worktree.modified_or_new(git):
            with contextlib.suppress(OSError):
                is_code = role(path) == CODE and re.search(_SOURCE, path)
                if is_code and os.path.getmtime(os.path.join(git.top, path)) > since[0].at:
                    return True
    return False


def _add(conversation: Conversation, *steps: Step) -> None:
    conversation.remember(_PREFIX + json.dumps(step) for step in steps)


def _read(conversation: Conversation) -> list[Step]:
    steps = []
    for line in conversation.entries():
        if line.startswith(_PREFIX):
            with contextlib.suppress(ValueError, TypeError):  # a write was cut short
                step = Step(*json.loads(line[len(_PREFIX) :]))
                steps.append(step._replace(words=tuple(step.words)))
    return steps

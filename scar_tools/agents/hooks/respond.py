"""Answering one hook call. Whatever goes wrong, the agent goes on and the reason is logged."""

import contextlib
import os
import sys

from scar_tools.agents.harnesses import Harness, Reply
from scar_tools.agents.hooks import delivery, events
from scar_tools.agents.hooks.conversation import Conversation
from scar_tools.agents.hooks.events import Event
from scar_tools.brain import logs
from scar_tools.brain.access.scope import Audience
from scar_tools.brain.brain import Brain
from scar_tools.brain.project import NoBrain, find_project
from scar_tools.brain.settings.load import Settings
from scar_tools.errors import ScarError, describe, report_to_doctor
from scar_tools.git.repository import may_be_sparse

ERROR_LOG = "hook-errors"


def respond(named: Harness, payload: bytes, root: str | None = None, via: str = "") -> Reply | None:
    """What to print, or None to stay silent. `via` says which settings the hook is from."""
    cwd = name = ""
    try:
        event = events.read_event(named, payload)
        cwd, name = event.folder, event.name
        try:
            brains = _brains(event, root)
        except ScarError:
            if denial := _committed_denial(event, root):
                return denial
            raise
        if not brains:  # a per-user hook runs in every repository
            return None
        conversation = Conversation(brains[0][0].project, event)
        if not delivery.is_first_to_answer(conversation, event, f"{named.name} {via}"):
            return None
        if brains[1:] and (denial := _denial(event, *brains[0])):
            return denial
        return _reply(event, *brains[-1])
    except Exception as error:
        log_failure(describe(error), root, cwd, name)
        return None


def log_failure(reason: str, root: str | None = None, cwd: str = "", event: str = "") -> None:
    print(f"scar: the hook let the agent go on: {reason}", file=sys.stderr)
    report_to_doctor(reason)
    with contextlib.suppress(ScarError, OSError, ValueError):
        project = find_project(root, cwd, settings=Settings())  # scar.toml may be broken
        logs.append(project, ERROR_LOG, {"event": event[:40], "reason": reason})


def _brains(event: Event, root: str | None) -> list[tuple[Brain, str]]:
    """The session's brain and folder, then the step's if it is under another brain."""
    found: dict[object, tuple[Brain, str]] = {}
    for folder in dict.fromkeys(map(os.path.realpath, (event.session_folder, event.folder))):
        try:
            project = find_project(root, folder, staged=may_be_sparse(folder))
        except NoBrain:
            continue
        except ScarError as error:
            if not found:
                raise
            log_failure(describe(error), root, event.session_folder, event.name)
            continue
        # In another worktree of the session's repository, this replaces the session's.
        found[project.local, project.scope, project.unattached] = Brain.to_read(project), folder
    brains = list(found.values())
    # A client's session gets nothing from another folder, whose lessons may be another client's.
    return brains[:1] if brains[1:] and Audience(brains[0][0]).restricted else brains


def _denial(event: Event, brain: Brain, folder: str) -> Reply | None:
    """The session's rules and guard rails hold for a command that runs in another project."""
    if event.name != "PreToolUse":
        return None
    from scar_tools.agents.hooks.before_tool import decide
    from scar_tools.agents.hooks.tool_calls import tool_call_of

    conversation = Conversation(brain.project, event)
    text, denied = decide(brain, tool_call_of(event, folder), conversation, notes=False)
    conversation.charge()
    return event.reply(event.harness.protocol.denial, text) if denied else None


def _committed_denial(event: Event, root: str | None) -> Reply | None:
    """While scar.toml is broken, the committed brain still denies."""
    from scar_tools.checks.scan.lifted_rules import brain_of

    folder = os.path.realpath(event.session_folder)
    with contextlib.suppress(ScarError):
        committed = brain_of(Brain(find_project(root, folder, settings=Settings())), "HEAD")
        return _denial(event, committed, folder) if committed else None
    return None


def _reply(event: Event, brain: Brain, folder: str) -> Reply | None:
    conversation = Conversation(brain.project, event)
    protocol, name, text = event.harness.protocol, event.name, ""
    if name == "PreToolUse" and event.command == events.PROBE_COMMAND:
        return event.reply(protocol.denial, "This is the probe of `scar doctor`.")
    if name == "PreToolUse" and event.tool == "Agent":
        from scar_tools.agents.hooks.session_start import task_reply

        return task_reply(brain, event)
    if name == "PreToolUse":
        from scar_tools.agents.hooks.before_tool import decide
        from scar_tools.agents.hooks.tool_calls import tool_call_of

        text, denied = decide(brain, tool_call_of(event, folder), conversation)
        if denied:
            conversation.charge()
            return event.reply(protocol.denial, text)
    elif name == "Stop":
        from scar_tools.agents.hooks.questions import at_stop

        text = at_stop(brain, event, conversation)
        conversation.charge()
        return event.reply(protocol.question, text) if text else None
    elif name in ("SessionStart", "PreCompact") and name in protocol.events:
        from scar_tools.agents.hooks.session_start import of_session

        text = of_session(brain, event, conversation)
    elif name == "SubagentStart" or (name == "UserPromptSubmit" and event.text("agent_id")):
        from scar_tools.agents.hooks.session_start import of_subagent

        text = of_subagent(brain, conversation, event.prompt)
    elif name == "UserPromptSubmit":
        from scar_tools.agents.hooks.automatic_recall import on_prompt

        text = on_prompt(brain, event, conversation)
    elif name not in ("PostToolUse", "PostToolUseFailure"):
        return None
    elif event.tool in events.SHELL_TOOLS and event.command:  # a malformed call fails too
        from scar_tools.agents.hooks.automatic_recall import after_command

        text = after_command(brain, event, conversation)
    text = delivery.deliverable(conversation, event, text)
    return event.reply(protocol.context, text) if text else None

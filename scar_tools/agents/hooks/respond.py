"""Answering one hook call. Whatever goes wrong, the agent goes on and the reason is logged."""

import contextlib
import os
import sys
from typing import Any

from scar_tools.agents.hooks import events
from scar_tools.agents.hooks.conversation import Conversation
from scar_tools.agents.hooks.events import Event
from scar_tools.brain import logs
from scar_tools.brain.brain import Brain
from scar_tools.brain.project import NoBrain, find_project
from scar_tools.errors import ScarError, describe, report_to_doctor
from scar_tools.settings.load import Settings

ERROR_LOG = "hook-errors"


def respond(harness: str, payload: bytes, root: str | None = None) -> dict[str, Any] | None:
    """What to print, or None to stay silent."""
    cwd = name = ""
    try:
        event = events.read_event(harness, payload)
        # Use the payload's folder: the process's does not change when the agent enters a worktree.
        cwd, name = event.text("cwd"), event.name
        return _reply(Brain(find_project(root, cwd)), event, cwd or os.getcwd())
    except NoBrain:  # a per-user hook runs in every repository
        return None
    except Exception as error:
        log_failure(describe(error), root, cwd, name)
        return None


def log_failure(reason: str, root: str | None = None, cwd: str = "", event: str = "") -> None:
    print(f"scar: the hook let the agent go on: {reason}", file=sys.stderr)
    report_to_doctor(reason)
    with contextlib.suppress(ScarError, OSError, ValueError):
        project = find_project(root, cwd, settings=Settings())  # scar.toml may be broken
        logs.append(project, ERROR_LOG, {"event": event[:40], "reason": reason})


def _reply(brain: Brain, event: Event, cwd: str) -> dict[str, Any] | None:
    conversation, text = Conversation(brain.project, event), ""
    if event.name == "SessionStart":
        text = _session_start(brain, event, conversation)
    elif event.name == "PreToolUse":
        from scar_tools.agents.hooks.before_tool import decide
        from scar_tools.agents.hooks.tool_calls import tool_call_of

        if event.command == events.PROBE_COMMAND:
            return events.denial_reply("This is the probe of `scar doctor`.")
        text, denied = decide(brain, tool_call_of(event, os.path.realpath(cwd)), conversation)
        if denied:
            return events.denial_reply(text)
    elif event.name in ("UserPromptSubmit", "PostToolUse", "PostToolUseFailure"):
        from scar_tools.agents.hooks import reminders

        remind = reminders.on_prompt if event.name == "UserPromptSubmit" else reminders.after_tool
        text = remind(brain, event, conversation)
    elif event.name == "Stop":
        from scar_tools.agents.harnesses import HARNESSES
        from scar_tools.agents.hooks.questions import at_stop

        text = at_stop(brain, event, conversation)
        if text and not HARNESSES[event.harness].stop_takes_context:
            return events.continue_reply(text)
    return events.context_reply(event, text) if text else None


def _session_start(brain: Brain, event: Event, conversation: Conversation) -> str:
    from scar_tools.agents.briefing import briefing_of
    from scar_tools.recall.ledger import Served

    if event.text("source") not in ("resume", "fork"):
        conversation.forget()
    briefing = briefing_of(brain)
    brain.derived("indexed", lambda: _index(brain))
    served = [Served(name, tokens, {}) for name, tokens in briefing.lessons]
    conversation.log_tokens("kernel", briefing.text, served)
    is_new = event.text("source") not in ("resume", "fork", "compact")
    if is_new and brain.settings.agents.questions and (waiting := _waiting(brain)):
        conversation.log_tokens("question", waiting)
        return f"{briefing.text}\n\n{waiting}"
    return briefing.text


def _waiting(brain: Brain) -> str:
    from scar_tools.access.records import VisibleRecords
    from scar_tools.access.scope import Audience
    from scar_tools.inbox.store import read_inbox
    from scar_tools.reports.waiting import waiting_line

    uncited = VisibleRecords(Audience(brain)).uncited()
    line = waiting_line(len(read_inbox(brain).waiting), len(uncited))
    return line and f"Waiting, for when the user wants: {line}."


def _index(brain: Brain) -> None:
    """This event has the longest timeout, so a large brain is indexed here, not on a prompt."""
    from scar_tools.recall.recaller import Recaller

    Recaller(brain, watch=False, encoder=False, max_to_embed=0).prepare()
